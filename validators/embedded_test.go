package validators_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/budget"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
)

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

// Any text gives JSON, a fault of syntax, or a refusal that names a limit.
func FuzzEmbedded(f *testing.F) {
	for _, text := range []string{
		"", oven.Sample, `{"a": [1e+06, "\ud83d"], "a": null}`, "a: &a {b: [1, .inf]}\nc: {<<: *a}\n---\nd: [", "a: &a [*a]",
		"? [a]\n: !!binary YQ==", "a:\n\tb: *c", "\xff\xfea\x00", strings.Repeat("[", 300),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		verdict := stubSet(t, func(c *validators.Check) {
			document, err := c.ReadEmbedded(text)
			if json.Valid(document) != (err == nil) || err != nil && strings.Contains(err.Error(), "the parser failed") {
				t.Errorf("got %q and %v", document, err)
			}
		}).Review(t.Context(), create(t, "", ""))
		if verdict.Result != validators.Valid && !strings.Contains(verdict.Reason, "limit") {
			t.Errorf("got %+v", verdict)
		}
	})
}
