//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// evictionResponders are in the order of their turns at equal priority, which is
// not that of plain text.
var evictionResponders = []string{
	"example.com/a", "example.com/z", "a.example.com/z", "z.a.example.com/a", "b.example.com/a", "example-two.com/a",
	"drain.k8s.io/a", "a.example.org/a", "a.example.org/b", "b.org/a", lifecycle.EvictionResponderImperativeEviction,
}

// statusChange makes random changes to an Eviction's status. It only steers the
// walk: what is right is for the server to say.
type statusChange struct {
	rng    *rand.Rand
	status *lifecycle.EvictionStatus
	now    time.Time
}

func anyOf[T any](rng *rand.Rand, choices ...T) T {
	return choices[rng.IntN(len(choices))]
}

func inEvictionOrder(status *lifecycle.EvictionStatus) []*lifecycle.TargetResponder {
	var queue []*lifecycle.TargetResponder
	for i := range status.TargetResponders {
		queue = append(queue, &status.TargetResponders[i])
	}
	priority := func(r *lifecycle.TargetResponder) int32 { return *cmp.Or(r.Priority, new(int32)) }
	slices.SortStableFunc(queue, func(a, b *lifecycle.TargetResponder) int {
		return cmp.Or(cmp.Compare(priority(b), priority(a)), slices.Index(evictionResponders, a.Name)-slices.Index(evictionResponders, b.Name))
	})
	return queue
}

func hasEvictionEnded(status *lifecycle.EvictionStatus) bool {
	return meta.IsStatusConditionTrue(status.Conditions, "Failed") || meta.IsStatusConditionTrue(status.Conditions, "TargetEvicted")
}

func responderTimes(report *lifecycle.ResponderStatus) []**metav1.Time {
	return []**metav1.Time{&report.StartTime, &report.HeartbeatTime, &report.ExpectedCompletionTime, &report.CompletionTime}
}

func (c statusChange) in(offset time.Duration) *metav1.Time {
	return new(metav1.NewTime(c.now.Add(offset).Truncate(time.Second)))
}

// report returns a responder's item, or a stray one if it has none.
func (c statusChange) report(name string) *lifecycle.ResponderStatus {
	if i := slices.IndexFunc(c.status.Responders, func(r lifecycle.ResponderStatus) bool { return r.Name == name }); i >= 0 {
		return &c.status.Responders[i]
	}
	return &lifecycle.ResponderStatus{}
}

func (c statusChange) activate(responder *lifecycle.TargetResponder) {
	responder.State = lifecycle.ResponderStateActive
	report := c.report(responder.Name)
	report.StartTime = cmp.Or(report.StartTime, c.in(-anyOf(c.rng, 0, 20*time.Second)))
}

func (c statusChange) setCondition(status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&c.status.Conditions, metav1.Condition{
		Type: anyOf(c.rng, "Failed", "TargetEvicted"), Status: status, Reason: reason, LastTransitionTime: *c.in(0),
	})
}

// advance makes a write that a controller or responder might.
func (c statusChange) advance() {
	queue := inEvictionOrder(c.status)
	turn := slices.IndexFunc(queue, func(r *lifecycle.TargetResponder) bool { return r.State == lifecycle.ResponderStateActive })
	switch {
	case len(queue) == 0:
		c.open()
	case turn < 0:
		c.afterLastTurn(queue)
	default:
		c.duringTurn(queue[turn], queue[turn+1:])
	}
}

