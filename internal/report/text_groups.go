package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// section is a part of grouped text. Sections are written in this order.
type section int

const (
	sectionErrors section = iota
	sectionNewlyInvalid
	sectionNewFindings
	sectionFixed
	sectionToday
	sectionWarnings
	sectionUnchecked
	sectionWaived
)

type groupedEntry struct {
	entry
	section           section
	namespace, object string
}

func (t *textFormat) hold(r *scan.Result, e entry) {
	section := t.sectionOf(r, e)
	// The section's title says it.
	e.isNew = false
	t.held = append(t.held, groupedEntry{e, section, shown(r.Namespace), label(r)})
}

func (t *textFormat) sectionOf(r *scan.Result, e entry) section {
	switch {
	case e.severity == severityUnchecked:
		return sectionUnchecked
	case e.severity == severityWaived:
		return sectionWaived
	case e.severity == severityFixed:
		return sectionFixed
	case e.severity == severityWarning && !e.isNew:
		return sectionWarnings
	case t.Change == "":
		return sectionErrors
	case e.isNew && r.NewlyInvalid:
		return sectionNewlyInvalid
	case e.isNew:
		return sectionNewFindings
	}
	return sectionToday
}

func (t *textFormat) title(s section) string {
	return map[section]string{
		sectionErrors:       "Errors",
		sectionNewlyInvalid: "Newly invalid with " + shown(t.Change),
		sectionNewFindings:  "Other new findings with " + shown(t.Change),
		sectionFixed:        "Fixed by " + shown(t.Change),
		sectionToday:        "Errors that are there today",
		sectionWarnings:     "Warnings",
		sectionUnchecked:    "Not checked",
		sectionWaived:       "Waived",
	}[s]
}

func (t *textFormat) writeGroups() {
	slices.SortStableFunc(t.held, func(a, b groupedEntry) int {
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.object, b.object))
	})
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
	}
}

func (t *textFormat) countByRule(e entry) {
	if e.severity != severityUnchecked && e.severity != severityWaived && e.severity != severityFixed {
		t.byRule[e.ruleName()]++
	}
}

func (t *textFormat) writeByRule() {
	if len(t.byRule) > 0 {
		fmt.Fprintln(t.out, "\n"+t.paint(bold, "Findings by rule"))
	}
	for _, rule := range byCount(t.byRule) {
		fmt.Fprintf(t.out, "%7d  %s\n", t.byRule[rule], rule)
	}
}

func namespaceHeading(namespace string) string {
	if namespace == "" {
		return "Cluster"
	}
	return "Namespace " + namespace
}
