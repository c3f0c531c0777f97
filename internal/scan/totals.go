package scan

import (
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/waiver"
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
	// SkippedFiles counts the files that a tool has yet to complete.
	SkippedFiles map[input.Incomplete]int `json:"skippedFiles,omitempty"`
	// NotKubernetes counts the skipped documents that are no objects at all.
	NotKubernetes int `json:"notKubernetes,omitempty"`
	// LeftOut counts the skipped objects whose kinds the user left out.
	LeftOut      int  `json:"leftOut,omitempty"`
	NewlyInvalid int  `json:"newlyInvalid,omitempty"`
	NewlyValid   int  `json:"newlyValid,omitempty"`
	Plan         Plan `json:"plan,omitzero"`
	// UnseenKinds counts those that a user with namespace rights may not list, or has no schema for.
	UnseenKinds int `json:"unseenKinds,omitempty"`
	// Truncated counts the results that lack some of their findings.
	Truncated int `json:"truncated,omitempty"`
	// Cut counts the violations that Gatekeeper found and did not keep.
	Cut int `json:"cut,omitempty"`
	// Waived counts findings. The waivers that covered none are unused, or past their last day.
	Waived         int             `json:"waived,omitempty"`
	UnusedWaivers  []waiver.Waiver `json:"unusedWaivers,omitempty"`
	ExpiredWaivers []waiver.Waiver `json:"expiredWaivers,omitempty"`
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
	if r.NewlyValid {
		t.NewlyValid++
	}
	t.Plan.count(r)
	if r.Truncated {
		t.Truncated++
	}
	t.Violations += len(r.Violations)
	t.Warnings += len(r.Warnings)
	t.Waived += len(r.Waived)
}

func (t *Totals) countSkipped(r *Result) {
	t.Summary.Skipped++
	if r.Incomplete != "" {
		if t.SkippedFiles == nil {
			t.SkippedFiles = map[input.Incomplete]int{}
		}
		t.SkippedFiles[r.Incomplete]++
		return
	}
	if r.Kind == "" {
		t.NotKubernetes++
		return
	}
	if t.SkippedKinds == nil {
		t.SkippedKinds = map[string]int{}
	}
	t.SkippedKinds[r.GroupKind().String()]++
}

// Judged is the number of results that were not skipped.
func (t *Totals) Judged() int { return t.Summary.Valid + t.Summary.Invalid + t.Summary.Unchecked }
