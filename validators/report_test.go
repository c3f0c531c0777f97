package validators_test

import (
	"context"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/budget"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
)

var anyRule = &validators.Rule{ID: "s/any"}

func stubSet(t *testing.T, validate func(*validators.Check)) *validators.Set {
	return ruletest.Set(t, stub{validators.Description{Name: "s", Rules: []*validators.Rule{anyRule}}, validate})
}

type counted struct{ calls *int }

func (c counted) String() string {
	*c.calls++
	return "no"
}

func TestOneSortOfFindingDoesNotHideAnother(t *testing.T) {
	views := []func(*validators.Check) *validators.Check{
		func(c *validators.Check) *validators.Check { return c }, (*validators.Check).AsRatcheted, (*validators.Check).AsWarnings,
	}
	for key, kept := range map[string]int{"short": 1000, strings.Repeat("k", 64<<10): 32} {
		for flooded, view := range views {
			formatted := 0
			verdict := stubSet(t, func(c *validators.Check) {
				for i := range 5000 {
					view(c).Invalid(anyRule, field.NewPath(key).Index(i), "%s", counted{&formatted})
				}
				for _, other := range views {
					other(c).Invalid(anyRule, field.NewPath("last"), "no")
				}
			}).Review(t.Context(), create(t, "", ""))
			// One finding stands for those left out, and the two other sorts have one each.
			found, last := len(verdict.Errors)+len(verdict.Warnings), strings.Count(outline(verdict), "@last")
			if !verdict.Truncated || formatted != kept || found != kept+3 || last != 2 {
				t.Errorf("sort %d under %.9s: formatted %d, kept %d, %d of other sorts, truncated: %t", flooded, key, formatted, found, last, verdict.Truncated)
			}
		}
	}
}

func TestFindingsThatWereLeftOutCountAsNewIfAnythingChanged(t *testing.T) {
	for _, test := range []struct {
		trays   int
		change  string
		wantNew int
	}{{1000, "metadata.labels: {a: b}", 0}, {1001, "metadata.labels: {a: b}", 1}, {1001, "spec.trays[1000].loaves: 14", 1}, {1001, "", 0}} {
		trays := "spec.trays: [" + strings.Repeat("{loaves: 13},", test.trays) + "]"
		review := ruletest.Unchanged(ruletest.JSON(t, oven.Sample, trays))
		review.Object = ruletest.JSON(t, oven.Sample, trays, test.change)
		verdict := judge(t, review)
		if got := len(verdict.Errors) - strings.Count(outline(verdict), "*"); got != test.wantNew || verdict.Truncated != (test.trays > 1000) {
			t.Errorf("%+v: %d errors are new, truncated: %t", test, got, verdict.Truncated)
		}
	}
}

func TestAFaultOfTheUpdateItselfDoesNotHideAmongOldOnes(t *testing.T) {
	verdict := stubSet(t, func(c *validators.Check) {
		for i := range 1500 {
			c.Invalid(anyRule, field.NewPath("a").Index(i), "no")
		}
		if c.Operation == validators.Update {
			c.ReportErrors(anyRule, field.Invalid(field.NewPath("b"), "", "not in an update"))
		}
	}).Review(t.Context(), ruletest.Unchanged(ruletest.JSON(t, oven.Sample)))
	if old := strings.Count(outline(verdict), "*"); old == len(verdict.Errors) {
		t.Errorf("all %d errors are preexisting", old)
	}
}

// endsAfter is a context that ends when it has been asked so many times.
type endsAfter struct {
	context.Context
	questions *int
}

func (c endsAfter) Err() error {
	if *c.questions--; *c.questions < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestDecodingStopsAtTheDeadline(t *testing.T) {
	type item struct{ Name string }
	for name, item1 := range map[string]string{"many values": `{"Name":"a"},`, "long values": `{"Name":"` + strings.Repeat("a", 1000) + `"},`} {
		var target struct{ Items []item }
		count := 2 << 20 / len(item1)
		review := validators.Review{Object: []byte(`{"Items":[` + strings.Repeat(item1, count) + `{}],"apiVersion":"v1","kind":"A"}`)}
		verdict := stubSet(t, func(c *validators.Check) { _ = c.Decode(&target) }).Review(endsAfter{t.Context(), new(10)}, review)
		if verdict.Result != validators.Unchecked || len(target.Items) > count/2 {
			t.Errorf("%s: %s after %d of %d items", name, verdict.Result, len(target.Items), count)
		}
	}
}

func TestEmptyItemsCannotStandForUnboundedMemory(t *testing.T) {
	for _, empty := range []string{"{},", "null,", "0,"} {
		var target struct{ Items []struct{ Room [50]int64 } }
		var err error
		review := validators.Review{Object: []byte(`{"apiVersion":"v1","kind":"A","Items":[` + strings.Repeat(empty, 100_000) + `{}]}`)}
		stubSet(t, func(c *validators.Check) { err = c.Decode(&target) }).Review(t.Context(), review)
		if err == nil || !strings.Contains(err.Error(), "limit of 16 MiB") || target.Items != nil {
			t.Errorf("%s: got %d items (%v)", empty, len(target.Items), err)
		}
	}
}

func TestAMisplacedFieldIsToldWhereItBelongs(t *testing.T) {
	for change, want := range map[string]string{
		"celsius: 1":               "it belongs in spec",
		"spec.loaves: 1":           "it belongs in spec.trays[*]",
		"spec.trays[0].celsius: 1": "it belongs in spec",
		"spec.annotations: {}":     "it belongs in metadata",
		"metadata.apiVersion: a":   "it belongs at the top of the object or in metadata.ownerReferences[*]",
		"spec.celsiu: 1":           `did you mean "celsius"?`,
		"spec.colour: blue":        "remove it",
	} {
		if got := judge(t, create(t, change, "")).Warnings[0].Message; got != "unknown field; "+want {
			t.Errorf("%s: got %q", change, got)
		}
	}
}

func TestManyOrLongFindingsMakeAReviewHeavy(t *testing.T) {
	const heavy = 10_000
	for _, test := range []struct {
		findings, keyBytes int
		isHeavy            bool
	}{{100, 100, false}, {600, 1, true}, {12, 32 << 10, true}} {
		charged := 0
		stubSet(t, func(c *validators.Check) {
			for i := range test.findings {
				c.Invalid(anyRule, field.NewPath(strings.Repeat("k", test.keyBytes)).Index(i), "no")
			}
		}).Review(budget.With(t.Context(), func(values int) { charged += values }), create(t, "", ""))
		if charged > heavy != test.isHeavy {
			t.Errorf("%+v: charged %d values", test, charged)
		}
	}
}
