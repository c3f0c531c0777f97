package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// gitlabFormat writes a Code Quality report. That has no room for a summary, which goes to the log.
type gitlabFormat struct {
	out *bufio.Writer
	Options
	// seen counts fingerprints, as GitLab shows only one issue for each.
	seen map[string]int
}

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[severity]string{
	severityUnchecked: "critical", severityError: "major", severityViolation: "major", severityWarning: "minor", severityWaived: "info",
}

func (g *gitlabFormat) Add(r *scan.Result) error {
	for _, e := range entriesOf(r) {
		issue := gitlabIssue{Description: e.about(r), CheckName: e.ruleName(), Severity: gitlabSeverities[e.severity]}
		issue.Location.Path, issue.Location.Lines.Begin = pathOrStandIn(r, e), max(e.line, 1)
		before := ",\n  "
		if len(g.seen) == 0 {
			before = "[\n  "
		}
		issue.Fingerprint = g.fingerprint(r, e)
		line, err := json.Marshal(issue)
		if err != nil {
			return err
		}
		fmt.Fprintf(g.out, "%s%s", before, inertJSON(line))
	}
	return nil
}

// fingerprint is how GitLab tells what a merge request brings. The severity is part of it,
// so that an error whose waiver has ended is new.
func (g *gitlabFormat) fingerprint(r *scan.Result, e entry) string {
	id := hash(r.GroupKind().String(), r.Namespace, r.Name, e.fingerprint, string(e.severity))
	if e.fingerprint == "" {
		id = hash(id, e.file, e.ruleName(), e.message)
	}
	if g.seen[id]++; g.seen[id] > 1 {
		return hash(id, fmt.Sprint(g.seen[id]))
	}
	return id
}

func (g *gitlabFormat) Finish(totals *scan.Totals) error {
	if len(g.seen) == 0 {
		fmt.Fprint(g.out, "[")
	}
	if g.Log != nil {
		fmt.Fprintln(g.Log, strings.Join(summary(totals, g.Options), "\n"))
	}
	_, err := fmt.Fprint(g.out, "\n]\n")
	return err
}
