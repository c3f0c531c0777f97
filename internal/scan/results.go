package scan

import (
	"fmt"

	"github.com/fieldgate/fieldgate/validators"
)

// Sink is where results go, such as a report in some format.
type Sink interface {
	Add(result *Result) error
	// Finish is called once, after the last result.
	Finish(totals *Totals) error
}

// Results counts the results of a run, and passes them on one at a time.
type Results struct {
	Totals
	Gate
	sink    Sink
	refused bool

	profileUsers profileUsers
}

// NewResults starts a run.
func NewResults(sink Sink, gate Gate) *Results { return &Results{Gate: gate, sink: sink} }

// Add counts a result and passes it on.
func (r *Results) Add(result Result) error {
	r.Count(&result)
	return r.sink.Add(&result)
}

// AddGap is Add for something that other verdicts rest on and that could not be read.
// It counts even if its kind is left out.
func (r *Results) AddGap(result Result) error {
	r.count(&result)
	return r.sink.Add(&result)
}

// AddCandidate is Add for an object of the planned change, which counts even if its kind is left out.
func (r *Results) AddCandidate(result Result) error {
	r.refused = r.refused || r.refuses(&result)
	return r.AddGap(result)
}

// Count is for a result that is not worth listing. That of a kind that is left out loses its verdict.
func (r *Results) Count(result *Result) {
	if result.Kind != "" && r.LeavesOut(result.GroupKind()) {
		result.SetVerdict(validators.Verdict{Result: validators.Skipped, Reason: "left out by --skip-kind"})
		result.NewlyInvalid, result.Violations = false, result.Violations[:0]
		result.NewlyValid, result.Fixed, result.Migration = false, nil, ""
		r.Summary.Skipped++
		r.LeftOut++
		return
	}
	r.count(result)
	r.profileUsers.see(result)
	r.refused = r.refused || r.refuses(result)
}

// Failed says whether the gate refuses a result, or might refuse one that Gatekeeper cut.
func (r *Results) Failed() bool {
	return r.refused || r.Cut > 0 && r.FailsOn(FailOnInvalid, FailOnNew, FailOnWarning)
}

// Note adds a remark to the summary.
func (r *Results) Note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Close ends the run.
func (r *Results) Close() error {
	r.Notes = append(r.Notes, r.Plan.notes()...)
	return r.sink.Finish(&r.Totals)
}
