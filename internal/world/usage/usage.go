// Package usage tells the review of a candidate CloudProfile which Shoots use what it
// takes away. A validator cannot look that up, as a run holds one Shoot at a time.
package usage

import "context"

// Rule is that of a Shoot's warning, whose entry is the name of the CloudProfile.
const Rule = "shoot/cloudprofile-in-use"

const maxNames = 5

// Shoots are those of a run that have the warning.
type Shoots struct {
	// Names has the first few.
	Names []string
	Count int
	// AllSeen says that the run has judged all of a cluster's Shoots.
	AllSeen bool
}

// Add counts a Shoot.
func (s *Shoots) Add(name string) {
	if s.Count++; len(s.Names) < maxNames {
		s.Names = append(s.Names, name)
	}
}

type key struct{}

// With returns the context for the review of a candidate.
func With(ctx context.Context, shoots Shoots) context.Context {
	return context.WithValue(ctx, key{}, shoots)
}

// From also says whether the review is that of a candidate.
func From(ctx context.Context) (_ Shoots, isCandidate bool) {
	shoots, isCandidate := ctx.Value(key{}).(Shoots)
	return shoots, isCandidate
}
