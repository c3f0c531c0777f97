package eviction

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// mutants returns the examples, and each of them again with a few fields changed.
func mutants(t *testing.T, validator validators.Validator, each int) []validators.Review {
	t.Helper()
	times := `["2026-06-01T11:00:00Z", "2026-06-01T12:05:00Z", "2026-06-01T12:06:00Z", "2026-06-01T13:00:00Z"]`
	names := "[db.example.com/failover, imperative-eviction.k8s.io/evictor, example.org/other]"
	evictions, err := mutate.New[lifecycle.Eviction](mutate.Hints{
		"startTime": times, "heartbeatTime": times, "expectedCompletionTime": times, "completionTime": times,
		"targetResponders[].name": names, "responders[].name": names,
		"state":               "[Inactive, Active, Interrupted, Canceled, Completed]",
		"conditions[].type":   "[Failed, TargetEvicted]",
		"conditions[].status": `["True", "False", Unknown]`,
	})
	if err != nil {
		t.Fatal(err)
	}
	requests, err := mutate.New[lifecycle.EvictionRequest](nil)
	if err != nil {
		t.Fatal(err)
	}
	mutators := map[any]*mutate.Mutator{evictionKind: evictions, requestKind: requests}

	rng := rand.New(rand.NewPCG(4, 4))
	reviews := ruletest.ExampleReviews(t, validator)
	for _, review := range reviews {
		for range each {
			var object map[string]any
			if err := utiljson.Unmarshal(review.Object, &object); err != nil {
				t.Fatal(err)
			}
			for range 1 + rng.IntN(3) {
				mutators[object["kind"]].Mutate(rng, object)
			}
			mutant := review
			if mutant.Object, err = json.Marshal(object); err != nil {
				t.Fatal(err)
			}
			mutant.Parameters = []json.RawMessage{nil, review.Parameters}[rng.IntN(2)]
			reviews = append(reviews, mutant)
		}
	}
	return reviews
}

func TestProperties(t *testing.T) {
	validator := stopped(on("12:06:00"))
	ruletest.Properties(t, validator, mutants(t, validator, 25))
}

func TestUnchangedStatusWriteHasNoNewFinding(t *testing.T) {
	validator := stopped(on("12:06:00"))
	set := ruletest.Set(t, validator)
	for _, review := range mutants(t, validator, 25) {
		review.Operation, review.SubResource, review.OldObject = validators.Update, validators.StatusSubResource, review.Object
		for _, finding := range set.Review(t.Context(), review).Errors {
			if !finding.Preexisting {
				t.Fatalf("%+v\n%s", finding, review.Object)
			}
		}
	}
}

func FuzzEviction(f *testing.F) {
	validator := stopped(on("12:06:00"))
	for _, review := range ruletest.ExampleReviews(f, validator) {
		f.Add([]byte(review.Object), []byte(review.OldObject), string(review.Operation), review.SubResource, review.Manifest)
	}
	set := ruletest.Set(f, validator)
	f.Fuzz(func(t *testing.T, object, old []byte, operation, subResource string, manifest bool) {
		review := validators.Review{Operation: validators.Operation(operation), SubResource: subResource, Manifest: manifest, Object: object, OldObject: old}
		if verdict := set.Review(t.Context(), review); strings.Contains(verdict.Reason, "panicked") {
			t.Fatal(verdict.Reason)
		}
	})
}
