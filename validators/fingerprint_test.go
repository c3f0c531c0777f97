package validators_test

import (
	"maps"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func fingerprints(verdict validators.Verdict) map[string]string {
	byField := map[string]string{}
	for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
		byField[f.Field] = f.Fingerprint
	}
	return byField
}

func TestFingerprints(t *testing.T) {
	const first, second = "spec.trays[0].loaves", "spec.trays[1].loaves"
	for name, test := range map[string]struct {
		trays, changed, field string
		same                  bool
	}{
		"item moved":           {"[{name: a, loaves: 13}]", "[{name: b}, {name: a, loaves: 13}]", second, true},
		"another bad value":    {"[{name: a, loaves: 13}]", "[{name: a, loaves: 14, x: 1}]", first, true},
		"other item":           {"[{name: a, loaves: 13}]", "[{name: b, loaves: 13}]", first, false},
		"nameless item moved":  {"[{loaves: 13}]", "[{loaves: 1}, {loaves: 13}]", second, true},
		"nameless item edited": {"[{loaves: 13, password: a}]", "[{loaves: 14, password: b}]", first, true},
		"twins swapped":        {"[{loaves: 13}, {loaves: 14}]", "[{loaves: 14}, {loaves: 13}]", second, true},
		"the other twin":       {"[{loaves: 13}, {loaves: 14}]", "[{loaves: 14}, {loaves: 13}]", first, false},
		"same name, swapped":   {"[{name: a, loaves: 13}, {name: a, loaves: 14}]", "[{name: a, loaves: 14}, {name: a, loaves: 13}]", second, true},
	} {
		before := fingerprints(judge(t, create(t, "spec.trays: "+test.trays, "")))[first]
		after := fingerprints(judge(t, create(t, "spec.celsius: 900\nspec.trays: "+test.changed, "")))[test.field]
		if before == "" || after == "" || (before == after) != test.same {
			t.Errorf("%s: got %q and %q", name, before, after)
		}
	}
}

func TestEqualItemsHaveDifferentFingerprints(t *testing.T) {
	found := fingerprints(judge(t, create(t, "spec.trays: [{loaves: 13}, {loaves: 13}, {loaves: 13}]", "")))
	if distinct := slices.Compact(slices.Sorted(maps.Values(found))); len(distinct) != 3 {
		t.Errorf("got %v", found)
	}
}

func TestAFingerprintFollowsDeclaredKeysAndNotTheWording(t *testing.T) {
	rule := &validators.Rule{ID: "s/bad"}
	fingerprint := func(trays string, index int, message string) string {
		set := ruletest.Set(t, stub{validators.Description{Name: "s", Rules: []*validators.Rule{rule}}, func(c *validators.Check) {
			c.MatchListsBy(func(list string) []string { return map[string][]string{"spec.trays": {"row"}}[list] })
			c.Invalid(rule, field.NewPath("spec", "trays").Index(index).Child("size"), "%s", message)
		}})
		return set.Review(t.Context(), create(t, "spec.trays: "+trays, "")).Errors[0].Fingerprint
	}
	want := fingerprint("[{row: 1, name: a}]", 0, "too small")
	if got := fingerprint("[{row: 2, name: a}, {row: 1, name: b, size: 0}]", 1, "must be larger"); got != want {
		t.Errorf("the same row has %s and %s", want, got)
	}
	if fingerprint("[{row: 2, name: a}]", 0, "too small") == want {
		t.Error("two rows have one fingerprint")
	}
}

func TestAClauseKeepsItsFingerprintBesideAnother(t *testing.T) {
	errors := func(clauses ...string) []validators.Finding {
		return stubSet(t, func(c *validators.Check) {
			for _, clause := range clauses {
				c.Clause(clause).Invalid(anyRule, field.NewPath("spec"), "breaks %s", clause)
			}
		}).Review(t.Context(), create(t, "", "")).Errors
	}
	if alone, both := errors("b"), errors("a", "b"); alone[0].Fingerprint != both[1].Fingerprint || alone[0].Fingerprint == both[0].Fingerprint {
		t.Errorf("got %+v, then %+v", alone, both)
	}
}

// Users store fingerprints.
func TestFingerprintsDoNotChange(t *testing.T) {
	got := fingerprints(judge(t, create(t, "spec.trays: [{name: a-tray-with-a-long-name, loaves: 13}, {loaves: 14}, {loaves: 13}]", "")))
	want := map[string]string{
		"spec.trays[0].loaves": "4f90d3c8e5170b5ecfdb",
		"spec.trays[1].loaves": "f4c2a8334a399299a2f8",
		"spec.trays[2].loaves": "a539d1a74508595a65c0",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}
