package eviction

import (
	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

// podDeleted is a change for examples that ends the sample's eviction.
const podDeleted = `
	status.targetResponders[0].state: Canceled
	status.conditions:
	  - {type: TargetEvicted, status: "True", reason: PodDeleted, lastTransitionTime: "2026-06-01T12:06:00Z"}`

var conditionRules = []*validators.Rule{ruleObservedGeneration, ruleConditions, ruleTerminalCondition}

var ruleObservedGeneration = &validators.Rule{
	ID:      "eviction/observed-generation",
	Summary: "observedGeneration is at least 1, and once set it only grows.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: "status.observedGeneration: 0", Field: "status.observedGeneration"},
		{As: validators.AsStatusUpdate, Change: "status.observedGeneration: null", Field: "status.observedGeneration"},
		{As: validators.AsStatusUpdate, Before: "status.observedGeneration: 3", Change: "status.observedGeneration: 2", Field: "status.observedGeneration"},
	},
	Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.observedGeneration: 2"}},
}

var ruleConditions = &validators.Rule{
	ID:      "eviction/conditions",
	Summary: "There are at most 100 conditions, each with a type of its own, a status, a reason and a time.",
	Refuses: []validators.Example{{
		As:     validators.AsStatusUpdate,
		Change: `status.conditions: [{type: Failed, status: "False", lastTransitionTime: "2026-06-01T12:00:00Z"}]`,
		Field:  "status.conditions[0].reason",
	}},
	Accepts: []validators.Example{{
		As:     validators.AsStatusUpdate,
		Change: `status.conditions: [{type: Failed, status: "False", reason: AwaitingEviction, lastTransitionTime: "2026-06-01T12:00:00Z"}]`,
	}},
}

var ruleTerminalCondition = &validators.Rule{
	ID:      "eviction/terminal-condition",
	Summary: "Once an Eviction's TargetEvicted or Failed is True, it stays, keeps its reason and never becomes False.",
	Why:     "These conditions end the eviction. To try again takes a new Eviction. Those of an EvictionRequest may be reset.",
	Refuses: []validators.Example{
		{As: validators.AsStatusUpdate, Before: podDeleted, Change: `status.conditions[0].status: "False"`, Field: "status.conditions"},
		{As: validators.AsStatusUpdate, Before: podDeleted, Change: "status.conditions[0].reason: PodTerminal", Field: "status.conditions"},
		{As: validators.AsStatusUpdate, Before: podDeleted, Change: "status.conditions: null", Field: "status.conditions"},
	},
	Accepts: []validators.Example{
		{As: validators.AsStatusUpdate, Before: podDeleted, Change: "status.conditions[0].message: The pod is gone."},
	},
}

const maxConditions = 100

var (
	conditionsPath     = statusPath.Child("conditions")
	terminalConditions = []string{string(lifecycle.EvictionConditionFailed), string(lifecycle.EvictionConditionTargetEvicted)}
)

func (c check) observedGeneration(generation, old *int64) {
	at := c.at(ruleObservedGeneration, statusPath).Child("observedGeneration")
	switch {
	case c.ratchets(fields.Same(generation, old)):
	case !fields.AtLeast(at, generation, 1):
	case old != nil && (generation == nil || *generation < *old):
		at.Invalid("was %d, and must stay at that or more", *old)
	}
}

func (c check) conditions(conditions, old []metav1.Condition) {
	if !c.ratchets(fields.Same(conditions, old)) {
		fields.MaxItems(c.at(ruleConditions, conditionsPath), len(conditions), maxConditions)
	}
	types := fields.Seen{}
	for i, condition := range conditions {
		at := c.at(ruleConditions, conditionsPath).Index(i)
		if types.Repeats(condition.Type) {
			at.Duplicate("repeats an earlier item; each must be unique")
		}
		condition.Type, condition.Reason = withoutMiddle(condition.Type), withoutMiddle(condition.Reason)
		fields.Errors(at, validation.ValidateCondition(condition, at.Path()))
	}
}

// withoutMiddle keeps a text too long, but short enough to be matched within the deadline.
func withoutMiddle(text string) string {
	const end = 2048
	if len(text) <= 2*end {
		return text
	}
	return text[:end] + text[len(text)-end:]
}

// outcome returns the terminal condition that has ended the eviction, if any. One
// that is wrongly taken back is reported, and still counts.
func (c check) outcome(conditions, old []metav1.Condition) string {
	outcome := ending(conditions)
	for _, kind := range terminalConditions {
		is := meta.FindStatusCondition(conditions, kind)
		for _, was := range old {
			if was.Type != kind || was.Status != metav1.ConditionTrue {
				continue
			}
			// The server lets True become Unknown.
			if is == nil || is.Status == metav1.ConditionFalse || is.Reason != was.Reason {
				c.Invalid(ruleTerminalCondition, conditionsPath, "%s has ended the eviction; keep it True, with the reason %q", kind, was.Reason)
				outcome = kind
			}
		}
	}
	return outcome
}

// ending returns a terminal condition that is True, if there is one.
func ending(conditions []metav1.Condition) string {
	for _, kind := range terminalConditions {
		if meta.IsStatusConditionTrue(conditions, kind) {
			return kind
		}
	}
	return ""
}
