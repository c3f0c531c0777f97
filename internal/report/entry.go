package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

// label names the object on one line: "Shoot garden-a/web".
func label(r *scan.Result) string {
	name := r.Name
	if r.Namespace != "" && name != "" {
		name = r.Namespace + "/" + name
	}
	return printable.Line(strings.TrimSpace(r.Kind+" "+name), maxShownBytes)
}

// place is "file:line", or as much of that as is known.
func place(r *scan.Result, line int) string {
	if r.File == "" || line == 0 {
		return printable.Text(r.File)
	}
	return fmt.Sprintf("%s:%d", printable.Text(r.File), line)
}

const maxShownBytes = 2000

type severity string

const (
	severityError     severity = "error"
	severityWarning   severity = "warning"
	severityUnchecked severity = "unchecked"
	severityViolation severity = "violation"
)

// entry is one thing to tell a reader about a result. All its text is printable.
type entry struct {
	severity             severity
	rule, field, message string
	line                 int
	source               string
	isNew, preexisting   bool
	// violations are those that repeat the message, each in words.
	violations []string
	// constraint stands in for the rule of a violation that repeats no finding.
	constraint string
}

// sentence has the form of a violation's message.
func (e entry) sentence() string {
	return joinPresent(": ", e.rule, e.field, e.message)
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func entriesOf(r *scan.Result) []entry {
	var entries []entry
	if r.Result == validators.Unchecked {
		entries = append(entries, entry{severity: severityUnchecked, message: shown(r.Reason), line: r.Line, source: shown(r.Source)})
	}
	for _, finding := range r.Errors {
		entries = append(entries, entryOf(r, finding, severityError))
	}
	for _, finding := range r.Warnings {
		entries = append(entries, entryOf(r, finding, severityWarning))
	}
	if len(r.Violations) == 0 {
		return entries
	}

	bySentence := map[string]int{}
	for i, e := range entries {
		bySentence[e.sentence()] = i
		bySentence[e.rule+": "+e.field+": "+e.message] = i
	}
	for _, v := range r.Violations {
		message := shown(v.Message)
		i, repeats := bySentence[message]
		if r.Result == validators.Unchecked && r.Reason != "" && strings.HasSuffix(v.Message, r.Reason) {
			i, repeats = 0, true
		}
		if !repeats {
			i, bySentence[message] = len(entries), len(entries)
			entries = append(entries, entry{severity: severityViolation, message: message, line: r.Line, constraint: shown(v.Constraint)})
		}
		entries[i].violations = append(entries[i].violations, shown(fmt.Sprintf("violates %s: %s at %s", v.Constraint, v.Action, v.EnforcementPoint)))
	}
	return entries
}

func entryOf(r *scan.Result, f scan.Finding, level severity) entry {
	return entry{
		severity: level, rule: shown(f.Rule), field: shown(f.Field), message: shown(f.Message),
		line: cmp.Or(f.Line, r.Line), source: shown(f.Source), isNew: f.New, preexisting: f.Preexisting,
	}
}

func shown(text string) string { return printable.Line(text, maxShownBytes) }

// ruleName is the entry's rule, or what stands in for it in formats that need one.
func (e entry) ruleName() string { return cmp.Or(e.rule, e.constraint, string(e.severity)) }
