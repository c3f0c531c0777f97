package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/fieldgate/fieldgate/internal/scan"
)

const projectURL = "https://github.com/fieldgate/fieldgate"

var (
	// linkTarget is the end of an embedded link, which leads to a URI or a location's number.
	linkTarget      = regexp.MustCompile(`\]\(\s*<?([a-zA-Z][a-zA-Z0-9+.-]*:|//|[0-9]+\))`)
	escapedBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	escapedBraces   = strings.NewReplacer("{", "{{", "}", "}}")
)

// sarifText keeps a viewer from reading text as placeholders or links (SARIF 2.1.0,
// 3.11.5 and 3.11.6). Brackets that make no link, as in a pattern, stay as they are.
func sarifText(text string) string {
	if linkTarget.MatchString(text) {
		text = escapedBrackets.Replace(text)
	}
	return escapedBraces.Replace(text)
}

type sarifFormat struct {
	out *bufio.Writer
	Options
	run       *sarif.Run
	results   []sarifResult
	ruleIndex map[string]int
}

// sarifResult replaces the library's suppressions, whose null members SARIF's schema refuses.
type sarifResult struct {
	*sarif.Result
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	Justification string `json:"justification"`
}

func newSARIFFormat(out *bufio.Writer, options Options) *sarifFormat {
	run := sarif.NewRunWithInformationURI("fieldgate", projectURL)
	run.Tool.Driver.WithVersion(options.Version)
	return &sarifFormat{out: out, Options: options, run: run, results: []sarifResult{}, ruleIndex: map[string]int{}}
}

func (s *sarifFormat) Add(r *scan.Result) error {
	for _, e := range entriesOf(r) {
		level := "error"
		switch e.severity {
		case severityWarning:
			level = "warning"
		case severityWaived:
			// GitHub ignores suppressions, and would fail a pull request for an error.
			level = "note"
		}
		result := sarif.NewRuleResult(e.ruleName()).
			WithRuleIndex(s.describe(e)).
			WithLevel(level).
			WithMessage(sarif.NewTextMessage(sarifText(e.about(r)))).
			WithLocations([]*sarif.Location{sarifLocation(r, e)})
		if e.fingerprint != "" {
			// A finding's own fingerprint is unique only within its object.
			result.PartialFingerprints = map[string]any{"fieldgateFinding/v1": hash(r.GroupKind().String(), r.Namespace, r.Name, e.fingerprint)}
		}
		if s.Change != "" && e.rule != "" && e.severity != severityWaived {
			result.WithBaselineState(map[bool]string{true: "new", false: "unchanged"}[e.isNew])
		}
		written := sarifResult{Result: result}
		if e.severity == severityWaived {
			written.Suppressions = []sarifSuppression{{Kind: "external", Status: "accepted", Justification: e.waiver}}
		}
		s.results = append(s.results, written)
	}
	return nil
}

// describe lists the entry's rule, once, and returns its index.
func (s *sarifFormat) describe(e entry) int {
	id := e.ruleName()
	if _, listed := s.ruleIndex[id]; !listed {
		summary, why := s.explain(e)
		rule := sarif.NewRule(id).
			WithShortDescription(sarif.NewMultiformatMessageString(sarifText(summary))).
			WithFullDescription(sarif.NewMultiformatMessageString(sarifText(cmp.Or(why, summary)))).
			WithTextHelp(sarifText(joinPresent(" ", summary, why)))
		s.ruleIndex[id] = len(s.run.Tool.Driver.Rules)
		s.run.Tool.Driver.Rules = append(s.run.Tool.Driver.Rules, rule)
	}
	return s.ruleIndex[id]
}

// sarifLocation always has a file and a line, as GitHub refuses a log in which one result lacks them.
func sarifLocation(r *scan.Result, e entry) *sarif.Location {
	location := sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(fileURI(pathOrStandIn(r, e)))).
		WithRegion(sarif.NewRegion().WithStartLine(max(e.line, 1))))
	if r.Kind != "" {
		name := shown(joinPresent("/", r.APIVersion, r.Kind, r.Namespace, r.Name))
		location.AddLogicalLocations(sarif.NewLogicalLocation().WithFullyQualifiedName(name).WithKind("resource"))
	}
	return location
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

func (s *sarifFormat) Finish(totals *scan.Totals) error {
	invocation := s.run.AddInvocation(totals.Summary.Unchecked == 0)
	for _, remark := range remarks(totals) {
		invocation.AddTToolExecutionNotification(sarif.NewNotification().WithLevel("note").WithTextMessage(sarifText(remark)))
	}
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	type run struct {
		*sarif.Run
		Results []sarifResult `json:"results"`
	}
	text, err := json.Marshal(struct {
		*sarif.Report
		Runs []run `json:"runs"`
	}{log, []run{{s.run, s.results}}})
	if err == nil {
		_, err = fmt.Fprintf(s.out, "%s\n", text)
	}
	return err
}
