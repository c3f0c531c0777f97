package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

// oddLoaves have the same warning, each in another item of a list.
func oddLoaves(count int) (loaves []scan.Result) {
	for i := range count {
		loaves = append(loaves, scan.Result{
			Kind: "Loaf", Namespace: "annex", Name: fmt.Sprint("l", i), Result: validators.Valid,
			Warnings: []scan.Finding{{Finding: validators.Finding{
				Rule: "a/even", Field: fmt.Sprintf("spec.slices[%d]", i), Message: "better even", Severity: validators.SeverityWarning,
			}}},
		})
	}
	return loaves
}

func TestGroupedTextHasErrorsFirstAndFoldsAWarningThatRepeats(t *testing.T) {
	big := scan.Result{Kind: "Loaf", Namespace: "shop", Name: "big", Result: validators.Invalid, Errors: finding("spec.size", "at most 5", 7)}
	big.Errors[0].Source = ""
	want := `Errors
  Namespace shop
    Loaf shop/big
      error: a/size: spec.size: at most 5

Warnings
  Namespace annex
    Loaf annex/l0
      warning: a/even: spec.slices[0]: better even
    Loaf annex/l1
      warning: a/even: spec.slices[1]: better even
    Loaf annex/l2
      warning: a/even: spec.slices[2]: better even

Warnings that repeat (-o json and -o html list each)
  497 more: warning: a/even: spec.slices[*]: better even

Findings by rule
    500  a/even
      1  a/size

500 valid, 1 invalid, 0 unchecked, 0 skipped; 500 warnings
`
	if diff := cmp.Diff(want, write(t, "text", Options{Grouped: true}, append(oddLoaves(500), big)...)); diff != "" {
		t.Error(diff)
	}
}

func TestTextFoldsOnlyCopiesOfAWarning(t *testing.T) {
	const loaves, folded = 10, timesShown + 1
	for name, test := range map[string]struct {
		options Options
		change  func(r *scan.Result)
		lines   int
	}{
		"copies":              {lines: folded},
		"waived copies":       {change: func(r *scan.Result) { r.Waived, r.Warnings = r.Warnings, nil }, lines: folded},
		"each fails the run":  {options: Options{EveryWarning: true}, lines: loaves},
		"errors":              {change: func(r *scan.Result) { r.Errors, r.Warnings = r.Warnings, nil }, lines: loaves},
		"other messages":      {change: func(r *scan.Result) { r.Warnings[0].Message += r.Name }, lines: loaves},
		"other fields":        {change: func(r *scan.Result) { r.Warnings[0].Field += r.Name }, lines: loaves},
		"the last one is new": {change: func(r *scan.Result) { r.Warnings[0].New = r.Name == "l9" }, lines: folded + 1},
	} {
		results := oddLoaves(loaves)
		for i := range results {
			if test.change != nil {
				test.change(&results[i])
			}
		}
		if text := write(t, "text", test.options, results...); strings.Count(text, "better even") != test.lines {
			t.Errorf("%s: want the message %d times in:\n%s", name, test.lines, text)
		}
	}
}
