package report

import (
	"encoding/json"
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

func waivedResult() scan.Result {
	waived := finding("spec.size", "at most 5", 3)
	waived[0].Reason, waived[0].Until = "baked\nto order\n", "2027-03-31"
	return scan.Result{File: "./w.yaml", Line: 1, Kind: "Loaf", Name: "long", Result: validators.Valid, Waived: waived}
}

func TestEveryFormatShowsWhatIsWaived(t *testing.T) {
	for _, format := range Formats {
		for _, options := range []Options{{}, {Grouped: true}} {
			text := write(t, format, options, waivedResult())
			for _, want := range []string{"waived", "a/size", "spec.size", "to order", "2027-03-31"} {
				if !strings.Contains(text, want) {
					t.Errorf("%s has no %q: %s", format, want, text)
				}
			}
		}
	}
	const suppression = `"suppressions":[{"kind":"external","status":"accepted","justification":"baked to order; until 2027-03-31"}]`
	if text := write(t, "sarif", Options{}, waivedResult(), results[1]); strings.Count(text, `"suppressions"`) != 1 || !strings.Contains(text, suppression) || strings.Contains(text, "null") {
		t.Errorf("got %s", text)
	}
}

func TestGitHubAnnotations(t *testing.T) {
	odd := scan.Result{File: "a,b::c%.yaml", Line: 2, Result: validators.Unchecked, Reason: "100%0A\n::error::x"}
	stored := scan.Result{Kind: "Loaf", Name: "odd", Result: validators.Valid, Warnings: finding("", "better even", 0)}
	skipped := scan.Result{Kind: "##[error]", Result: validators.Skipped}
	want := `::error file=a%2Cb%3A%3Ac%25.yaml,line=2,title=unchecked::a,b::c%25.yaml:2: 100%250A\n::error::x
::warning title=a/size::Loaf odd: better even
::notice file=w.yaml,line=3,title=a/size::./w.yaml:3: Loaf long: spec.size: at most 5 (waived: baked to order; until 2027-03-31)
::notice title=fieldgate check::2 valid, 0 invalid, 1 unchecked, 1 skipped; 1 warning; 1 waived%0ASkipped, as no validator or CRD covers them: 1 ##[error]
`
	if diff := cmp.Diff(want, write(t, "github", Options{Command: "check"}, odd, stored, waivedResult(), skipped)); diff != "" {
		t.Error(diff)
	}
}

func TestGitLabIssuesAreDistinctAndSurviveAMove(t *testing.T) {
	issuesOf := func(results ...scan.Result) (issues []gitlabIssue) {
		if err := json.Unmarshal([]byte(write(t, "gitlab", Options{}, results...)), &issues); err != nil || issues == nil {
			t.Fatalf("not a list: %v", err)
		}
		return issues
	}
	moved := results[1]
	moved.File, _ = filepath.Abs("moved.yaml")
	var got []string
	fingerprints := map[string]bool{}
	for _, issue := range issuesOf(results[0], results[1], results[2], moved, waivedResult()) {
		got, fingerprints[issue.Fingerprint] = append(got, issue.Severity+" "+issue.CheckName+" "+place(issue.Location.Path, issue.Location.Lines.Begin)), true
	}
	want := []string{
		"major a/size my dir/a.yaml:7", "major owners my dir/a.yaml:1", "minor a/size b.yaml:4", "critical unchecked b.yaml:9",
		"minor a/size moved.yaml:4", "info a/size w.yaml:3",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(fingerprints) != len(want) {
		t.Errorf("%d fingerprints; %s", len(fingerprints), diff)
	}
	if issuesOf(moved)[0].Fingerprint != issuesOf(results[1])[0].Fingerprint || len(issuesOf()) != 0 {
		t.Error("the fingerprint depends on the file, or an empty run has issues")
	}
}

func TestMarkdownKeepsTextInCodeSpans(t *testing.T) {
	odd := scan.Result{File: "a.yaml", Kind: "Loaf", Name: "@all", Result: validators.Invalid, Errors: finding("", "`` ![x](//example.com)\n# <b>`", 2)}
	want := "## fieldgate check\n\n**0 valid, 1 invalid, 0 unchecked, 1 skipped**\n\n" +
		"- `Skipped, as no validator or CRD covers them: 1 Deployment.apps`\n\n### Errors (1)\n\n" +
		"- `a.yaml:2` `Loaf @all` ``` a/size: `` ![x](//example.com)\\n# <b>` ```\n"
	if diff := cmp.Diff(want, write(t, "markdown", Options{Command: "check"}, odd, results[3])); diff != "" {
		t.Error(diff)
	}
}

func TestMarkdownFitsInACommentWithTheErrorsFirst(t *testing.T) {
	text := write(t, "markdown", Options{}, append(slices.Repeat(results[1:2], 5000), results[0])...)
	if len(text) > 65536 || !strings.Contains(text, "at most 5") || !strings.Contains(text, "Warnings (5000)") || !strings.Contains(text, " more; ") {
		t.Errorf("%d bytes, which start with %.300s", len(text), text)
	}
}

func TestSARIFGivesEveryResultAFile(t *testing.T) {
	errors := finding("spec.size", "at most 5", 0)
	log, err := sarif.FromString(write(t, "sarif", Options{},
		scan.Result{APIVersion: "bakery.example/v1", Kind: "Loaf", Namespace: "shop", Name: "big", Errors: errors},
		scan.Result{Kind: "Oven", Name: "..", Errors: errors},
		scan.Result{File: "-", Line: 4, Errors: errors},
		scan.Result{Result: validators.Unchecked, Reason: "cannot list"}))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, result := range log.Runs[0].Results {
		at := result.Locations[0].PhysicalLocation
		got = append(got, place(*at.ArtifactLocation.URI, *at.Region.StartLine))
	}
	if diff := cmp.Diff([]string{"cluster/shop/Loaf.bakery.example/big:1", "cluster/_/Oven/_:1", "stdin:4", "cluster/_/_/_:1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitCasesHaveNamesOfTheirOwn(t *testing.T) {
	var suites struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	numbered := results[1]
	numbered.Name = "odd (2)"
	if err := xml.Unmarshal([]byte(write(t, "junit", Options{}, results[1], numbered, results[1], results[1])), &suites); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range suites.Cases {
		got = append(got, c.Name)
	}
	if diff := cmp.Diff([]string{"Loaf odd", "Loaf odd (2)", "Loaf odd (2) (2)", "Loaf odd (3)"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAJUnitFailureNamesWhatFails(t *testing.T) {
	result := scan.Result{
		Kind: "Loaf", Name: "long", Result: validators.Valid, Warnings: finding("spec.size", "rather long", 3),
		Violations: []scan.Violation{{Constraint: "owners", Message: "has no owner"}},
	}
	if got := write(t, "junit", Options{}, result); !strings.Contains(got, `<failure message="has no owner" type="owners">`) {
		t.Errorf("got %s", got)
	}
}
