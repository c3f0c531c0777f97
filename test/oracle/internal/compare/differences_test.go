package compare

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func TestDifferences(t *testing.T) {
	refusal := func(path string) validators.Verdict {
		return validators.Verdict{Result: validators.Invalid, Errors: []validators.Finding{{Field: path, Type: field.ErrorTypeInvalid}}}
	}
	invalid := func(path string) field.ErrorList { return field.ErrorList{{Field: path, Type: field.ErrorTypeInvalid}} }
	table := []Misspelling{{Upstream: `^colour$`, Real: "color", Reason: "the field is spelt without u"}}
	for name, c := range map[string]struct {
		verdict  validators.Verdict
		upstream field.ErrorList
		table    []Misspelling
		want     string
	}{
		"same":           {refusal("gates[a]"), invalid("gates.a"), nil, ""},
		"corrected":      {refusal("color"), invalid("colour"), table, ""},
		"missed":         {validators.Verdict{Result: validators.Valid}, invalid("a[1].b"), nil, "only upstream: a[].b"},
		"false denial":   {refusal("a"), nil, nil, "only fieldgate: a"},
		"other index":    {refusal("a[0]"), invalid("a[1]"), nil, "only upstream"},
		"other type":     {refusal("a"), field.ErrorList{field.Required(field.NewPath("a"), "")}, nil, "FieldValueRequired"},
		"unchecked":      {validators.Verdict{Result: validators.Unchecked}, nil, nil, "no verdict"},
		"row not needed": {refusal("a"), invalid("a"), table, "remove the row"},
	} {
		t.Run(name, func(t *testing.T) {
			r := &recorder{TB: t}
			differences := (&Run{Count: 1, ciCount: 1, seed: ciSeed, only: -1}).Differences(r, c.table)
			differences.Compare(0, validators.Review{}, c.verdict, c.upstream)
			differences.Report()
			if got := strings.Join(r.failures, "\n"); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
				t.Errorf("want %q, got %q", c.want, got)
			}
		})
	}
}

func TestAnExcuseThatIsNeverUsedFails(t *testing.T) {
	r := &recorder{TB: t}
	differences := (&Run{Count: 1, ciCount: 1, seed: ciSeed, only: -1}).Differences(r, nil)
	differences.Excuses("needed", "stale").Use("needed")
	differences.Compare(0, validators.Review{}, validators.Verdict{Result: validators.Valid}, nil)
	differences.Report()
	if len(r.failures) != 1 || !strings.Contains(r.failures[0], `"stale"`) {
		t.Errorf("want the stale row alone, got %q", r.failures)
	}
}
