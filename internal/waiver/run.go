package waiver

import "context"

// Run is what a command adds to all its reviews. It travels in their context, so that
// its waivers are read and indexed once.
type Run struct {
	// List, if set, counts besides a review's own waivers.
	List *List
	// Today, if set, is the Day that counts in place of the clock's.
	Today string
	// Baseline, if set, waives every error that no waiver covers.
	Baseline *Baseline
	// SetsAside says that the command may set errors aside, so that none must hide another.
	// The Baseline leaves alone those whose fingerprints are in Aside.
	SetsAside bool
	Aside     map[string]bool
}

type runKey struct{}

// With returns the context for a run's reviews.
func With(ctx context.Context, run Run) context.Context { return context.WithValue(ctx, runKey{}, run) }

// From returns the zero Run outside a command.
func From(ctx context.Context) Run {
	run, _ := ctx.Value(runKey{}).(Run)
	return run
}
