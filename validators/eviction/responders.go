package eviction

import (
	"unicode/utf8"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var respondersRule = &validators.Rule{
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

var matchingListsRule = &validators.Rule{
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

	targetResponderList = namedList[lifecycle.TargetResponder]{rule: respondersRule, at: targetRespondersPath, limit: maxResponders, name: targetResponderName}
	responderList       = namedList[lifecycle.ResponderStatus]{rule: respondersRule, at: respondersPath, limit: maxResponders, name: responderName}
)

func targetResponderName(r lifecycle.TargetResponder) string { return r.Name }

func responderName(r lifecycle.ResponderStatus) string { return r.Name }

// targetResponders judges each item by itself.
func (c check) targetResponders(responders, old []lifecycle.TargetResponder) {
	targetResponderList.each(c, responders, old, func(at *field.Path, responder lifecycle.TargetResponder, old *lifecycle.TargetResponder) {
		c.priority(at.Child("priority"), responder.Priority, old)
		if !c.spares(old != nil && old.State == responder.State) {
			enum(c, handOverRule, at.Child("state"), responder.State, allStates)
		}
	})
}

// responders judges each item by itself.
func (c check) responders(responders, old []lifecycle.ResponderStatus) {
	responderList.each(c, responders, old, func(at *field.Path, responder lifecycle.ResponderStatus, old *lifecycle.ResponderStatus) {
		if old == nil {
			old = &lifecycle.ResponderStatus{}
		}
		c.immutableTime(at.Child("startTime"), responder.StartTime, old.StartTime)
		c.immutableTime(at.Child("completionTime"), responder.CompletionTime, old.CompletionTime)
		c.message(at.Child("message"), responder.Message, old.Message)
	})
}

func (c check) message(at *field.Path, message, old *string) {
	if message == nil || c.spares(same(message, old)) {
		return
	}
	if length := utf8.RuneCountInString(*message); length > maxMessageLength {
		c.Report(respondersRule, field.ErrorTypeTooLong, at, "has %d characters; at most %d are allowed", length, maxMessageLength)
	}
}

// isWellFormed says whether a list is fit for the rules that look responders up by
// name. If not, its fault is reported already and theirs would only mislead.
func isWellFormed[T any](responders []T, name func(T) string) bool {
	return len(responders) <= maxResponders && len(byName(responders, name)) == len(responders)
}

func (c check) keepsResponders(responders, old []lifecycle.TargetResponder) bool {
	if len(old) == 0 {
		return true
	}
	if name, found := firstAbsent(old, byName(responders, targetResponderName)); found {
		c.Invalid(matchingListsRule, targetRespondersPath, "must still hold %q: the responders are fixed once set", name)
		return false
	}
	if len(responders) != len(old) {
		c.Invalid(matchingListsRule, targetRespondersPath, "must still have %d items, not %d: the responders are fixed once set", len(old), len(responders))
		return false
	}
	return true
}

func (c check) listsMatch(status *lifecycle.EvictionStatus) bool {
	if name, found := firstAbsent(status.TargetResponders, byName(status.Responders, responderName)); found {
		c.Invalid(matchingListsRule, respondersPath, "needs an item named %q, as status.targetResponders has", name)
		return false
	}
	if have, want := len(status.Responders), len(status.TargetResponders); have != want {
		c.Invalid(matchingListsRule, respondersPath, "must have one item for each in status.targetResponders: %d, not %d", want, have)
		return false
	}
	return true
}

func firstAbsent[T any](responders []lifecycle.TargetResponder, from map[string]*T) (name string, found bool) {
	for _, responder := range responders {
		if from[responder.Name] == nil {
			return responder.Name, true
		}
	}
	return "", false
}
