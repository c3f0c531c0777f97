package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

// label names the object on one line: "Shoot garden-a/web".
func label(r *scan.Result) string {
	name := r.Name
	if r.Namespace != "" && name != "" {
		name = r.Namespace + "/" + name
	}
	origin := ""
	if r.Overlay != "" {
		origin = "(overlay " + r.Overlay + ")"
	} else if r.Template != "" && !isPiped(r.File) {
		origin = "(from " + r.Template + ")"
	}
	return shown(joinPresent(" ", r.Kind, name, origin))
}

func isPiped(file string) bool {
	return file == input.Stdin || strings.HasPrefix(file, "/dev/")
}

// whereToMend is the template for what Helm rendered into a pipe, whose lines are not the template's.
func whereToMend(r *scan.Result, file string, line int) (string, int) {
	if r.Template != "" && isPiped(r.File) {
		return r.Template, 0
	}
	return file, line
}

// place is "file:line", or as much of that as is known.
func place(file string, line int) string {
	if file == "" || line == 0 {
		return printable.Text(file)
	}
	return fmt.Sprintf("%s:%d", printable.Text(file), line)
}

const maxShownBytes = 2000

type severity string

const (
	severityError     severity = "error"
	severityWarning   severity = "warning"
	severityUnchecked severity = "unchecked"
	severityViolation severity = "violation"
	severityWaived    severity = "waived"
)

// entry is one thing to tell a reader about a result. All its text is printable.
type entry struct {
	severity             severity
	rule, field, message string
	fingerprint          string
	// file, which is as the file system has it, and line are where to mend it.
	file string
	line int
	// source is the text of the input at sourceLine.
	source             string
	sourceLine         int
	isNew, preexisting bool
	// isWarning holds for a waived warning too.
	isWarning bool
	// violations are those that repeat the finding, each in words.
	violations []string
	// constraint stands in for the rule of a violation that repeats no finding.
	constraint string
	// waiver is the reason and the last day of a waived finding. Its message has them too.
	waiver string
}

// sentence has the form of a violation's message.
func (e entry) sentence() string {
	return joinPresent(": ", e.rule, e.field, e.message)
}

// about is the entry with its object, for formats that show the rule apart.
func (e entry) about(r *scan.Result) string {
	return joinPresent("; ", append([]string{joinPresent(": ", label(r), e.field, e.message)}, e.violations...)...)
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// level is the severity in words.
func (e entry) level() string {
	if e.isNew {
		return "new " + string(e.severity)
	}
	return string(e.severity)
}

// subject is what an entry is about. A violation joins the entry with its subject.
type subject struct {
	finding           validators.Finding
	reason, violation string
}

func subjectOf(f validators.Finding) subject {
	if f.Fingerprint != "" {
		f = validators.Finding{Fingerprint: f.Fingerprint}
	}
	return subject{finding: f}
}

func entriesOf(r *scan.Result) []entry {
	var entries []entry
	bySubject := map[subject]int{}
	add := func(about subject, e entry) {
		e.sourceLine = e.line
		e.file, e.line = whereToMend(r, cmp.Or(e.file, r.File), e.line)
		bySubject[about], entries = len(entries), append(entries, e)
	}
	if r.Result == validators.Unchecked {
		add(subject{reason: r.Reason}, entry{severity: severityUnchecked, message: shown(r.Reason), line: r.Line, source: shown(r.Source)})
	}
	for _, f := range r.Errors {
		add(subjectOf(f.Finding), entryOf(r, f, severityError))
	}
	for _, f := range r.Warnings {
		add(subjectOf(f.Finding), entryOf(r, f, severityWarning))
	}
	for _, v := range r.Violations {
		about := subject{violation: v.Message}
		if v.Details.IsFinding() {
			about = subjectOf(v.Details.Finding)
		} else if v.Details.Result == validators.Unchecked {
			about = subject{reason: v.Details.Reason}
		}
		if _, repeats := bySubject[about]; !repeats {
			add(about, entry{severity: severityViolation, message: shown(v.Message), line: r.Line, constraint: shown(v.Constraint)})
		}
		e := &entries[bySubject[about]]
		e.violations = append(e.violations, shown(fmt.Sprintf("violates %s: %s at %s", v.Constraint, v.Action, v.EnforcementPoint)))
	}
	for _, f := range r.Waived {
		e := entryOf(r, f, severityWaived)
		if e.waiver, e.source = shown(strings.Join(strings.Fields(f.Reason), " ")), ""; f.Until != "" {
			e.waiver += "; until " + shown(f.Until)
		}
		e.message += " (waived: " + e.waiver + ")"
		add(subjectOf(f.Finding), e)
	}
	return entries
}

func entryOf(r *scan.Result, f scan.Finding, level severity) entry {
	return entry{
		severity: level, rule: shown(f.Rule), field: shown(f.Field), message: shown(f.Message) + consequence(r, f), fingerprint: f.Fingerprint,
		file: f.File, line: cmp.Or(f.Line, r.Line), source: shown(f.Source), isNew: f.New, preexisting: f.Preexisting,
		isWarning: level == severityWarning || level == severityWaived && f.Severity == validators.SeverityWarning,
	}
}

func shown(text string) string { return printable.Line(text, maxShownBytes) }

// ruleName is the entry's rule, or what stands in for it in formats that need one.
func (e entry) ruleName() string { return cmp.Or(e.rule, e.constraint, string(e.severity)) }
