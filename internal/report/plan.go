package report

import (
	"cmp"
	"fmt"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	planHeading     = "What the change does"
	maxFieldsInPlan = 30
)

// severityFixed is for an error of today's that a planned change ends.
const severityFixed severity = "fixed"

func fixedEntries(r *scan.Result) (entries []entry) {
	for _, f := range r.Fixed {
		entries = append(entries, entryOf(r, f, severityFixed))
	}
	return entries
}

// consequence ends the message of an error that a planned change brings.
func consequence(r *scan.Result, f scan.Finding) string {
	switch {
	case r.Migration != "" && f.Field == "apiVersion":
		return " (" + migrationWords[r.Migration] + ")"
	case f.BlocksUpdates == nil:
		return ""
	case *f.BlocksUpdates:
		return " (blocks every update)"
	case f.Rule == "customresource/unknown-field" || f.Rule == "customresource/version":
		// These fail no validation, so there is nothing to ratchet.
		return ""
	default:
		return " (ratcheting lets other fields be updated)"
	}
}

var migrationWords = map[scan.Migration]string{
	scan.NeedsAPIVersion: "needs only the new apiVersion",
	scan.NeedsRework:     "needs rework",
	scan.NotJudged:       "not judged in a new version",
}

var candidateWords = map[validators.Result]string{
	validators.Valid:     "the API server would accept it",
	validators.Invalid:   "the API server would refuse it",
	validators.Unchecked: "it could not be checked",
}

// writePlan sums up a planned change by CRD and field.
func (t *textFormat) writePlan(plan scan.Plan) {
	for i, kind := range plan.Kinds() {
		if i == 0 {
			if t.wrote {
				fmt.Fprintln(t.out)
			}
			fmt.Fprintln(t.out, t.paint(bold, planHeading))
		}
		t.wrote = true
		fmt.Fprintln(t.out, "  "+t.paint(bold, planTitle(kind))+": "+planStanding(kind))
		for _, line := range planLines(kind, func(rule string) string { return t.paint(faint, rule) }) {
			fmt.Fprintln(t.out, "    "+line)
		}
	}
}

// markdownPlan has the same, with an item for each kind.
func markdownPlan(plan scan.Plan) *markdownSection {
	section := &markdownSection{}
	for _, kind := range plan.Kinds() {
		item := "- " + code(planTitle(kind)) + ": " + planStanding(kind) + "\n"
		for _, line := range planLines(kind, func(rule string) string { return rule }) {
			item += "  - " + code(line) + "\n"
		}
		section.items, section.count = append(section.items, item), section.count+1
	}
	return section
}

func planLines(kind *scan.KindPlan, styleRule func(string) string) (lines []string) {
	for _, change := range kind.Fields[:min(len(kind.Fields), maxFieldsInPlan)] {
		lines = append(lines, joinPresent(": ", shown(change.Field), styleRule(shown(change.Rule)), effect(change)))
	}
	if more := len(kind.Fields) - maxFieldsInPlan; more > 0 {
		lines = append(lines, fmt.Sprintf("and %s, which -o json lists", plural(more, "more field")))
	}
	return append(lines, migrationLines(kind)...)
}

func planTitle(kind *scan.KindPlan) string { return shown(cmp.Or(kind.CRD, kind.Kind)) }

func planStanding(kind *scan.KindPlan) string {
	return joinPresent("; ", candidateWords[kind.CRDResult], plural(kind.Objects, "object")+" judged")
}

func migrationLines(kind *scan.KindPlan) (lines []string) {
	for _, need := range []scan.Migration{scan.NeedsAPIVersion, scan.NeedsRework, scan.NotJudged} {
		if count := kind.Migrations[need]; count > 0 {
			lines = append(lines, fmt.Sprintf("in a version that goes away, %s: %s", migrationWords[need], plural(count, "object")))
		}
	}
	return lines
}

func effect(change *scan.FieldChange) string {
	var breaks, blocks, fixes string
	if change.Breaks > 0 {
		breaks = "breaks " + plural(change.Breaks, "object")
	}
	if change.BlocksUpdates > 0 {
		blocks = fmt.Sprintf("blocks updates of %d", change.BlocksUpdates)
	}
	if change.Fixes > 0 {
		fixes = "fixes " + plural(change.Fixes, "object")
	}
	return joinPresent(", ", breaks, blocks, fixes)
}
