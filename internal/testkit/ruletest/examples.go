// Package ruletest holds what the tests of all validators share.
package ruletest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/validators"
)

// Set groups validators, or fails the test.
func Set(t testing.TB, members ...validators.Validator) *validators.Set {
	t.Helper()
	set, err := validators.NewSet(members...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// JSON returns a YAML object with changes, written as for validators.Example.
func JSON(t testing.TB, base string, changes ...string) json.RawMessage {
	t.Helper()
	object, err := example.Apply(base, changes...)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// Examples tests that the sample is valid under every profile, and that every rule
// has examples of both sorts that get what they say.
func Examples(t *testing.T, validator validators.Validator) {
	t.Helper()
	set := Set(t, validator)
	d := set.Describe()[0]
	t.Run("sample", func(t *testing.T) {
		verdict := set.Review(t.Context(), reviewOf(t, d, &validators.Rule{Profile: validators.Strict}, validators.Example{}))
		if verdict.Result != validators.Valid {
			t.Errorf("want valid under strict, got %+v", verdict)
		}
	})
	for _, rule := range d.Rules {
		t.Run(rule.ID, func(t *testing.T) {
			if rule.Summary == "" || strings.Contains(rule.Summary, "\n") {
				t.Error("a rule needs a summary of one line")
			}
			if len(rule.Refuses) == 0 || len(rule.Accepts) == 0 {
				t.Error("a rule needs a refused and an accepted example")
			}
			for _, e := range rule.Refuses {
				review := reviewOf(t, d, rule, e)
				verdict := set.Review(t.Context(), review)
				if !slices.ContainsFunc(findingsOf(rule, verdict), func(f validators.Finding) bool { return f.Field == e.Field }) {
					t.Errorf("%q: want a finding at %q, got %+v", e.Change, e.Field, verdict)
				}
			}
			for _, e := range rule.Accepts {
				verdict := set.Review(t.Context(), reviewOf(t, d, rule, e))
				if verdict.Result != validators.Valid || len(findingsOf(rule, verdict)) > 0 {
					t.Errorf("%q: want valid with no finding of this rule, got %+v", e.Change, verdict)
				}
			}
		})
	}
}

// ExampleReviews returns the reviews of all of a validator's examples: good seeds
// for mutation and fuzzing, since together they reach every rule.
func ExampleReviews(t testing.TB, validator validators.Validator) []validators.Review {
	t.Helper()
	d := Set(t, validator).Describe()[0]
	var reviews []validators.Review
	for _, rule := range d.Rules {
		for _, e := range slices.Concat(rule.Refuses, rule.Accepts) {
			reviews = append(reviews, reviewOf(t, d, rule, e))
		}
	}
	return reviews
}

// Places lists findings as sorted "FIELD TYPE" lines without repeats, for comparison.
func Places(findings []validators.Finding) []string {
	places := []string{}
	for _, f := range findings {
		places = append(places, fmt.Sprintf("%s %s", f.Field, string(f.Type)))
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func reviewOf(t testing.TB, d validators.Description, rule *validators.Rule, e validators.Example) validators.Review {
	t.Helper()
	review, err := example.Review(d, rule, e)
	if err != nil {
		t.Fatalf("example of %s: %v", rule.ID, err)
	}
	return review
}

func findingsOf(rule *validators.Rule, verdict validators.Verdict) []validators.Finding {
	return slices.DeleteFunc(slices.Concat(verdict.Errors, verdict.Warnings), func(f validators.Finding) bool { return f.Rule != rule.ID })
}
