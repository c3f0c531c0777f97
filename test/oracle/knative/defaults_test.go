package knative

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"knative.dev/pkg/apis"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
)

// A manifest with a named template is unchanged only if fieldgate's defaults are upstream's.
func TestManifestEqualsWhatUpstreamStored(t *testing.T) {
	b, set := newBreeder(t), ruletest.Set(t, knative.New(nil))
	compared := 0
	for number, rng := range run.Mutants() {
		if number%10 != 0 {
			continue
		}
		object, s := b.base(rng, "Service")
		b.change(rng, "Service", object, rng.IntN(2))
		b.nameTemplate(object)
		review := validators.Review{Operation: validators.Create, Manifest: true, Object: marshal(t, object), Parameters: marshal(t, s)}
		w, err := defaulted(s.context(t), "Service", review)
		if err != nil || len(w.throughServer(t)) > 0 || w.object.Validate(w.within(w.settings)).Filter(apis.ErrorLevel) != nil {
			continue
		}
		compared++
		review.Operation, review.OldObject = validators.Update, asStored(s.context(t), t, "Service", review.Object)
		if verdict := set.Review(t.Context(), review); verdict.Result != validators.Valid {
			t.Fatalf("%s: %+v\nmanifest: %s\nstored: %s", verdict.Result, verdict.Errors, review.Object, review.OldObject)
		}
	}
	if run.IsCI() && compared < 500 {
		t.Errorf("only %d manifests were valid", compared)
	}
}

func TestEveryFieldOfUpstreamIsKnown(t *testing.T) {
	b, set := newBreeder(t), ruletest.Set(t, knative.New(nil))
	rng := rand.New(rand.NewPCG(1, 1))
	for _, kind := range slices.Compact(slices.Clone(kindCycle)) {
		mutator := b.mutators[kind]
		for i, pattern := range mutator.Patterns() {
			object := map[string]any{"apiVersion": "serving.knative.dev/v1", "kind": kind}
			if kind == "PodAutoscaler" {
				object["apiVersion"] = "autoscaling.internal.knative.dev/v1alpha1"
			}
			mutator.MutateAt(rng, object, i)
			verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: marshal(t, object)})
			if verdict.Result == validators.Skipped || verdict.Result == validators.Unchecked ||
				slices.ContainsFunc(verdict.Errors, func(f validators.Finding) bool {
					return f.Rule == "knative/unknown-field" || (f.Rule == "knative/field-type" && !strings.HasSuffix(f.Field, ".url"))
				}) {
				t.Errorf("%s %s: %+v", kind, pattern, verdict)
			}
		}
	}
}
