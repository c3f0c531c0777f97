package eviction

import (
	"slices"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var handOverRule = &validators.Rule{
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

var heartbeatDeadlineRule = &validators.Rule{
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
	turns := newTurns(old.TargetResponders, status.TargetResponders, outcome)
	reports, oldReports := byName(status.Responders, responderName), byName(old.Responders, responderName)
	atRest := same(status.TargetResponders, old.TargetResponders)

	for place, responder := range turns.after {
		at, report := targetRespondersPath.Index(responder.index), reports[responder.Name]
		if report == nil {
			c.Invalid(matchingListsRule, at, "%q needs an item in status.responders as well", responder.Name)
			continue
		}
		c.reservedPriority(at.Child("priority"), responder.TargetResponder)

		at = at.Child("state")
		if allowed := turns.allowed(place); !slices.Contains(allowed, responder.State) {
			c.Invalid(handOverRule, at, "%q must be %s: %s", responder.Name, oneOf(allowed), turns.whose(place))
			continue
		}
		if later, found := turns.passedOver(place); found && atRest && !c.spares(atRest) {
			c.Invalid(handOverRule, at, "%q must be %s: its turn comes before that of %q, which is %s", responder.Name, oneOf(finalStates), later.Name, later.State)
		}
		if responder.State == completed && report.CompletionTime == nil {
			c.Invalid(requiredTimesRule, at, "%q can be Completed only once it has set its completionTime; without one, use Interrupted or Canceled", responder.Name)
		}

		// A deadline that had passed for an earlier write is not put to the clock again.
		settled := turns.keeps(place) && same(report, oldReports[responder.Name]) && ending(old.Conditions) == ""
		if responder.State != active && outcome == "" && !settled {
			c.deadline(at, report)
		}
	}
}

// deadline refuses to take the turn from a responder that is still at work.
func (c check) deadline(at *field.Path, report *lifecycle.ResponderStatus) {
	if report.StartTime == nil || report.CompletionTime != nil {
		return
	}
	if from := lastHeartbeat(report).Add(heartbeatDeadline - skew); !c.clock.hasReached(from) {
		c.Forbidden(heartbeatDeadlineRule, at, "%q has started, so it must be Active until it sets completionTime, the eviction ends, or it is silent until %s",
			report.Name, stamp(from))
	}
}

// lastHeartbeat needs a responder that has started.
func lastHeartbeat(report *lifecycle.ResponderStatus) time.Time {
	if report.HeartbeatTime != nil {
		return report.HeartbeatTime.Time
	}
	return report.StartTime.Time
}
