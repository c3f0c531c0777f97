package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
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
	if t.Warnings > 0 {
		line += "; " + plural(t.Warnings, "warning")
	}
	if t.Violations > 0 || options.Policies {
		line += "; " + plural(t.Violations, "violation")
	}
	return line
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
	for _, note := range t.Notes {
		lines = append(lines, "Note: "+shown(note))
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
