package eviction

import (
	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var timeRules = []*validators.Rule{ruleRequiredTimes, ruleImmutableTimes, ruleTimeOrder, rulePresentTime, ruleExpectedCompletion}

var ruleRequiredTimes = &validators.Rule{
	ID:      "eviction/required-times",
	Summary: "An Active responder has a startTime, a Completed one a completionTime, and a heartbeatTime is never removed.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: "status.responders[0]: {name: db.example.com/failover}", Field: "status.responders[0].startTime"},
		{As: validators.AsStatusUpdate, Change: podDeleted + "\nstatus.targetResponders[0].state: Completed", Field: "status.targetResponders[0].state"},
		{As: validators.AsStatusUpdate, Change: "status.responders[0].heartbeatTime: null", Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: "status.responders[0].heartbeatTime: null"}},
}

var ruleImmutableTimes = &validators.Rule{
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

var ruleTimeOrder = &validators.Rule{
	ID:      "eviction/time-order",
	Summary: "A responder's other times need a startTime and are not before it, and heartbeats never go back.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: `status.responders[0].completionTime: "2026-06-01T11:59:59Z"`, Field: "status.responders[0].completionTime"},
		{As: validators.AsStored, Change: `status.responders[1].heartbeatTime: "2026-06-01T12:05:00Z"`, Field: "status.responders[1].heartbeatTime"},
		{As: validators.AsStatusUpdate, Change: `status.responders[0].heartbeatTime: "2026-06-01T12:04:59Z"`, Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: `status.responders[0].completionTime: "2026-06-01T12:00:00Z"`}},
}

var rulePresentTime = &validators.Rule{
	ID:      "eviction/present-time",
	Summary: "A new startTime, heartbeatTime or completionTime is less than 30 s from the time of the write.",
	Why:     "Times that a write leaves alone, and those of a stored object, are not compared with the clock.",
	Refuses: []validators.Example{
		{As: validators.AsStatusUpdate, Change: `status.responders[0].heartbeatTime: "2099-01-01T00:00:00Z"`, Field: "status.responders[0].heartbeatTime"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: `status.responders[0].heartbeatTime: "2026-06-01T12:10:00Z"`}},
}

var ruleExpectedCompletion = &validators.Rule{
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

func (c check) times(at fields.Field, state state, responder, old *lifecycle.ResponderStatus) {
	start := responder.StartTime
	// To the server, a startTime that has moved is the only fault of the times that stay.
	ignoresMove := old.StartTime != nil && c.stopsAt(ruleImmutableTimes)
	judgesKept := !c.ratchets(old.StartTime == nil || ignoresMove || start.Equal(old.StartTime))

	if start == nil && state == active && !ignoresMove {
		at.Under(ruleRequiredTimes).Child("startTime").Required("must be set to the time at which the responder became Active")
	}
	c.present(at.Child("startTime"), start, old.StartTime)
	if judgesKept || !responder.HeartbeatTime.Equal(old.HeartbeatTime) {
		c.heartbeat(at.Child("heartbeatTime"), responder.HeartbeatTime, old.HeartbeatTime, start)
	}
	if judgesKept || !responder.ExpectedCompletionTime.Equal(old.ExpectedCompletionTime) {
		c.estimate(at.Child("expectedCompletionTime"), responder.ExpectedCompletionTime, old.ExpectedCompletionTime, start)
	}
	followsStart(at.Child("completionTime"), responder.CompletionTime, start)
	c.present(at.Child("completionTime"), responder.CompletionTime, old.CompletionTime)
}

func (c check) heartbeat(at fields.Field, heartbeat, old, start *metav1.Time) {
	switch {
	case heartbeat == nil && old != nil:
		at.Under(ruleRequiredTimes).Required("cannot be removed; keep %s, or set the current time", stamp(old.Time))
	case heartbeat.Before(old):
		at.Under(ruleTimeOrder).Invalid("must be no earlier than the last heartbeat, %s", stamp(old.Time))
	default:
		followsStart(at, heartbeat, start)
	}
	c.present(at, heartbeat, old)
}

func (c check) estimate(at fields.Field, estimate, old, start *metav1.Time) {
	followsStart(at, estimate, start)
	if estimate != nil && !estimate.Equal(old) && (c.clock.isPast(estimate.Time) || c.clock.isTooFarAhead(estimate.Time)) {
		at.Under(ruleExpectedCompletion).Invalid("must lie between now, %s, and 3650 days ahead, or be left out", stamp(c.clock.now))
	}
}

func followsStart(at fields.Field, t, start *metav1.Time) {
	switch at := at.Under(ruleTimeOrder); {
	case t == nil:
	case start == nil:
		at.Invalid("needs a startTime beside it")
	case t.Before(start):
		at.Invalid("must be no earlier than startTime, %s", stamp(start.Time))
	}
}

// present wants a time that the write sets to be that of the write.
func (c check) present(at fields.Field, t, old *metav1.Time) {
	if t != nil && !t.Equal(old) && !c.clock.isPresent(t.Time) {
		at.Under(rulePresentTime).Invalid("must be less than %s from the time of the write, %s", skew, stamp(c.clock.now))
	}
}

func immutableTime(at fields.Field, t, old *metav1.Time) {
	if old != nil && !old.Equal(t) {
		at.Under(ruleImmutableTimes).Invalid("cannot change; keep it at %s", stamp(old.Time))
	}
}
