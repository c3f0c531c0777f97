package output

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

// Summary counts results.
type Summary struct {
	Valid     int `json:"valid"`
	Invalid   int `json:"invalid"`
	Unchecked int `json:"unchecked"`
	Skipped   int `json:"skipped"`
}

// Totals is all that is known of a run when it ends. Its JSON stands beside the summary.
type Totals struct {
	Summary Summary `json:"summary"`
	// SkippedKinds counts skipped objects by "Kind.group".
	SkippedKinds map[string]int `json:"skippedKinds,omitempty"`
	// NotKubernetes counts the skipped documents that are no objects at all.
	NotKubernetes int `json:"notKubernetes,omitempty"`
	NewlyInvalid  int `json:"newlyInvalid,omitempty"`
	// Cut counts the violations that Gatekeeper found and did not keep.
	Cut int `json:"cut,omitempty"`
	// Notes say what a reader must know to trust the results.
	Notes []string `json:"notes,omitempty"`

	Violations int `json:"-"`
	Warnings   int `json:"-"`
}

func (t *Totals) count(r *Result) {
	switch r.Result {
	case validators.Valid:
		t.Summary.Valid++
	case validators.Invalid:
		t.Summary.Invalid++
	case validators.Unchecked:
		t.Summary.Unchecked++
	case validators.Skipped:
		t.countSkipped(r)
	}
	if r.NewlyInvalid {
		t.NewlyInvalid++
	}
	t.Violations += len(r.Violations)
	t.Warnings += len(r.Warnings)
}

func (t *Totals) countSkipped(r *Result) {
	t.Summary.Skipped++
	if r.Kind == "" {
		t.NotKubernetes++
		return
	}
	if t.SkippedKinds == nil {
		t.SkippedKinds = map[string]int{}
	}
	t.SkippedKinds[schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind().String()]++
}

// Judged is the number of results that were not skipped.
func (t *Totals) Judged() int { return t.Summary.Valid + t.Summary.Invalid + t.Summary.Unchecked }

// headline is the summary in one line.
func (t *Totals) headline(options Options) string {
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
		line += "; " + Plural(t.Warnings, "warning")
	}
	if t.Violations > 0 || options.Policies {
		line += "; " + Plural(t.Violations, "violation")
	}
	return line
}

// remarks are the lines that follow the headline.
func (t *Totals) remarks() []string {
	var skipped, lines []string
	for _, kind := range byCount(t.SkippedKinds) {
		skipped = append(skipped, fmt.Sprintf("%d %s", t.SkippedKinds[kind], shown(kind)))
	}
	if len(skipped) > 0 {
		lines = append(lines, "Skipped, as no validator or CRD covers them: "+strings.Join(skipped, ", "))
	}
	if t.NotKubernetes > 0 {
		lines = append(lines, "Skipped, as not Kubernetes objects: "+Plural(t.NotKubernetes, "document"))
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

// Plural writes a count with its noun.
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
