package eviction

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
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
	reviews := validatortest.Reviews(t, validator)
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
	validatortest.Properties(t, validator, mutants(t, validator, 25))
}

// underRecommended judges the examples, which ask for the upstream profile, as the default one does.
type underRecommended struct{ validators.Validator }

func (v underRecommended) Validate(ctx context.Context, c *validators.Check) error {
	c.Profile = validators.Recommended
	return v.Validator.Validate(ctx, c)
}

func TestNoFaultHidesAnother(t *testing.T) {
	validatortest.Independence(t, underRecommended{stopped(on("13:00:00"))},
		// Who is Active decides who may write, who must have started, and who is overdue.
		validatortest.Prerequisite{Rule: ruleHandOver, Of: []*validators.Rule{ruleActiveOnly, ruleHeartbeatOverdue}},
		validatortest.Prerequisite{Rule: ruleStalled, Of: []*validators.Rule{ruleRequiredTimes, ruleHeartbeatOverdue}},
		// A turn that ends too early still passes to the next responder.
		validatortest.Prerequisite{Rule: ruleHeartbeatDeadline, Of: []*validators.Rule{ruleHandOver}},
		// A completionTime before the start still says that the responder has completed.
		validatortest.Prerequisite{Rule: ruleTimeOrder, Of: []*validators.Rule{ruleHeartbeatDeadline, ruleRequiredTimes}})
}

// The upstream profile stops where the server does, which must not let a write through.
func TestStoppingEarlyPassesNoNewFault(t *testing.T) {
	validator := stopped(on("12:06:00"))
	set := ruletest.Set(t, validator)
	isNew := func(f validators.Finding) bool { return !f.Preexisting }
	for _, review := range mutants(t, validator, 25) {
		errors := func(profile, exempt string) []validators.Finding {
			review.Parameters = fmt.Appendf(nil, `{"profile": %q, "exempt": [%q]}`, profile, exempt)
			return set.Review(t.Context(), review).Errors
		}
		for _, first := range errors("upstream", ruleStalled.ID) {
			if all := errors("recommended", first.Rule); slices.ContainsFunc(all, isNew) && !slices.ContainsFunc(errors("upstream", first.Rule), isNew) {
				t.Fatalf("with %s exempt, upstream misses %+v\n%s\n%s", first.Rule, all, review.Object, review.OldObject)
			}
		}
	}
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
	for _, review := range validatortest.Reviews(f, validator) {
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
