package ruledoc

import (
	"cmp"

	"github.com/fieldgate/fieldgate/validators"
)

// Examples has a rule's first example of each sort, or nil. It judges neither, so the
// refused one says only where its finding is.
func Examples(rule *validators.Rule) (refused, accepted *Example) {
	if len(rule.Refuses) > 0 {
		refused = show(rule.Refuses[0])
		refused.Finding = "a finding at " + cmp.Or(rule.Refuses[0].Field, "the object itself")
	}
	if len(rule.Accepts) > 0 {
		accepted = show(rule.Accepts[0])
	}
	return refused, accepted
}
