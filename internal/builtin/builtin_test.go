package builtin_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// samples has, for each validator, a valid object that has metadata.
func samples(set *validators.Set) map[string]string {
	objects := map[string]string{}
	for _, d := range set.Describe() {
		objects[d.Name] = d.Sample
	}
	objects["gardenlet"] = string(must(os.ReadFile("../../validators/gardenlet/samples/seed.yaml")))
	return objects
}

func TestABadLabelStaysPreexistingBesideNewLabels(t *testing.T) {
	set := newSet(t)
	for name, sample := range samples(set) {
		if name == "knative" {
			// Knative leaves labels to the API server.
			continue
		}
		const before = "metadata.labels: {bad key: x, a: bad value}"
		for change, wantNew := range map[string]bool{
			"metadata.labels.team: a":      false,
			"metadata.labels.b: bad value": true,
			"metadata.labels.a: worse one": true,
			"metadata.labels.odd key: x":   true,
		} {
			verdict := set.Review(t.Context(), validators.Review{
				Validator: name, Operation: validators.Update, Manifest: true,
				Object: ruletest.JSON(t, sample, before, change), OldObject: ruletest.JSON(t, sample, before),
			})
			hasNew := slices.ContainsFunc(verdict.Errors, func(f validators.Finding) bool { return !f.Preexisting })
			if verdict.Result != validators.Invalid || hasNew != wantNew {
				t.Errorf("%s, %s: got %+v", name, change, verdict)
			}
		}
	}
}

func TestAnUnknownVersionIsNeverAPass(t *testing.T) {
	set := newSet(t)
	for name, sample := range samples(set) {
		object := strings.Replace(string(ruletest.JSON(t, sample)), "/v1", "/v9", 1)
		verdict := set.Review(t.Context(), validators.Review{Validator: name, Operation: validators.Create, Object: []byte(object)})
		if verdict.Result != validators.Unchecked && verdict.Result != validators.Invalid {
			t.Errorf("%s: got %+v", name, verdict)
		}
	}
}
