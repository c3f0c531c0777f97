package shoot

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

// TestRecordedCases is here because the recorded verdicts have upstream's own paths.
func TestRecordedCases(t *testing.T) {
	set, speller := ruletest.Set(t, shoot.New()), compare.NewSpeller(t, misspelt)
	for i, c := range ruletest.Lines[ruletest.Case](t, "cases", "shoot.jsonl.gz") {
		var m mutant
		if err := json.Unmarshal(c.Review.Object, &m.object); err != nil {
			t.Fatal(err)
		}
		var recorded field.ErrorList
		for _, finding := range c.Expect {
			recorded = append(recorded, &field.Error{Field: finding.Field, Type: finding.Type})
		}
		c.Review.Parameters = []byte(`{"profile": "upstream"}`)
		verdict, recorded := set.Review(t.Context(), c.Review), relocate(m, recorded, func(string) {})
		var want []validators.Finding
		for _, err := range recorded {
			want = append(want, validators.Finding{Field: dotted.Replace(speller.Correct(err.Field)), Type: err.Type})
		}
		for j, finding := range verdict.Errors {
			verdict.Errors[j].Field = dotted.Replace(finding.Field)
		}
		if diff := cmp.Diff(ruletest.Places(verdict.Errors), ruletest.Places(want)); diff != "" || (verdict.Result == validators.Valid) != (len(want) == 0) {
			t.Errorf("case %d is %s %s (-ours +theirs):\n%s", i, verdict.Result, verdict.Reason, diff)
		}
	}
}
