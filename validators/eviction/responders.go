package eviction

import (
	"fmt"
	"unicode/utf8"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var responderRules = []*validators.Rule{ruleResponders, ruleMatchingLists}

var ruleResponders = &validators.Rule{
	ID:      "eviction/responders",
	Summary: "There are at most 11 responders, each with a DOMAIN/KEY name of its own and a message of at most 4000 characters.",
	Why:     "A pod may name 10 responders, and Kubernetes adds its own evictor.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Field: "status.targetResponders[0].name", Change: `
			status.targetResponders[0].name: failover
			status.responders[0].name: failover`},
		{As: validators.AsStored, Change: "status.responders[1].name: db.example.com/failover", Field: "status.responders[1]"},
	},
	Accepts: []validators.Example{{As: validators.AsStored, Change: `
		status.targetResponders[0].name: example.org/Fail_over.v2
		status.responders[0].name: example.org/Fail_over.v2`}},
}

var ruleMatchingLists = &validators.Rule{
	ID:      "eviction/matching-lists",
	Summary: "targetResponders and responders hold the same names, and those never change once set.",
	Why:     "The order of either list is free: priorities and names decide whose turn it is.",
	Refuses: []validators.Example{
		{As: validators.AsStored, Change: "status.responders[1]: null", Field: "status.responders"},
		{As: validators.AsStatusUpdate, Field: "status.targetResponders", Change: `
			status.targetResponders[2]: {name: example.com/late, priority: 1000, state: Inactive}
			status.responders[2]: {name: example.com/late}`},
	},
	Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: `
		status.targetResponders[2]: {name: db.example.com/failover, priority: 10000, state: Active}
		status.targetResponders[0]: null`}},
}

const (
	maxResponders    = 11
	maxMessageLength = 4000
)

var (
	targetRespondersPath = statusPath.Child("targetResponders")
	respondersPath       = statusPath.Child("responders")

	targetResponderList = namedList[lifecycle.TargetResponder]{rule: ruleResponders, at: targetRespondersPath, limit: maxResponders, name: targetResponderName}
	responderList       = namedList[lifecycle.ResponderStatus]{rule: ruleResponders, at: respondersPath, limit: maxResponders, name: responderName}
)

func targetResponderName(r lifecycle.TargetResponder) string { return r.Name }

func responderName(r lifecycle.ResponderStatus) string { return r.Name }

// targetResponders judges each item by itself.
func (c check) targetResponders(targets, old []lifecycle.TargetResponder) {
	targetResponderList.each(c, targets, old, func(at fields.Field, target lifecycle.TargetResponder, old *lifecycle.TargetResponder) {
		c.priority(at.Under(rulePriority).Child("priority"), target.Priority, old)
		if !c.ratchets(old != nil && old.State == target.State) {
			requiredChoice(at.Under(ruleHandOver).Child("state"), target.State, allStates)
		}
	})
}

// responders judges each item by itself.
func (c check) responders(responders, old []lifecycle.ResponderStatus) {
	responderList.each(c, responders, old, func(at fields.Field, responder lifecycle.ResponderStatus, old *lifecycle.ResponderStatus) {
		old = orEmpty(old)
		immutableTime(at.Child("startTime"), responder.StartTime, old.StartTime)
		immutableTime(at.Child("completionTime"), responder.CompletionTime, old.CompletionTime)
		if length := utf8.RuneCountInString(*orEmpty(responder.Message)); length > maxMessageLength && !c.ratchets(fields.Same(responder.Message, old.Message)) {
			at.Child("message").Report(field.ErrorTypeTooLong, "has %d characters; at most %d are allowed", length, maxMessageLength)
		}
	})
}

// listsMismatch says how status.responders fails to match status.targetResponders, if it does.
func listsMismatch(status *lifecycle.EvictionStatus) string {
	if name, found := firstAbsent(status.TargetResponders, byName(status.Responders, responderName)); found {
		return fmt.Sprintf("needs an item named %q, as status.targetResponders has", name)
	}
	if have, want := len(status.Responders), len(status.TargetResponders); have != want {
		return fmt.Sprintf("must have one item for each in status.targetResponders: %d, not %d", want, have)
	}
	return ""
}

func (c check) keepsTargets(targets, old []lifecycle.TargetResponder) bool {
	at := c.at(ruleMatchingLists, targetRespondersPath)
	switch name, dropped := firstAbsent(old, byName(targets, targetResponderName)); {
	case dropped:
		at.Invalid("must still hold %q: the responders are fixed once set", name)
	case len(old) > 0 && len(targets) != len(old):
		at.Invalid("must still have %d items, not %d: the responders are fixed once set", len(old), len(targets))
	default:
		return true
	}
	return false
}

func firstAbsent[T any](targets []lifecycle.TargetResponder, from map[string]*T) (name string, found bool) {
	for _, target := range targets {
		if from[target.Name] == nil {
			return target.Name, true
		}
	}
	return "", false
}
