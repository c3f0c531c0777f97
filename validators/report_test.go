package validators_test

import (
	"context"
	"fmt"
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

func TestEmbeddedDocumentsCountInTheObjectsLimits(t *testing.T) {
	list := func(name string, values int) string { return name + ": [" + strings.Repeat("0,", values) + "]" }
	aliases := func(name string) string {
		return name + ": &a [" + strings.Repeat("0,", 600) + "]\nb: [" + strings.Repeat("*a,", 500) + "]"
	}
	long := func(name string) string {
		return name + ": &a " + strings.Repeat("x", 50_000) + "\nb: [" + strings.Repeat("*a,", 100) + "]"
	}
	for name, test := range map[string]struct {
		texts, old []string
		want       string
	}{
		"within":          {texts: []string{aliases("a")}, old: []string{aliases("c")}},
		"copies over":     {texts: []string{aliases("a"), aliases("a")}, want: "limit of 500000 values"},
		"one over":        {texts: []string{list("a", 500_001)}, want: "limit of 500000 values"},
		"together over":   {texts: []string{aliases("a"), aliases("c")}, want: "limit of 500000 values"},
		"too many bytes":  {texts: []string{long("a"), long("c")}, want: "limit of 8 MiB"},
		"JSON too deep":   {texts: []string{`{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}"}, want: "limit of 256 levels"},
		"old object over": {texts: []string{"a: 1"}, old: []string{list("a", 500_001)}},
	} {
		verdict := stubSet(t, func(c *validators.Check) {
			for _, text := range test.old {
				_, _ = c.ReadOldEmbedded(text)
			}
			for _, text := range test.texts {
				if _, err := c.ReadEmbedded(text); err != nil {
					c.Invalid(anyRule, nil, "%v", err)
				}
			}
		}).Review(t.Context(), ruletest.Unchanged(ruletest.JSON(t, oven.Sample)))
		if !strings.Contains(verdict.Reason, test.want) || (verdict.Result == validators.Valid) != (test.want == "") {
			t.Errorf("%s: got %+v", name, verdict)
		}
	}
}

func TestAnEmbeddedDocumentIsPaidForOnce(t *testing.T) {
	text := "a: &a [" + strings.Repeat("0,", 100) + "]\nb: [" + strings.Repeat("*a,", 100) + "]"
	charged := 0
	verdict := stubSet(t, func(c *validators.Check) {
		_, _ = c.ReadEmbedded(text)
		_, _ = c.ReadOldEmbedded(text)
		c.Invalid(anyRule, field.NewPath("spec", "fuel", "b").Index(7), "no")
	}).Review(budget.With(t.Context(), func(values int) { charged += values }),
		ruletest.Unchanged(ruletest.JSON(t, oven.Sample, fmt.Sprintf("spec.fuel: %q", text))))
	if got := outline(verdict); got != "invalid any@spec.fuel.b[7]*" || charged != 101*101+2+2*20 { // The finding costs 20 in each run.
		t.Errorf("got %q, for %d values", got, charged)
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
