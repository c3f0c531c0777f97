package eviction

import (
	"fmt"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
)

var activeOnlyRule = &validators.Rule{
	ID:      "eviction/active-responder-only",
	Summary: "An item of responders changes only while its responder is Active.",
	Why:     "It is the state after the write that counts. So a responder sets completionTime in one write, and becomes Completed in a later one.",
	Refuses: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.responders[1].message: Ready.", Field: "status.responders[1]"}},
	Accepts: []validators.Example{{As: validators.AsStatusUpdate, Change: "status.responders[0].message: Promoting a replica."}},
}

// progress judges what each responder reports, in the light of its state.
func (c check) progress(status, old *lifecycle.EvictionStatus) {
	targets, oldReports := byName(status.TargetResponders, targetResponderName), byName(old.Responders, responderName)
	for i, report := range status.Responders {
		at, target, oldReport := respondersPath.Index(i), targets[report.Name], oldReports[report.Name]
		switch {
		case target == nil:
			// targetResponders repeats a name in this one's place, and is refused for that.
		case oldReport == nil:
			c.times(at, target.State, &report, &lifecycle.ResponderStatus{})
		case target.State == active || same(&report, oldReport):
			c.times(at, target.State, &report, oldReport)
		default:
			c.Invalid(activeOnlyRule, at, "must stay as it was, because %q is not Active after this write: %s", report.Name, whoIsActive(status))
		}
	}
}

func whoIsActive(status *lifecycle.EvictionStatus) string {
	for _, responder := range status.TargetResponders {
		if responder.State == active {
			return fmt.Sprintf("it is the turn of %q", responder.Name)
		}
	}
	return "it is nobody's turn"
}
