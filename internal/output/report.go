package output

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// Formats are the names that New accepts.
var Formats = []string{"text", "json", "sarif", "junit", "html"}

// Options say how results are presented.
type Options struct {
	// Command and Version name what made the results.
	Command, Version string
	// Rules are explained where the format has room for that.
	Rules []*validators.Rule
	// Colour allows terminal colours in text.
	Colour bool
	// Grouped sorts text by namespace, for objects that are not in files.
	Grouped bool
	// Change is the planned change, in words, if results are compared with today's.
	Change string
	// FindingsOnly says that the source does not know of valid objects.
	FindingsOnly bool
	// Policies says that constraints were evaluated.
	Policies bool
}

// explain says what the entry's rule asks for, and why.
func (o Options) explain(e entry) (summary, why string) {
	if i := slices.IndexFunc(o.Rules, func(rule *validators.Rule) bool { return rule.ID == e.rule }); i >= 0 {
		return o.Rules[i].Summary, o.Rules[i].Why
	}
	if e.severity == severityUnchecked {
		return "Everything can be read and judged.", "What could not be checked may be valid or not. The message names the cause."
	}
	return "The object meets Gatekeeper's constraints.", ""
}

// format writes to a bufio.Writer, which keeps the first error for the Report.
// None holds a result in memory unless it has something to tell.
type format interface {
	add(result *Result) error
	finish(totals *Totals) error
}

// Report takes results one at a time, and writes nothing before the first.
type Report struct {
	Totals
	format format
	out    *bufio.Writer
}

// CheckFormat says whether New knows a format.
func CheckFormat(name string) error {
	if slices.Contains(Formats, strings.ToLower(name)) {
		return nil
	}
	return fmt.Errorf("unknown output format %q; %s", name, suggest.Choice(name, Formats))
}

// New starts a report in one of the Formats.
func New(name string, to io.Writer, options Options) (*Report, error) {
	r := &Report{out: bufio.NewWriterSize(to, 32<<10)}
	switch strings.ToLower(name) {
	case "text":
		r.format = &textFormat{out: r.out, Options: options}
	case "json":
		r.format = &jsonFormat{out: r.out}
	case "sarif":
		r.format = newSARIFFormat(r.out, options)
	case "junit":
		r.format = &junitFormat{out: r.out, Options: options}
	case "html":
		r.format = &htmlFormat{out: r.out, Options: options, rules: map[string]pageRule{}}
	}
	return r, CheckFormat(name)
}

// Add counts a result and writes it.
func (r *Report) Add(result Result) error {
	r.count(&result)
	return r.format.add(&result)
}

// Count counts a result that is not worth listing.
func (r *Report) Count(result Result) { r.count(&result) }

// Note adds a remark to the summary.
func (r *Report) Note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Close writes the summary and all that was held back.
func (r *Report) Close() error {
	if err := r.format.finish(&r.Totals); err != nil {
		return err
	}
	return r.out.Flush()
}
