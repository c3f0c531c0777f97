package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/waiver"
)

// headline is the summary in one line.
func headline(t *scan.Totals, options Options) string {
	s := t.Summary
	line := fmt.Sprintf("%d invalid", s.Invalid)
	if options.Change != "" {
		line += fmt.Sprintf(" (%d newly)", t.NewlyInvalid)
	}
	line += fmt.Sprintf(", %d unchecked", s.Unchecked)
	if !options.FindingsOnly {
		line = fmt.Sprintf("%d valid, %s, %d skipped", s.Valid, line, s.Skipped)
	}
	if t.UnseenKinds > 0 {
		line += "; " + plural(t.UnseenKinds, "kind") + " not seen"
	}
	if t.NewlyValid > 0 {
		line += fmt.Sprintf("; %d fixed by the change", t.NewlyValid)
	}
	if t.Warnings > 0 {
		line += "; " + plural(t.Warnings, "warning")
	}
	if t.Violations > 0 || options.Policies {
		line += "; " + plural(t.Violations, "violation")
	}
	if t.Waived > 0 {
		line += fmt.Sprintf("; %d waived", t.Waived)
	}
	return line
}

// summary is the headline and the remarks.
func summary(t *scan.Totals, options Options) []string {
	return append([]string{headline(t, options)}, remarks(t)...)
}

// remarks are the lines that follow the headline.
func remarks(t *scan.Totals) []string {
	var skipped, lines []string
	for _, kind := range byCount(t.SkippedKinds) {
		skipped = append(skipped, fmt.Sprintf("%d %s", t.SkippedKinds[kind], shown(kind)))
	}
	if len(skipped) > 0 {
		lines = append(lines, "Skipped, as no validator or CRD covers them: "+strings.Join(skipped, ", "))
	}
	for _, sort := range slices.Sorted(maps.Keys(t.SkippedFiles)) {
		lines = append(lines, fmt.Sprintf("Skipped, as %s: %s", sort.Reason(), plural(t.SkippedFiles[sort], "file")))
	}
	if t.NotKubernetes > 0 {
		lines = append(lines, "Skipped, as not Kubernetes objects: "+plural(t.NotKubernetes, "document"))
	}
	if t.LeftOut > 0 {
		lines = append(lines, "Skipped, as --skip-kind names them: "+plural(t.LeftOut, "object"))
	}
	if t.Truncated > 0 {
		lines = append(lines, "Truncated, as there are too many findings to list: "+plural(t.Truncated, "object"))
	}
	lines = slices.Concat(lines, namedWaivers("Expired", t.ExpiredWaivers), namedWaivers("Unused", t.UnusedWaivers))
	for _, note := range t.Notes {
		lines = append(lines, "Note: "+shown(note))
	}
	return lines
}

func namedWaivers(state string, waivers []waiver.Waiver) (lines []string) {
	// A run on a part of a repository leaves most of a baseline unused.
	const most = 20
	for _, w := range waivers[:min(len(waivers), most)] {
		line := fmt.Sprintf("%s waiver: %s: %s: %s", state, place(w.File, w.Line), &w, strings.Join(strings.Fields(w.Reason), " "))
		if w.Until != "" {
			line += "; until " + w.Until
		}
		lines = append(lines, shown(line))
	}
	if len(waivers) > most {
		lines = append(lines, fmt.Sprintf("%s waivers: %d more, which -o json lists", state, len(waivers)-most))
	}
	return lines
}

// byCount lists keys from the most frequent down.
func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
