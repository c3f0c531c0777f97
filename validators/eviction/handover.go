package eviction

import (
	"cmp"
	"slices"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var handOverRules = []*validators.Rule{ruleHandOver, ruleHeartbeatDeadline}

var ruleHandOver = &validators.Rule{
	ID:      "eviction/hand-over",
	Summary: "Responders are Active one at a time and in order, and each then stays Interrupted, Canceled or Completed.",
	Why: "The order is by falling priority, then by domain from the top label down, then by key. The write that ends " +
		"one turn starts the next, unless TargetEvicted or Failed is True: then no responder may be Active.",
	Refuses: []validators.Example{
		{As: validators.AsStatusUpdate, Change: "status.targetResponders[1].state: Active", Field: "status.targetResponders[1].state"},
		{As: validators.AsStatusUpdate, Change: "status.targetResponders[0].state: Inactive", Field: "status.targetResponders[0].state"},
		{As: validators.AsStatusUpdate, Before: podDeleted, Change: "status.targetResponders[0].state: Active", Field: "status.targetResponders[0].state"},
		{As: validators.AsStored, Field: "status.targetResponders[0].state", Change: `
			status.targetResponders[0].state: Inactive
			status.targetResponders[1].state: Active`},
	},
	Accepts: []validators.Example{
		{As: validators.AsStatusUpdate, Change: podDeleted},
		{As: validators.AsStored, Change: `
			status.targetResponders[0].state: Interrupted
			status.targetResponders[1].state: Active
			status.responders[1].startTime: "2026-06-01T12:25:00Z"`},
	},
}

var ruleHeartbeatDeadline = &validators.Rule{
	ID:      "eviction/heartbeat-deadline",
	Summary: "A responder keeps its turn until it completes, the eviction ends, or 20 minutes pass without a heartbeat.",
	Why:     "The 20 minutes count from startTime until there is a heartbeat. Clocks may differ by 30 s, so the turn can be taken after 19 min 30 s.",
	Refuses: []validators.Example{{
		As:     validators.AsStatusUpdate,
		Before: `status.responders[0].heartbeatTime: "2099-01-01T00:00:00Z" # not yet 20 minutes old`,
		Change: "status.targetResponders[0].state: Interrupted",
		Field:  "status.targetResponders[0].state",
	}},
	Accepts: []validators.Example{{
		As: validators.AsStatusUpdate,
		Before: `
			status.targetResponders[1]: null
			status.responders[1]: null`,
		Change: "status.targetResponders[0].state: Interrupted",
	}},
}

func (c check) handOver(status, old *lifecycle.EvictionStatus, outcome string) {
	before, after := old.TargetResponders, status.TargetResponders
	if !c.keepsTargets(after, before) {
		if c.stopsAt(ruleMatchingLists) {
			return
		}
		before = withOldStates(after, before)
	}
	if targetResponderList.stops(c, after, old.TargetResponders) {
		return
	}
	turns := newTurns(before, after, outcome)
	responders, oldResponders := byName(status.Responders, responderName), byName(old.Responders, responderName)
	oldTargets, hadEnded := byName(old.TargetResponders, targetResponderName), ending(old.Conditions) != ""
	atRest := fields.Same(after, old.TargetResponders)

	for place, target := range turns.after {
		at, responder := c.at(ruleHandOver, targetRespondersPath).Index(target.index), orEmpty(responders[target.Name])
		if responders[target.Name] == nil {
			at.Under(ruleMatchingLists).Invalid("%q needs an item in status.responders as well", target.Name)
			if c.stopsAt(ruleMatchingLists) {
				continue
			}
		}
		c.reservedPriority(at.Under(ruleReservedPriority).Child("priority"), target.TargetResponder, orEmpty(oldTargets[target.Name]).Priority)

		at = at.Child("state")
		if allowed := turns.allowed(place); !slices.Contains(allowed, target.State) {
			at.Invalid("%q must be %s: %s", target.Name, fields.List(allowed, "or"), turns.whose(place))
			if c.stopsAt(ruleHandOver) {
				continue
			}
		} else if later, found := turns.passedOver(place); found && atRest && !c.ratchets(atRest) {
			at.Invalid("%q must be %s: its turn comes before that of %.320q, which is %.20s", target.Name, fields.List(finalStates, "or"), later.Name, later.State)
		}
		if target.State == completed && responder.CompletionTime == nil {
			at.Under(ruleRequiredTimes).Invalid("%q can be Completed only once it has set its completionTime; without one, use Interrupted or Canceled", target.Name)
		}

		// A deadline that had passed for an earlier write is not put to the clock again.
		settled := turns.keeps(place) && !hadEnded && fields.Same(responder, oldResponders[target.Name])
		if target.State != active && outcome == "" && !settled {
			c.deadline(at.Under(ruleHeartbeatDeadline), responder)
		}
	}
}

// withOldStates is how other responders than the old ones would have stood before the write.
func withOldStates(targets, old []lifecycle.TargetResponder) []lifecycle.TargetResponder {
	before, oldTargets := slices.Clone(targets), byName(old, targetResponderName)
	for i, target := range before {
		before[i].State = cmp.Or(orEmpty(oldTargets[target.Name]).State, inactive)
	}
	return before
}

// deadline refuses to take the turn from a responder that is still at work.
func (c check) deadline(at fields.Field, responder *lifecycle.ResponderStatus) {
	if responder.StartTime == nil || responder.CompletionTime != nil {
		return
	}
	if from := lastHeartbeat(responder).Add(heartbeatDeadline - skew); !c.clock.hasReached(from) {
		at.Forbidden("%q has started, so it must be Active until it sets completionTime, the eviction ends, or it is silent until %s",
			responder.Name, stamp(from))
	}
}

// lastHeartbeat needs a responder that has started.
func lastHeartbeat(responder *lifecycle.ResponderStatus) time.Time {
	return cmp.Or(responder.HeartbeatTime, responder.StartTime).Time
}
