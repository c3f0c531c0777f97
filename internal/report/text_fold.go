package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

const (
	// timesShown is how often text shows one warning before it only counts it.
	timesShown = 3
	// maxFoldable bounds the memory of a run whose warnings all differ.
	maxFoldable = 10_000
)

// repeats counts the copies of each warning.
type repeats struct {
	byText map[string]*repeat
	// folded have more copies than were shown.
	folded []*repeat
}

type repeat struct {
	entry
	times int
}

// folds counts an entry, and says whether it has been shown often enough.
func (r *repeats) folds(e entry) bool {
	if !e.isWarning {
		return false
	}
	e.field, e.source = scan.AnyItem(e.field), ""
	text := fmt.Sprintln(e.level(), e.preexisting, e.sentence(), strings.Join(e.violations, "\n"))
	known := r.byText[text]
	if known == nil {
		if len(r.byText) == maxFoldable {
			return false
		}
		known = &repeat{entry: e}
		r.byText[text] = known
	}
	if known.times++; known.times == timesShown+1 {
		r.folded = append(r.folded, known)
	}
	return known.times > timesShown
}

func (t *textFormat) writeRepeats() {
	if len(t.repeats.folded) == 0 {
		return
	}
	fmt.Fprintf(t.out, "\n%s (-o json and -o html list each)\n", t.paint(bold, "Warnings that repeat"))
	slices.SortStableFunc(t.repeats.folded, func(a, b *repeat) int { return cmp.Compare(b.times, a.times) })
	for _, r := range t.repeats.folded {
		t.writeEntry("  ", t.paint(bold, fmt.Sprintf("%d more", r.times-timesShown)), "", r.entry)
	}
}
