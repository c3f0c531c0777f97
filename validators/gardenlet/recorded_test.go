package gardenlet

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestRecordedVerdicts(t *testing.T) {
	set := ruletest.Set(t, New())
	for i, c := range ruletest.Lines[ruletest.Case](t, "cases", "gardenlet.jsonl.gz") {
		c.Review.Parameters = []byte(`{"profile": "upstream"}`)
		verdict := set.Review(t.Context(), c.Review)
		got, want := ruletest.Places(verdict.Errors), ruletest.Places(c.Expect)
		if !slices.Equal(got, want) || (verdict.Result == validators.Valid) != (len(want) == 0) {
			t.Errorf("case %d: want %q, got %s %q", i+1, want, verdict.Result, got)
		}
	}
}

func TestReports(t *testing.T) {
	type report struct {
		Args, Fields []string
		Result       validators.Result
	}
	set, judged := ruletest.Set(t, New()), 0
	for _, r := range ruletest.Lines[report](t, "reports", "expected.jsonl") {
		if !strings.Contains(r.Args[0], "-gardenlet-") || len(r.Args) > 1 {
			continue
		}
		judged++
		text, err := os.ReadFile(ruletest.Testdata(t, "reports", r.Args[0]))
		if err == nil {
			text, err = yaml.YAMLToJSON(text)
		}
		if err != nil {
			t.Fatal(err)
		}
		verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: text})
		var fields []string
		for _, f := range verdict.Errors {
			fields = append(fields, f.Field)
		}
		if verdict.Result != r.Result || !slices.Equal(fields, r.Fields) {
			t.Errorf("%s: want %s at %q, got %+v", r.Args[0], r.Result, r.Fields, verdict)
		}
	}
	if judged == 0 {
		t.Error("no report is about a gardenlet")
	}
}
