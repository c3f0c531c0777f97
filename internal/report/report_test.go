package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

func finding(field, message string, line int) []scan.Finding {
	return []scan.Finding{{Finding: validators.Finding{Field: field, Rule: "a/size", Message: message, Fingerprint: fmt.Sprint("at", line)}, Line: line, Source: "  size: 7"}}
}

var results = []scan.Result{
	{File: "my dir/a.yaml", Line: 1, Kind: "Loaf", Namespace: "shop", Name: "big", Result: validators.Invalid, Errors: finding("spec.size", "at most 5", 7),
		Violations: []scan.Violation{{Constraint: "sizes", EnforcementPoint: "audit", Action: "dryrun", Message: "in other words", Details: scan.Details{Finding: validators.Finding{Rule: "a/size", Message: "any", Fingerprint: "at7"}}}, {Constraint: "owners", EnforcementPoint: "audit", Action: "warn", Message: "needs an owner"}}},
	{File: "b.yaml", Line: 1, Kind: "Loaf", Name: "odd", Result: validators.Valid, Warnings: finding("spec.size", "better even", 4)},
	{File: "b.yaml", Line: 9, Result: validators.Unchecked, Reason: "syntax error"},
	{File: "c.yaml", Line: 1, APIVersion: "apps/v1", Kind: "Deployment", Name: "web", Result: validators.Skipped},
}

