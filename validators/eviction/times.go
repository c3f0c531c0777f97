package eviction

import (
	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var requiredTimesRule = &validators.Rule{
	ID:      "eviction/required-times",
	Summary: "An Active responder has a startTime, a Completed one a completionTime, and a heartbeatTime is never removed.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: "status.responders[0]: {name: db.example.com/failover}", Field: "status.responders[0].startTime"},
		{As: validators.AsStatusUpdate, Change: podDeleted + "\nstatus.targetResponders[0].state: Completed", Field: "status.targetResponders[0].state"},
		{As: validators.AsStatusUpdate, Change: "status.responders[0].heartbeatTime: null", Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: "status.responders[0].heartbeatTime: null"}},
}

var immutableTimesRule = &validators.Rule{
	ID:      "eviction/immutable-times",
	Summary: "startTime and completionTime never change once set.",
	Refuses: []validators.Example{
		{As: validators.AsStatusUpdate, Change: `status.responders[0].startTime: "2026-06-01T12:01:00Z"`, Field: "status.responders[0].startTime"},
		{
			As:     validators.AsStatusUpdate,
			Before: `status.responders[0].completionTime: "2026-06-01T12:06:00Z"`,
			Change: "status.responders[0].completionTime: null",
			Field:  "status.responders[0].completionTime",
		},
	},
	Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: `status.responders[0].startTime: "2026-06-01T14:00:00+02:00" # the same instant`}},
}

var timeOrderRule = &validators.Rule{
	ID:      "eviction/time-order",
	Summary: "A responder's other times need a startTime and are not before it, and heartbeats never go back.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: `status.responders[0].completionTime: "2026-06-01T11:59:59Z"`, Field: "status.responders[0].completionTime"},
		{As: validators.AsStored, Change: `status.responders[1].heartbeatTime: "2026-06-01T12:05:00Z"`, Field: "status.responders[1].heartbeatTime"},
		{As: validators.AsStatusUpdate, Change: `status.responders[0].heartbeatTime: "2026-06-01T12:04:59Z"`, Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: `status.responders[0].completionTime: "2026-06-01T12:00:00Z"`}},
}

var presentTimeRule = &validators.Rule{
	ID:      "eviction/present-time",
	Summary: "A new startTime, heartbeatTime or completionTime is less than 30 s from the time of the write.",
	Why:     "Times that a write leaves alone, and those of a stored object, are not compared with the clock.",
	Refuses: []validators.Example{
		{As: validators.AsStatusUpdate, Change: `status.responders[0].heartbeatTime: "2099-01-01T00:00:00Z"`, Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: `status.responders[0].heartbeatTime: "2026-06-01T12:10:00Z"`}},
}

var expectedCompletionRule = &validators.Rule{
	ID:      "eviction/expected-completion",
	Summary: "A new expectedCompletionTime lies between 30 s before the write and 3650 days after it.",
	Refuses: []validators.Example{{
		As:     validators.AsStatusUpdate,
		Change: `status.responders[0].expectedCompletionTime: "2199-01-01T00:00:00Z"`,
		Field:  "status.responders[0].expectedCompletionTime",
	}},
	Accepts: []validators.Example{{
		As:     validators.AsStatusUpdate,
		Before: `status.responders[0].expectedCompletionTime: "2026-06-01T12:10:00Z"`,
		Change: "status.responders[0].message: This takes longer than expected.",
	}},
}

func (c check) times(at *field.Path, state state, report, old *lifecycle.ResponderStatus) {
	if old.StartTime == nil {
		c.start(at.Child("startTime"), state, report.StartTime)
	}
	c.heartbeat(at.Child("heartbeatTime"), report, old)
	c.estimate(at.Child("expectedCompletionTime"), report, old)
	c.completion(at.Child("completionTime"), report, old)
}

func (c check) start(at *field.Path, state state, start *metav1.Time) {
	if start != nil {
		c.present(at, start)
	} else if state == active {
		c.Required(requiredTimesRule, at, "must be set to the time at which the responder became Active")
	}
}

func (c check) heartbeat(at *field.Path, report, old *lifecycle.ResponderStatus) {
	switch heartbeat := report.HeartbeatTime; {
	case heartbeat.Equal(old.HeartbeatTime):
		c.keptTime(at, heartbeat, report, old)
	case heartbeat == nil:
		c.Required(requiredTimesRule, at, "cannot be removed; keep %s, or set the current time", stamp(old.HeartbeatTime.Time))
	case heartbeat.Before(old.HeartbeatTime):
		c.Invalid(timeOrderRule, at, "must be no earlier than the last heartbeat, %s", stamp(old.HeartbeatTime.Time))
	case c.followsStart(at, heartbeat, report.StartTime):
		c.present(at, heartbeat)
	}
}

func (c check) estimate(at *field.Path, report, old *lifecycle.ResponderStatus) {
	switch estimate := report.ExpectedCompletionTime; {
	case estimate.Equal(old.ExpectedCompletionTime):
		c.keptTime(at, estimate, report, old)
	case estimate == nil || !c.followsStart(at, estimate, report.StartTime):
	case c.clock.isPast(estimate.Time) || c.clock.isTooFarAhead(estimate.Time):
		c.Invalid(expectedCompletionRule, at, "must lie between now, %s, and 3650 days ahead, or be left out", stamp(c.clock.now))
	}
}

func (c check) completion(at *field.Path, report, old *lifecycle.ResponderStatus) {
	switch completion := report.CompletionTime; {
	case completion == nil:
	case completion.Equal(old.CompletionTime):
		c.followsStart(at, completion, report.StartTime)
	case old.CompletionTime == nil && c.followsStart(at, completion, report.StartTime):
		c.present(at, completion)
	}
}

// keptTime judges a time that the write leaves alone. If startTime has changed,
// the fault is there.
func (c check) keptTime(at *field.Path, kept *metav1.Time, report, old *lifecycle.ResponderStatus) {
	if kept != nil && report.StartTime.Equal(old.StartTime) && !c.spares(true) {
		c.followsStart(at, kept, report.StartTime)
	}
}

func (c check) followsStart(at *field.Path, t, start *metav1.Time) bool {
	switch {
	case start == nil:
		c.Invalid(timeOrderRule, at, "needs a startTime beside it")
	case t.Before(start):
		c.Invalid(timeOrderRule, at, "must be no earlier than startTime, %s", stamp(start.Time))
	default:
		return true
	}
	return false
}

func (c check) present(at *field.Path, t *metav1.Time) {
	if !c.clock.isPresent(t.Time) {
		c.Invalid(presentTimeRule, at, "must be less than %s from the time of the write, %s", skew, stamp(c.clock.now))
	}
}

func (c check) immutableTime(at *field.Path, t, old *metav1.Time) {
	if old != nil && !old.Equal(t) {
		c.Invalid(immutableTimesRule, at, "cannot change; keep it at %s", stamp(old.Time))
	}
}
