package eviction

import (
	"slices"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var stuckRules = []*validators.Rule{ruleHeartbeatOverdue, ruleStalled}

var ruleHeartbeatOverdue = &validators.Rule{
	ID:      "eviction/heartbeat-overdue",
	Summary: "The Active responder of a stored Eviction has reported in the last 20 minutes.",
	Why:     "Past the deadline the turn should have moved on. The drain is stuck: look at the responder, and at the controller that hands over.",
	Warning: true,
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: `status.responders[0].heartbeatTime: "2026-06-01T12:01:00Z"`, Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: podDeleted}},
}

var ruleStalled = &validators.Rule{
	ID:      "eviction/stalled",
	Summary: "A stored Eviction that has not ended has a responder that is or was Active.",
	Why: "The server lets a terminal condition go from True to Unknown while every responder is set Inactive. " +
		"From there it lets none become Active, so the pod is never evicted.",
	Warning: true,
	Refuses: []validators.Example{{As: validators.AsStored, Change: "status.targetResponders[0].state: Inactive", Field: "status.targetResponders"}},
	Accepts: []validators.Example{{As: validators.AsStored, Change: podDeleted + "\nstatus.targetResponders[0].state: Inactive"}},
}

// stuckDrain warns of a stored Eviction that has not ended and is not moving.
func (c check) stuckDrain(status *lifecycle.EvictionStatus) {
	hasBeenActive := func(r lifecycle.TargetResponder) bool { return r.State != inactive }
	if len(status.TargetResponders) > 0 && !slices.ContainsFunc(status.TargetResponders, hasBeenActive) {
		c.Invalid(ruleStalled, targetRespondersPath, "every responder is Inactive and none can become Active; set Failed to True, or delete the Eviction")
	}
	targets := byName(status.TargetResponders, targetResponderName)
	for i, responder := range status.Responders {
		if target := targets[responder.Name]; target != nil && target.State == active && responder.StartTime != nil {
			c.overdue(c.at(ruleHeartbeatOverdue, respondersPath).Index(i), &responder)
		}
	}
}

// The messages give no age, so that they stay the same from one audit to the next.
func (c check) overdue(at fields.Field, responder *lifecycle.ResponderStatus) {
	isOverdue := func(since time.Time) bool { return c.clock.now.After(since.Add(heartbeatDeadline)) }
	switch heard := lastHeartbeat(responder); {
	case !isOverdue(heard):
	case responder.CompletionTime == nil:
		at.Child("heartbeatTime").Invalid("the drain is stuck: %q is Active but silent since %s; a heartbeat is due every 20 minutes", responder.Name, stamp(heard))
	case isOverdue(responder.CompletionTime.Time):
		at.Child("completionTime").Invalid("the drain is stuck: %q completed at %s but is still Active; it should be Completed", responder.Name, stamp(responder.CompletionTime.Time))
	}
}
