package eviction

import (
	"slices"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var heartbeatOverdueRule = &validators.Rule{
	ID:      "eviction/heartbeat-overdue",
	Summary: "The Active responder of a stored Eviction has reported in the last 20 minutes.",
	Why:     "Past the deadline the turn should have moved on. The drain is stuck: look at the responder, and at the controller that hands over.",
	Warning: true,
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: `status.responders[0].heartbeatTime: "2026-06-01T12:01:00Z"`, Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: podDeleted}},
}

var stalledRule = &validators.Rule{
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
		c.Invalid(stalledRule, targetRespondersPath, "every responder is Inactive and none can become Active; set Failed to True, or delete the Eviction")
	}
	targets := byName(status.TargetResponders, targetResponderName)
	for i, report := range status.Responders {
		if target := targets[report.Name]; target != nil && target.State == active && report.StartTime != nil {
			c.overdue(respondersPath.Index(i), &report)
		}
	}
}

// The messages give no age, so that they stay the same from one audit to the next.
func (c check) overdue(at *field.Path, report *lifecycle.ResponderStatus) {
	isOverdue := func(since time.Time) bool { return c.clock.now.After(since.Add(heartbeatDeadline)) }
	switch heard := lastHeartbeat(report); {
	case !isOverdue(heard):
	case report.CompletionTime == nil:
		c.Invalid(heartbeatOverdueRule, at.Child("heartbeatTime"),
			"the drain is stuck: %q is Active but silent since %s; a heartbeat is due every 20 minutes", report.Name, stamp(heard))
	case isOverdue(report.CompletionTime.Time):
		c.Invalid(heartbeatOverdueRule, at.Child("completionTime"),
			"the drain is stuck: %q completed at %s but is still Active; it should be Completed", report.Name, stamp(report.CompletionTime.Time))
	}
}
