package shoot

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

// TestRecordedCases is here because the recorded verdicts have upstream's own paths.
func TestRecordedCases(t *testing.T) {
	set, differences := ruletest.Set(t, shoot.New()), new(compare.Run).Differences(t, misspelt)
	for i, c := range ruletest.Lines[ruletest.Case](t, "cases", "shoot.jsonl.gz") {
		var m mutant
		if err := json.Unmarshal(c.Review.Object, &m.object); err != nil {
			t.Fatal(err)
		}
		var want field.ErrorList
		for _, finding := range c.Expect {
			want = append(want, &field.Error{Field: finding.Field, Type: finding.Type})
		}
		c.Review.Parameters = []byte(`{"profile": "upstream"}`)
		differences.Compare(i, c.Review, set.Review(t.Context(), c.Review), relocate(m, want))
	}
	differences.Report()
}
