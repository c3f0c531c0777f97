package customresource

import (
	"math/rand/v2"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func TestExamples(t *testing.T) {
	validatortest.Examples(t, queueValidator(t))
}

func TestNoFaultHidesAnother(t *testing.T) {
	bySchema := []*validators.Rule{
		ruleCEL, ruleTransition, ruleEmbeddedResource, ruleListType, ruleScale, ruleSchema, wrongType, {ID: "customresource/unknown-field"},
	}
	bySchema = append(bySchema, podRules...)
	// These rules' examples change the version, and the sample's other versions have a schema that takes anything.
	validatortest.Independence(t, queueValidator(t),
		validatortest.Prerequisite{Rule: ruleVersion, Of: bySchema},
		validatortest.Prerequisite{Rule: ruleDeprecatedVersion, Of: bySchema},
		validatortest.Prerequisite{Rule: ruleStatusSubresource, Of: []*validators.Rule{ruleScale}},
	)
}

func TestExampleFiles(t *testing.T) {
	judge := judgeWith(t, queueValidator(t))
	expect(t, judge(manifest(create(documents(t, "../../examples/customresource/valid.yaml")[0]))), "valid")
	invalid := documents(t, "../../examples/customresource/invalid.yaml")
	for i, want := range []string{"list-type spec.consumers[1]; schema spec.retentionHours", "cel spec.retentionHours", "unknown-field spec.retentionHour"} {
		expect(t, judge(manifest(create(invalid[i]))), "invalid; "+want)
	}
}

func TestProperties(t *testing.T) {
	crd := ruletest.JSON(t, crtest.GadgetCRD)
	validator := New(catalogOf(t, crd, documents(t, queueCRDFile)[0]), nil)
	reviews := validatortest.Reviews(t, validator)
	var gadget map[string]any
	must(0, utiljson.Unmarshal(ruletest.JSON(t, crtest.Gadget), &gadget))
	server, rng := newStock(crd), rand.New(rand.NewPCG(*stockSeed, 1))
	for number := range *stockWrites / 4 {
		review := server.write(rng, gadget, number)
		review.Parameters, review.Manifest = nil, number%2 == 0
		if number%5 == 0 {
			review = stored(review.Object)
		}
		reviews = append(reviews, review)
	}
	validatortest.Properties(t, validator, reviews)
}

func FuzzCustomResource(f *testing.F) {
	queueCRD, gadgetCRD := documents(f, queueCRDFile)[0], []byte(ruletest.JSON(f, crtest.GadgetCRD))
	for _, review := range validatortest.Reviews(f, queueValidator(f)) {
		f.Add(queueCRD, []byte(review.Object), []byte(review.OldObject), review.SubResource != "")
	}
	gadget := []byte(ruletest.JSON(f, crtest.Gadget))
	f.Add(gadgetCRD, gadget, gadget, false)

	// One catalog for all inputs, so that an unchanged CRD is not compiled again.
	catalog := NewCatalog()
	set := ruletest.Set(f, New(catalog, catalog))
	f.Fuzz(func(t *testing.T, crd, object, old []byte, status bool) {
		if catalog.Replace([][]byte{crd}) != nil {
			return
		}
		write := update(old, object)
		if status {
			write = statusUpdate(old, object)
		}
		for _, review := range []validators.Review{manifest(create(object)), with(strict, stored(object)), write} {
			if verdict := set.Review(t.Context(), review); strings.Contains(verdict.Reason, "panicked") {
				t.Fatal(verdict.Reason)
			}
		}
	})
}
