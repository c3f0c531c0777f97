package report

import (
	"bufio"
	"fmt"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// The parameters of terminal colours.
const (
	bold    = "1"
	faint   = "2"
	red     = "1;31"
	green   = "1;32"
	yellow  = "1;33"
	magenta = "1;35"
)

var severityColours = map[severity]string{
	severityError: red, severityViolation: red, severityWarning: yellow, severityUnchecked: magenta, severityWaived: faint,
}

type textFormat struct {
	out *bufio.Writer
	Options
	held    []groupedEntry
	byRule  map[string]int
	repeats repeats
	wrote   bool
}

func newTextFormat(out *bufio.Writer, options Options) *textFormat {
	return &textFormat{out: out, Options: options, byRule: map[string]int{}, repeats: repeats{byText: map[string]*repeat{}}}
}

func (t *textFormat) paint(colour, text string) string {
	if !t.Colour || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (t *textFormat) Add(r *scan.Result) error {
	entries := append(entriesOf(r), fixedEntries(r)...)
	if len(entries) == 0 {
		return nil
	}
	t.wrote = true
	for _, e := range entries {
		if t.Grouped {
			t.countByRule(e)
		}
		switch {
		case !t.EveryWarning && t.repeats.folds(e):
		case t.Grouped:
			t.hold(r, e)
		default:
			t.writeEntry("", t.paint(bold, place(e.file, e.line)), label(r), e)
		}
	}
	return t.out.Flush()
}

func (t *textFormat) writeEntry(indent, place, object string, e entry) {
	message := e.message
	if e.preexisting {
		message += t.paint(faint, " (preexisting)")
	}
	level := t.paint(severityColours[e.severity], e.level())
	fmt.Fprintln(t.out, indent+joinPresent(": ", place, level, object, t.paint(faint, e.rule), t.paint(bold, e.field), message))
	if e.source != "" {
		fmt.Fprintln(t.out, t.paint(faint, fmt.Sprintf("%6d |", e.sourceLine)), e.source)
	}
	for _, violation := range e.violations {
		fmt.Fprintln(t.out, indent+"       "+violation)
	}
}

func (t *textFormat) Finish(totals *scan.Totals) error {
	t.writeGroups()
	t.writeRepeats()
	t.writeByRule()
	t.writePlan(totals.Plan)
	if t.wrote {
		fmt.Fprintln(t.out)
	}
	colour := green
	switch {
	case totals.Summary.Invalid+totals.Summary.Unchecked+totals.Violations > 0:
		colour = red
	case totals.Summary.Valid == 0, totals.UnseenKinds > 0:
		colour = yellow
	}
	fmt.Fprintln(t.out, t.paint(colour, headline(totals, t.Options)))
	for _, remark := range remarks(totals) {
		fmt.Fprintln(t.out, remark)
	}
	return nil
}
