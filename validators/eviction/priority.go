package eviction

import (
	"cmp"
	"math"
	"slices"
	"strings"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var priorityRules = []*validators.Rule{rulePriority, ruleReservedPriority}

var rulePriority = &validators.Rule{
	ID:      "eviction/priority",
	Summary: "Each responder has a priority from 0 to 100000, which never changes.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: "status.targetResponders[0].priority: 100001", Field: "status.targetResponders[0].priority"},
		{As: validators.AsStored, Change: "status.targetResponders[1].priority: null", Field: "status.targetResponders[1].priority"},
		{As: validators.AsStatusUpdate, Change: "status.targetResponders[0].priority: 9000", Field: "status.targetResponders[0].priority"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: "status.targetResponders[0].priority: 100000"}},
}

var ruleReservedPriority = &validators.Rule{
	ID:      "eviction/reserved-priority",
	Summary: "Kubernetes' own evictor has the priority 100, and every other responder at least 1000.",
	Why:     "The evictor removes the pod, so it must come after every responder that needs the pod alive.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: "status.targetResponders[0].priority: 999", Field: "status.targetResponders[0].priority"},
		{As: validators.AsStored, Change: "status.targetResponders[1].priority: 1000", Field: "status.targetResponders[1].priority"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: "status.targetResponders[0].priority: 1000"}},
}

const (
	evictorPriority    = 100
	lowestFreePriority = 1000
	highestPriority    = 100000
)

func (c check) priority(at fields.Field, priority *int32, old *lifecycle.TargetResponder) {
	if c.ratchets(old != nil && fields.Same(priority, old.Priority)) {
		return
	}
	if priority == nil {
		at.Required("must be set; responders outside Kubernetes take %d to %d", lowestFreePriority, highestPriority)
	}
	switch {
	case old != nil && old.Priority != nil && !fields.Same(priority, old.Priority):
		at.Invalid("cannot change; keep it at %d", *old.Priority)
	case priority != nil && (*priority < 0 || *priority > highestPriority):
		at.Invalid("is out of range; responders outside Kubernetes take %d to %d", lowestFreePriority, highestPriority)
	}
}

func (c check) reservedPriority(at fields.Field, responder lifecycle.TargetResponder, old *int32) {
	// The server lets a negative priority stay, but not a reserved one.
	if responder.Priority == nil || (*responder.Priority < 0 && c.ratchets(fields.Same(responder.Priority, old))) {
		return
	}
	isEvictor := responder.Name == lifecycle.EvictionResponderImperativeEviction
	switch priority := *responder.Priority; {
	case isEvictor && priority != evictorPriority:
		at.Invalid("must be %d for %s", evictorPriority, responder.Name)
	case !isEvictor && priority < lowestFreePriority:
		at.Invalid("must be at least %d; lower ones are kept for Kubernetes' own responders", lowestFreePriority)
	}
}

// queued is a responder with its index in status.targetResponders.
type queued struct {
	lifecycle.TargetResponder
	index int
	// labels are those of the name's domain, from the top down.
	labels []string
	key    string
}

// inTurnOrder sorts responders by falling priority, then by domain, then by key.
func inTurnOrder(responders []lifecycle.TargetResponder) []queued {
	queue := make([]queued, len(responders))
	for i, responder := range responders {
		domain, key, _ := strings.Cut(responder.Name, "/")
		queue[i] = queued{TargetResponder: responder, index: i, labels: strings.Split(domain, "."), key: key}
		slices.Reverse(queue[i].labels)
	}
	slices.SortStableFunc(queue, func(a, b queued) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), slices.Compare(a.labels, b.labels), cmp.Compare(a.key, b.key))
	})
	return queue
}

func (q queued) rank() int64 {
	if q.Priority == nil {
		return math.MinInt64
	}
	return int64(*q.Priority)
}
