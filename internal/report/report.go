// Package report writes the results of check, audit and report in each format.
package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

// Formats are the names that New accepts.
var Formats = []string{"text", "json", "sarif", "junit", "html", "github", "gitlab", "markdown"}

// Options say how results are presented.
type Options struct {
	// Command and Version name what made the results.
	Command, Version string
	// Run says what was checked, and Part which part of that this report has, if not all.
	Run  Run
	Part string
	// Rules are explained where the format has room for that.
	Rules []*validators.Rule
	// EveryWarning keeps text from folding a warning that repeats.
	EveryWarning bool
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
	// Log, if set, takes the summary of a format that has no room for it.
	Log io.Writer
}

// Run is for a reader who was not there when the command ran.
type Run struct {
	// Source is the files or the cluster, in words.
	Source  string
	Time    time.Time
	Profile string
	// Flags are those that bear on the results.
	Flags []string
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

// New starts a report in one of the Formats. It writes nothing before the first
// result, and holds none in memory that has nothing to tell.
func New(name string, to io.Writer, options Options) (scan.Sink, error) {
	out := bufio.NewWriterSize(to, 32<<10)
	var format scan.Sink
	switch strings.ToLower(name) {
	case "text":
		format = newTextFormat(out, options)
	case "json":
		format = &jsonFormat{out: out}
	case "sarif":
		format = newSARIFFormat(out, options)
	case "junit":
		format = &junitFormat{out: out, Options: options, names: map[uint64]int{}}
	case "html":
		format = newHTMLFormat(out, options)
	case "github":
		format = &githubFormat{out: out, Options: options}
	case "gitlab":
		format = &gitlabFormat{out: out, Options: options, seen: map[string]int{}}
	case "markdown":
		format = &markdownFormat{out: out, Options: options, sections: map[severity]*markdownSection{}}
	default:
		return nil, fmt.Errorf("unknown output format %q; %s", name, suggest.Choice(name, Formats))
	}
	return buffered{format, out}, nil
}

// buffered is a format with its writer, which keeps the first error until it is flushed.
type buffered struct {
	scan.Sink
	out *bufio.Writer
}

func (b buffered) Finish(totals *scan.Totals) error {
	if err := b.Sink.Finish(totals); err != nil {
		return err
	}
	return b.out.Flush()
}
