package eviction

import (
	"fmt"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var progressRules = []*validators.Rule{ruleActiveOnly}

var ruleActiveOnly = &validators.Rule{
	ID:      "eviction/active-responder-only",
	Summary: "An item of responders changes only while its responder is Active.",
	Why:     "It is the state after the write that counts. So a responder sets completionTime in one write, and becomes Completed in a later one.",
	Refuses: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.responders[1].message: Ready.", Field: "status.responders[1]"}},
	Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.responders[0].message: Promoting a replica."}},
}

// progress judges each responder's own item, in the light of its state.
func (c check) progress(status, old *lifecycle.EvictionStatus) {
	if mismatch := listsMismatch(status); mismatch != "" {
		c.Invalid(ruleMatchingLists, respondersPath, "%s", mismatch)
		if c.stopsAt(ruleMatchingLists) && listsMismatch(old) == "" {
			return
		}
	}
	if responderList.stops(c, status.Responders, old.Responders) {
		return
	}
	targets, oldResponders := byName(status.TargetResponders, targetResponderName), byName(old.Responders, responderName)
	unchanged := fields.Same(status.Responders, old.Responders)
	turn := whoIsActive(status)
	for i := range status.Responders {
		at, responder := c.at(ruleActiveOnly, respondersPath).Index(i), &status.Responders[i]
		state, was := orEmpty(targets[responder.Name]).State, oldResponders[responder.Name]
		if unchanged {
			was = responder
		} else if was != nil && state != active && !fields.Same(responder, was) {
			at.Invalid("must stay as it was, because %q is not Active after this write: %s", responder.Name, turn)
			if c.stopsAt(ruleActiveOnly) {
				continue
			}
		}
		c.times(at, state, responder, orEmpty(was))
	}
}

func whoIsActive(status *lifecycle.EvictionStatus) string {
	for _, target := range status.TargetResponders {
		if target.State == active {
			return fmt.Sprintf("it is the turn of %.320q", target.Name)
		}
	}
	return "it is nobody's turn"
}
