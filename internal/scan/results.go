package scan

import "fmt"

// Sink is where results go, such as a report in some format.
type Sink interface {
	Add(result *Result) error
	// Finish is called once, after the last result.
	Finish(totals *Totals) error
}

// Results counts the results of a run, and passes them on one at a time.
type Results struct {
	Totals
	sink Sink
}

// NewResults starts a run.
func NewResults(sink Sink) *Results { return &Results{sink: sink} }

// Add counts a result and passes it on.
func (r *Results) Add(result Result) error {
	r.count(&result)
	return r.sink.Add(&result)
}

// Count counts a result that is not worth listing.
func (r *Results) Count(result Result) { r.count(&result) }

// Note adds a remark to the summary.
func (r *Results) Note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Close ends the run.
func (r *Results) Close() error { return r.sink.Finish(&r.Totals) }