func (c statusChange) open() {
	c.status.ObservedGeneration = new(int64(1))
	c.status.Requesters = []lifecycle.Requester{{Name: "ops.example.com/drain", Intent: lifecycle.RequesterIntentEviction}}
	for _, i := range c.rng.Perm(len(evictionResponders))[:anyOf(c.rng, 1, 2, 3, 3, 4, 4, 6, 11)] {
		name, priority := evictionResponders[i], anyOf[int32](c.rng, 1000, 1000, 1000, 10000, 100000)
		if name == lifecycle.EvictionResponderImperativeEviction {
			priority = 100
		}
		c.status.TargetResponders = append(c.status.TargetResponders, lifecycle.TargetResponder{Name: name, Priority: &priority, State: lifecycle.ResponderStateInactive})
		c.status.Responders = append(c.status.Responders, lifecycle.ResponderStatus{Name: name})
	}
	if c.rng.IntN(15) == 0 {
		c.setCondition(metav1.ConditionTrue, "EvictionInvalid")
	} else {
		c.activate(inEvictionOrder(c.status)[0])
	}
}

func (c statusChange) duringTurn(holder *lifecycle.TargetResponder, waiting []*lifecycle.TargetResponder) {
	report := c.report(holder.Name)
	final := anyOf(c.rng, lifecycle.ResponderStateInterrupted, lifecycle.ResponderStateCanceled)
	if report.CompletionTime != nil {
		final = anyOf(c.rng, final, lifecycle.ResponderStateCompleted)
	}
	switch roll := c.rng.IntN(20); {
	case roll == 0:
		holder.State = final
		c.setCondition(metav1.ConditionTrue, "PodDeleted")
	case roll < 8 || (roll < 16 && report.CompletionTime != nil):
		holder.State = final
		if len(waiting) > 0 {
			c.activate(waiting[0])
		}
	case roll < 13:
		report.CompletionTime = c.in(0)
	case roll < 18:
		report.HeartbeatTime = c.in(0)
	default:
		report.ExpectedCompletionTime, report.Message = c.in(time.Hour), new("Moving.")
	}
}

func (c statusChange) afterLastTurn(queue []*lifecycle.TargetResponder) {
	if !hasEvictionEnded(c.status) || c.rng.IntN(3) > 0 {
		c.setCondition(metav1.ConditionTrue, "PodDeleted")
		return
	}
	// The one way back that the server allows.
	for i := range c.status.Conditions {
		c.status.Conditions[i].Status = metav1.ConditionUnknown
	}
	if queue[len(queue)-1].State == lifecycle.ResponderStateInactive {
		for _, responder := range queue {
			responder.State = lifecycle.ResponderStateInactive
		}
	}
}

// slip makes a change that may well be refused.
func (c statusChange) slip() {
	if len(c.status.TargetResponders) == 0 || len(c.status.Responders) == 0 {
		c.slipInList()
		return
	}
	anyOf(c.rng, c.slipInState, c.slipInState, c.slipInTime, c.slipInTime, c.slipInTime, c.slipInCondition, c.slipInList, c.slipInValue)()
}

func (c statusChange) anyTarget() *lifecycle.TargetResponder {
	return anyOf(c.rng, inEvictionOrder(c.status)...)
}

// anyReport prefers the Active responder's, which alone may change.
func (c statusChange) anyReport() *lifecycle.ResponderStatus {
	for _, responder := range c.status.TargetResponders {
		if responder.State == lifecycle.ResponderStateActive && c.rng.IntN(5) > 0 {
			return c.report(responder.Name)
		}
	}
	return &c.status.Responders[c.rng.IntN(len(c.status.Responders))]
}

func (c statusChange) slipInState() {
	if c.rng.IntN(5) == 0 {
		c.activate(c.anyTarget())
	} else {
		c.anyTarget().State = anyOf[lifecycle.ResponderStateType](c.rng, "Inactive", "Active", "Interrupted", "Canceled", "Completed", "Completed", "Paused", "")
	}
}

func (c statusChange) slipInTime() {
	const tenYears = 3650 * 24 * time.Hour
	report := c.anyReport()
	at := anyOf(c.rng, responderTimes(report)...)
	switch seconds := anyOf[time.Duration](c.rng, -3600, -31, -30, -29, -10, 0, 10, 29, 30, 31, 3600) * time.Second; {
	case c.rng.IntN(6) == 0:
		*at = nil
	case at == &report.ExpectedCompletionTime && c.rng.IntN(2) == 0:
		*at = c.in(tenYears + seconds/30)
	default:
		*at = c.in(seconds)
	}
}

