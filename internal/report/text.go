package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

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
	held  []groupedEntry
	wrote bool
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
			section := t.sectionOf(r, e)
			// The section's title says it.
			e.isNew = false
			t.held = append(t.held, groupedEntry{e, section, shown(r.Namespace), label(r)})
			continue
		}
		t.writeEntry("", t.paint(bold, place(e.file, e.line)), label(r), e)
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
	t.writePlan(totals.Plan)
	if t.wrote {
		fmt.Fprintln(t.out)
	}
	colour := green
	switch {
	case totals.Summary.Invalid+totals.Summary.Unchecked+totals.Violations > 0:
		colour = red
	case totals.Summary.Valid == 0:
		colour = yellow
	}
	fmt.Fprintln(t.out, t.paint(colour, headline(totals, t.Options)))
	for _, remark := range remarks(totals) {
		fmt.Fprintln(t.out, remark)
	}
	return nil
}

// section is a part of grouped text. Sections are written in this order.
type section int

const (
	sectionAll section = iota
	sectionNewlyInvalid
	sectionNewFindings
	sectionFixed
	sectionToday
	sectionUnchecked
	sectionWaived
)

type groupedEntry struct {
	entry
	section           section
	namespace, object string
}

func (t *textFormat) sectionOf(r *scan.Result, e entry) section {
	switch {
	case e.severity == severityUnchecked:
		return sectionUnchecked
	case e.severity == severityWaived:
		return sectionWaived
	case e.severity == severityFixed:
		return sectionFixed
	case t.Change == "":
		return sectionAll
	case e.isNew && r.NewlyInvalid:
		return sectionNewlyInvalid
	case e.isNew:
		return sectionNewFindings
	}
	return sectionToday
}

func (t *textFormat) title(s section) string {
	return map[section]string{
		sectionAll:          "Findings",
		sectionNewlyInvalid: "Newly invalid with " + shown(t.Change),
		sectionNewFindings:  "Other new findings with " + shown(t.Change),
		sectionFixed:        "Fixed by " + shown(t.Change),
		sectionToday:        "Findings that are there today",
		sectionUnchecked:    "Not checked",
		sectionWaived:       "Waived",
	}[s]
}

func (t *textFormat) writeGroups() {
	slices.SortStableFunc(t.held, func(a, b groupedEntry) int {
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.object, b.object))
	})
	byRule := map[string]int{}
	for i, e := range t.held {
		newSection := i == 0 || e.section != t.held[i-1].section
		if newSection {
			if i > 0 {
				fmt.Fprintln(t.out)
			}
			fmt.Fprintln(t.out, t.paint(bold, t.title(e.section)))
		}
		newNamespace := newSection || e.namespace != t.held[i-1].namespace
		if newNamespace {
			fmt.Fprintln(t.out, "  "+t.paint(bold, namespaceHeading(e.namespace)))
		}
		if newNamespace || e.object != t.held[i-1].object {
			fmt.Fprintln(t.out, "    "+e.object)
		}
		t.writeEntry("      ", "", "", e.entry)
		if e.severity != severityUnchecked && e.severity != severityWaived && e.severity != severityFixed {
			byRule[e.ruleName()]++
		}
	}
	if len(byRule) > 0 {
		fmt.Fprintln(t.out, "\n"+t.paint(bold, "Findings by rule"))
	}
	for _, rule := range byCount(byRule) {
		fmt.Fprintf(t.out, "%7d  %s\n", byRule[rule], rule)
	}
}

func namespaceHeading(namespace string) string {
	if namespace == "" {
		return "Cluster"
	}
	return "Namespace " + namespace
}