func write(t *testing.T, format string, options Options, results ...scan.Result) string {
	t.Helper()
	var out strings.Builder
	options.Rules = []*validators.Rule{{ID: "a/size", Summary: "The size fits."}}
	sink, err := New(format, &out, options)
	report := scan.NewResults(sink, scan.Gate{})
	for _, result := range results {
		err = errors.Join(err, report.Add(result))
	}
	if err := errors.Join(err, report.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `my dir/a.yaml:7: error: Loaf shop/big: a/size: spec.size: at most 5
     7 |   size: 7
       violates sizes: dryrun at audit
my dir/a.yaml:1: violation: Loaf shop/big: needs an owner
       violates owners: warn at audit
b.yaml:4: warning: Loaf odd: a/size: spec.size: better even
     4 |   size: 7
b.yaml:9: unchecked: syntax error

1 valid, 1 invalid, 1 unchecked, 1 skipped; 1 warning; 2 violations
Skipped, as no validator or CRD covers them: 1 Deployment.apps
`
	if diff := cmp.Diff(want, write(t, "text", Options{}, results...)); diff != "" {
		t.Error(diff)
	}
	if coloured := write(t, "text", Options{Colour: true}, results...); !strings.Contains(coloured, "\x1b[1;31merror\x1b[0m") {
		t.Errorf("no colour in %q", coloured)
	}
}

func TestJSONHasEveryListEvenWhenEmpty(t *testing.T) {
	want := `{"results": [
  {"file":"b.yaml","line":9,"apiVersion":"","kind":"","namespace":"","name":"","result":"unchecked","reason":"syntax error","errors":[],"warnings":[]}
], "summary":{"valid":0,"invalid":0,"unchecked":1,"skipped":0}}
`
	if diff := cmp.Diff(want, write(t, "json", Options{}, results[2])); diff != "" {
		t.Error(diff)
	}
	if empty := write(t, "json", Options{}); !json.Valid([]byte(empty)) {
		t.Errorf("not JSON: %s", empty)
	}
}

func TestSARIF(t *testing.T) {
	log, err := sarif.FromString(write(t, "sarif", Options{}, results...))
	if err != nil {
		t.Fatal(err)
	}
	type found struct {
		Rule, Summary, Level, URI string
		Line                      int
	}
	var got []found
	for _, result := range log.Runs[0].Results {
		rule, at := log.Runs[0].Tool.Driver.Rules[*result.RuleIndex], result.Locations[0].PhysicalLocation
		got = append(got, found{rule.ID, *rule.ShortDescription.Text, *result.Level, *at.ArtifactLocation.URI, *at.Region.StartLine})
	}
	want := []found{
		{"a/size", "The size fits.", "error", "my%20dir/a.yaml", 7},
		{"owners", "The object meets Gatekeeper's constraints.", "error", "my%20dir/a.yaml", 1},
		{"a/size", "The size fits.", "warning", "b.yaml", 4},
		{"unchecked", "Everything can be read and judged.", "error", "b.yaml", 9},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if empty := write(t, "sarif", Options{}); !strings.Contains(empty, `"results":[]`) {
		t.Errorf("a run without results means that the tool did not run: %s", empty)
	}
}

func TestSARIFKeepsPatternsAndMakesNoLinks(t *testing.T) {
	for message, want := range map[string]string{
		`must match '^[a-z]([-a-z]*[a-z])?(\.[0-9](ms|s)){2}$'`: `must match '^[a-z]([-a-z]*[a-z])?(\.[0-9](ms|s)){{2}}$'`,
		`"[sign in](https://example.com)" is no name`:           `"\[sign in\](https://example.com)" is no name`,
		`[a\](//example.com)`:                                   `\[a\\\](//example.com)`,
		`[here](1)`:                                             `\[here\](1)`,
	} {
		log, err := sarif.FromString(write(t, "sarif", Options{}, scan.Result{Errors: finding("", message, 1)}))
		if err != nil {
			t.Fatal(err)
		}
		if got := *log.Runs[0].Results[0].Message.Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSARIFFingerprintsFollowTheObjectAndNotItsFile(t *testing.T) {
	moved, other := results[1], results[1]
	moved.File, other.Name = "elsewhere.yaml", "other"
	log, err := sarif.FromString(write(t, "sarif", Options{}, results[1], moved, other))
	if err != nil {
		t.Fatal(err)
	}
	found := log.Runs[0].Results
	if first := found[0].PartialFingerprints; !cmp.Equal(first, found[1].PartialFingerprints) || cmp.Equal(first, found[2].PartialFingerprints) {
		t.Errorf("got %v, %v and %v", first, found[1].PartialFingerprints, found[2].PartialFingerprints)
	}
}

func TestEveryFormatSaysThatFindingsWereLeftOut(t *testing.T) {
	cut := results[1]
	cut.Truncated = true
	for _, format := range Formats {
		var log strings.Builder
		if text := write(t, format, Options{Log: &log}, cut); !strings.Contains(strings.ToLower(text+log.String()), "truncated") {
			t.Errorf("%s: %s", format, text)
		}
	}
}

func TestJUnit(t *testing.T) {
	var suites struct {
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(write(t, "junit", Options{}, results...)), &suites); err != nil {
		t.Fatal(err)
	}
	c := suites.Cases
	if suites.Tests != 4 || suites.Failures != 1 || suites.Errors != 1 || !strings.Contains(c[0].Failure.Details, "a.yaml:7: error: a/size") ||
		c[1].Failure != nil || !strings.Contains(c[1].Output, "better even") || c[2].Error.Message != "syntax error" || c[3].Skipped == nil {
		t.Errorf("got %+v", suites)
	}
}

func TestTextFromObjectsStaysText(t *testing.T) {
	const odd = "\x1b[2J\u009b\u202e\x7f\x00\r\nforged</script><b>]]>"
	oddFinding := []scan.Finding{{Finding: validators.Finding{Field: odd, Rule: odd, Message: odd}, Source: odd, Reason: odd, Until: odd}}
	oddResults := []scan.Result{
		{File: odd, Kind: odd, Namespace: odd, Name: odd, Result: validators.Invalid, Errors: oddFinding, Waived: oddFinding, Violations: []scan.Violation{{Constraint: odd, EnforcementPoint: odd, Action: odd, Message: odd}}},
		{Result: validators.Unchecked, Reason: odd, Source: odd},
		{APIVersion: odd + "/v1", Kind: odd, Result: validators.Skipped},
	}
	for _, format := range Formats {
		for _, options := range []Options{{}, {Grouped: true, Change: odd}} {
			text := write(t, format, options, oddResults...)
			if strings.ContainsAny(text, "\x1b\u009b\u202e\x7f\x00\r") || strings.Contains(text, "\nforged") || !strings.Contains(text, "forged") {
				t.Errorf("%s: %q", format, text)
			}
			// These three are shown as they are; see the test of Markdown.
			if !slices.Contains([]string{"text", "github", "markdown"}, format) && strings.Contains(text, "<b>") {
				t.Errorf("%s has markup from an object", format)
			}
		}
	}
	var exact struct{ Results []scan.Result }
	if err := json.Unmarshal([]byte(write(t, "json", Options{}, oddResults...)), &exact); err != nil || exact.Results[0].Name != odd {
		t.Errorf("JSON changed the name: %+v, %v", exact, err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, format := range Formats {
		sink, _ := New(format, fullDisk{}, Options{})
		report := scan.NewResults(sink, scan.Gate{})
		if errors.Join(report.Add(results[0]), report.Close()) == nil {
			t.Errorf("%s: no error", format)
		}
	}
}
