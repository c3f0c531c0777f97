//go:build e2e

package e2e

import (
	"context"
	"testing"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
)

// evictionDrain is an Eviction whose status a test writes, as its controller and responders would.
type evictionDrain struct {
	t      *testing.T
	stored *cluster.Object
}

func secondsFromNow(seconds time.Duration) *metav1.Time {
	return new(metav1.NewTime(time.Now().Add(seconds * time.Second)))
}

// startDrain makes an Eviction whose first of three responders is Active.
func startDrain(t *testing.T, namespace string) *evictionDrain {
	d := &evictionDrain{t: t, stored: admitted(t, create(t, namespace, evictionObject(t, newEviction(namespace, "basket-0"))))}
	t.Cleanup(func() { must(t, shared.Delete(context.Background(), d.stored).Err) })
	d.write(func(s *lifecycle.EvictionStatus) {
		s.ObservedGeneration = new(int64(1))
		s.Requesters = []lifecycle.Requester{{Name: "ops.example.com/drain", Intent: lifecycle.RequesterIntentEviction}}
		s.TargetResponders = []lifecycle.TargetResponder{
			{Name: "db.example.com/failover", Priority: new(int32(10000)), State: lifecycle.ResponderStateActive},
			{Name: "cache.example.com/warm", Priority: new(int32(1000)), State: lifecycle.ResponderStateInactive},
			{Name: lifecycle.EvictionResponderImperativeEviction, Priority: new(int32(100)), State: lifecycle.ResponderStateInactive},
		}
		for _, responder := range s.TargetResponders {
			s.Responders = append(s.Responders, lifecycle.ResponderStatus{Name: responder.Name})
		}
		s.Responders[0].StartTime = secondsFromNow(0)
	})
	return d
}

func (d *evictionDrain) try(change func(*lifecycle.EvictionStatus)) cluster.Outcome {
	typed := typedEviction(d.t, d.stored)
	change(&typed.Status)
	return shared.Update(d.t.Context(), evictionObject(d.t, typed), "status")
}

func (d *evictionDrain) write(change func(*lifecycle.EvictionStatus)) {
	d.t.Helper()
	d.stored = admitted(d.t, d.try(change))
}

func (d *evictionDrain) handOver(from int, state lifecycle.ResponderStateType) {
	d.t.Helper()
	d.write(func(s *lifecycle.EvictionStatus) {
		s.TargetResponders[from].State, s.TargetResponders[from+1].State = state, lifecycle.ResponderStateActive
		s.Responders[from+1].StartTime = secondsFromNow(0)
	})
}

func TestEvictionHandOverPassesAndAStuckOneIsAudited(t *testing.T) {
	denying := namespace(t, "deny")
	request := admitted(t, create(t, denying, evictionObject(t, newEvictionRequest(denying, "move-basket"))))
	admitted(t, shared.Patch(t.Context(), request, "status: {observedGeneration: 1}", "status"))

	d := startDrain(t, denying)
	d.write(func(s *lifecycle.EvictionStatus) {
		s.Responders[0].HeartbeatTime, s.Responders[0].ExpectedCompletionTime = secondsFromNow(0), secondsFromNow(600)
	})
	d.write(func(s *lifecycle.EvictionStatus) { s.Responders[0].CompletionTime = secondsFromNow(0) })
	d.handOver(0, lifecycle.ResponderStateCompleted)
	auditedClean(t, "eviction", request, d.stored)

	d.stored = plantAged(t, shared, d.stored, 21*time.Minute)
	audited(t, "eviction", d.stored, "eviction/heartbeat-overdue: status.responders[1].heartbeatTime: ", "cache.example.com/warm")

	d.handOver(1, lifecycle.ResponderStateInterrupted)
	d.write(func(s *lifecycle.EvictionStatus) { s.Responders[2].CompletionTime = secondsFromNow(0) })
	d.write(func(s *lifecycle.EvictionStatus) {
		s.TargetResponders[2].State = lifecycle.ResponderStateCompleted
		s.Conditions = []metav1.Condition{{Type: "TargetEvicted", Status: metav1.ConditionTrue, Reason: "PodDeleted", LastTransitionTime: *secondsFromNow(0)}}
	})
	admitted(t, shared.Patch(t.Context(), request, "spec: {intent: Withdrawn}"))
	auditedClean(t, "eviction", request, d.stored)
}

func TestEvictionFaultsThatTheServerLetsStay(t *testing.T) {
	d := startDrain(t, namespace(t, "deny"))
	typed := typedEviction(t, d.stored)
	typed.Status.Requesters[0].Intent = "Maybe"
	d.stored = plantAged(t, shared, evictionObject(t, typed), 0)
	const finding = "eviction/intent: status.requesters[0].intent: "
	audited(t, "eviction", d.stored, finding)

	report := func(message string) func(*lifecycle.EvictionStatus) {
		return func(s *lifecycle.EvictionStatus) { s.Responders[0].Message = &message }
	}
	d.write(report("An old fault stops no responder."))
	withParameters(t, "eviction", "allowPreexisting: false")
	denied(t, d.try(report("Unless the constraint says so.")), `"status.fieldgate.dev"`, finding)
}

// The webhook sees a time cut to whole seconds, and later than the server did.
func TestEvictionTimeAtTheEdgeOfTheSkewIsAdmitted(t *testing.T) {
	d := startDrain(t, namespace(t, "deny"))
	encoded, err := plantAged(t, shared, d.stored, time.Minute).MarshalJSON()
	must(t, err)
	// The server allows this for 0.9 s, so a slow request is made again. In whole
	// seconds, the heartbeat is 30 s old from the start.
	heartbeatAtTheEdge := func() (outcome cluster.Outcome) {
		eventually(t, func() error {
			second := time.Now().Truncate(time.Second).Add(time.Second)
			at := second.Add(-29100 * time.Millisecond).Format(time.RFC3339Nano)
			object := &cluster.Object{}
			must(t, object.UnmarshalJSON(ruletest.JSON(t, string(encoded), "status.responders[0].heartbeatTime: '"+at+"'")))
			time.Sleep(time.Until(second))
			if outcome = shared.Update(t.Context(), object, "status"); apierrors.IsInvalid(outcome.Err) {
				return outcome.Err
			}
			return nil
		})
		return outcome
	}
	t.Run("without tolerance", func(t *testing.T) {
		withParameters(t, "eviction", "clockToleranceSeconds: 0")
		denied(t, heartbeatAtTheEdge(), "eviction/present-time: status.responders[0].heartbeatTime: ")
	})
	admitted(t, heartbeatAtTheEdge())
}
