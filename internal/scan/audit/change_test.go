package audit

import (
	"slices"
	"testing"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

func TestOnlyAFindingWithoutACounterpartIsNew(t *testing.T) {
	at := func(field, message string) validators.Finding {
		return validators.Finding{Field: field, Message: message}
	}
	var result scan.Result
	result.SetVerdict(validators.Verdict{Errors: []validators.Finding{at("a", "at most 5"), at("b", "another rule"), at("b", "same"), at("c", "same")}})
	markNewFindings(result.Errors, []validators.Finding{at("a", "at most 9"), at("b", "same")})
	var got []bool
	for _, finding := range result.Errors {
		got = append(got, finding.New)
	}
	if want := []bool{false, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
