package eviction

import (
	"fmt"
	"slices"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
)

type state = lifecycle.ResponderStateType

const (
	inactive    = lifecycle.ResponderStateInactive
	active      = lifecycle.ResponderStateActive
	interrupted = lifecycle.ResponderStateInterrupted
	canceled    = lifecycle.ResponderStateCanceled
	completed   = lifecycle.ResponderStateCompleted
)

var (
	finalStates = []state{interrupted, canceled, completed}
	allStates   = []state{inactive, active, interrupted, canceled, completed}
)

// role is where a responder stands in one write.
type role int

const (
	// past responders have had their turn, or never will.
	past role = iota
	// current is the one that was Active before the write.
	current
	// next is the one to which the write passes the turn.
	next
	// waiting responders have their turn still to come.
	waiting
)

// turns is the state machine drawn in docs/validators/eviction.md, for one write.
// A place is a position in the order of turns.
type turns struct {
	before, after []queued
	// outcome is the terminal condition that holds after the write, if any.
	outcome string
	// holder is the place of the responder that was Active, or -1.
	holder int
	// latest is the last place whose responder is not Inactive after the write, or -1.
	latest int
}

// newTurns needs before to be empty, or as long as after.
func newTurns(before, after []lifecycle.TargetResponder, outcome string) turns {
	t := turns{before: inTurnOrder(before), after: inTurnOrder(after), outcome: outcome, latest: -1}
	t.holder = slices.IndexFunc(t.before, func(q queued) bool { return q.State == active })
	for place, q := range t.after {
		if q.State != inactive {
			t.latest = place
		}
	}
	return t
}

// allowed lists the states that the write may give to the responder at a place.
func (t turns) allowed(place int) []state {
	switch role, ended := t.role(place), t.outcome != ""; {
	case role == past:
		return []state{t.before[place].State}
	case role == current && ended:
		return finalStates
	case role == current:
		return append([]state{active}, finalStates...)
	case role == next && !ended:
		return []state{active}
	default:
		return []state{inactive}
	}
}

func (t turns) role(place int) role {
	switch {
	case place < t.holder || t.isClosed():
		return past
	case place == t.holder:
		return current
	case place == t.holder+1 && t.passes():
		return next
	default:
		return waiting
	}
}

// passes says whether the write moves the turn on, or gives out the first.
func (t turns) passes() bool {
	return len(t.before) == 0 || (t.holder >= 0 && t.after[t.holder].State != active)
}

// isClosed says whether there was no turn to move, and will be none.
func (t turns) isClosed() bool {
	if len(t.before) == 0 || t.holder >= 0 {
		return false
	}
	return t.outcome != "" || slices.Contains(finalStates, t.before[len(t.before)-1].State)
}

// keeps says whether the write leaves the same responder at a place, in the same state.
func (t turns) keeps(place int) bool {
	return len(t.before) > 0 && t.before[place].Name == t.after[place].Name && t.before[place].State == t.after[place].State
}

// passedOver returns a responder that has had a turn, although the one at this
// earlier place has not. No series of allowed writes leads there.
func (t turns) passedOver(place int) (later queued, found bool) {
	if t.after[place].State != inactive || t.role(place) != past || t.latest < place {
		return queued{}, false
	}
	return t.after[t.latest], true
}

// whose says whose turn it is, to explain a refusal at a place. Each refusal repeats
// it, so a name is cut where no valid one is.
func (t turns) whose(place int) string {
	switch successor := t.holder + 1; {
	case t.outcome != "":
		return fmt.Sprintf("it is nobody's turn, since %s has ended the eviction", t.outcome)
	case t.holder >= 0 && (place == t.holder || !t.passes()):
		return fmt.Sprintf("it is the turn of %.320q", t.after[t.holder].Name)
	case len(t.before) == 0:
		return fmt.Sprintf("the first turn goes to %.320q", t.after[0].Name)
	case t.passes() && successor < len(t.after):
		return fmt.Sprintf("the turn passes from %.320q to %.320q", t.after[t.holder].Name, t.after[successor].Name)
	case t.passes() || t.isClosed():
		return "it is nobody's turn, since the last responder has had its own"
	default:
		return "it is nobody's turn, yet the eviction has not ended and not every responder has had one"
	}
}