func (c statusChange) slipInCondition() {
	conditions := &c.status.Conditions
	switch c.rng.IntN(8) {
	case 0:
		*conditions = nil
	case 1:
		*conditions = reshaped(c.rng, *conditions)
	case 2:
		for i := range anyOf(c.rng, 99, 100, 101) - len(*conditions) {
			*conditions = append(*conditions, metav1.Condition{Type: fmt.Sprint("Extra", i), Status: "True", Reason: "Extra", LastTransitionTime: *c.in(0)})
		}
	default:
		c.setCondition(anyOf[metav1.ConditionStatus](c.rng, "True", "True", "False", "False", "Unknown", "Maybe"), anyOf(c.rng, "PodDeleted", "PodDeleted", "PodTerminal", "no good", ""))
	}
}

func (c statusChange) slipInList() {
	status := c.status
	name := anyOf(c.rng, "example.net/late", "late", "", "Example.com/late")
	switch c.rng.IntN(7) {
	case 0:
		status.TargetResponders = reshaped(c.rng, status.TargetResponders)
	case 1:
		status.Responders = reshaped(c.rng, status.Responders)
	case 2:
		seed := c.rng.Uint64()
		status.TargetResponders = reshaped(rand.New(rand.NewPCG(seed, 0)), status.TargetResponders)
		status.Responders = reshaped(rand.New(rand.NewPCG(seed, 0)), status.Responders)
	case 3:
		status.TargetResponders = append(status.TargetResponders, lifecycle.TargetResponder{Name: name, Priority: new(int32(1000)), State: lifecycle.ResponderStateInactive})
		status.Responders = append(status.Responders, lifecycle.ResponderStatus{Name: name})
	case 4:
		status.Requesters = reshaped(c.rng, status.Requesters)
	case 5:
		status.Requesters = append(status.Requesters, lifecycle.Requester{Name: name, Intent: anyOf[lifecycle.RequesterIntent](c.rng, "Eviction", "Withdrawn", "Maybe", "")})
	default:
		for i := range anyOf(c.rng, 100, 101) - len(status.Requesters) {
			status.Requesters = append(status.Requesters, lifecycle.Requester{Name: fmt.Sprint("k8s.io/extra-", i), Intent: lifecycle.RequesterIntentWithdrawn})
		}
	}
}

// reshaped drops, repeats or moves items.
func reshaped[T any](rng *rand.Rand, items []T) []T {
	if len(items) == 0 {
		return nil
	}
	i, j := rng.IntN(len(items)), rng.IntN(len(items))
	switch rng.IntN(6) {
	case 0:
		return nil
	case 1:
		return slices.Delete(items, i, i+1)
	case 2:
		return append(items, items[i])
	case 3:
		items[j] = items[i]
	default:
		items[i], items[j] = items[j], items[i]
	}
	return items
}

func (c statusChange) slipInValue() {
	switch c.rng.IntN(7) {
	case 0:
		c.status.ObservedGeneration = anyOf(c.rng, nil, new(int64(0)), new(int64(1)), new(int64(2)), new(int64(3)))
	case 1:
		c.anyReport().Message = new(strings.Repeat(anyOf(c.rng, "a", "é"), anyOf(c.rng, 0, 4000, 4001)))
	case 2:
		*anyOf(c.rng, &c.anyTarget().Name, &c.anyReport().Name) = "example.net/renamed"
	case 3:
		c.anyTarget().Priority = nil
	default:
		c.anyTarget().Priority = new(anyOf[int32](c.rng, -1, 0, 100, 999, 1000, 5000, 100000, 100001))
	}
}
