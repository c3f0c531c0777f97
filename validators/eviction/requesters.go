package eviction

import (
	"strings"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var requesterRules = []*validators.Rule{ruleRequester, ruleReservedDomain, ruleIntent}

var ruleRequester = &validators.Rule{
	ID:      "eviction/requester",
	Summary: "A requester is named DOMAIN/KEY, and an Eviction lists at most 100 of them, each once.",
	Refuses: []validators.Example{
		{Base: sampleRequest, Change: "spec.requester: drain", Field: "spec.requester"},
		{Base: sampleRequest, Change: "spec.requester: null", Field: "spec.requester"},
		{As: validators.AsStatusUpdate, Change: "status.requesters[1]: {name: ops.example.com/drain, intent: Withdrawn}", Field: "status.requesters[1]"},
	},
	Accepts: []validators.Example{
		{As: validators.AsStatusUpdate, Change: "status.requesters[1]: {name: ops.example.com/upgrade, intent: Eviction}"},
	},
}

var ruleReservedDomain = &validators.Rule{
	ID:      "eviction/reserved-domain",
	Summary: "An EvictionRequest's requester is outside k8s.io and kubernetes.io.",
	Refuses: []validators.Example{
		{Base: sampleRequest, Change: "spec.requester: drain.k8s.io/agent", Field: "spec.requester"},
		{Base: sampleRequest, Change: "spec.requester: kubernetes.io/drain", Field: "spec.requester"},
	},
	Accepts: []validators.Example{{Base: sampleRequest, Change: "spec.requester: cluster.x-k8s.io/drain"}},
}

var ruleIntent = &validators.Rule{
	ID:      "eviction/intent",
	Summary: "A requester's intent is Eviction or Withdrawn.",
	Refuses: []validators.Example{
		{Base: sampleRequest, Change: "spec.intent: Evict", Field: "spec.intent"},
		{As: validators.AsStatusUpdate, Change: "status.requesters[0].intent: null", Field: "status.requesters[0].intent"},
	},
	Accepts: []validators.Example{{Base: sampleRequest, Change: "spec.intent: Withdrawn"}},
}

var (
	reservedDomains = []string{"k8s.io", "kubernetes.io"}
	intents         = []lifecycle.RequesterIntent{lifecycle.RequesterIntentEviction, lifecycle.RequesterIntentWithdrawn}

	requesterList = namedList[lifecycle.Requester]{
		rule: ruleRequester, at: statusPath.Child("requesters"), limit: 100,
		name: func(r lifecycle.Requester) string { return r.Name },
	}
)

func (c check) requester(name, old string) {
	at := c.at(ruleRequester, specPath).Child("requester")
	if c.ratchets(name == old) {
		return
	}
	if c.Operation == validators.Update && name != old {
		at.Under(ruleImmutableSpec).Invalid("cannot change from %q; create another EvictionRequest for another requester", old)
	}
	participantName(at, name)

	domain, _, _ := strings.Cut(name, "/")
	for _, reserved := range reservedDomains {
		if strings.HasSuffix("."+domain, "."+reserved) {
			at.Under(ruleReservedDomain).Invalid("%s and its subdomains belong to Kubernetes; use a domain of your own", reserved)
		}
	}
}

func (c check) requesters(requesters, old []lifecycle.Requester) {
	requesterList.each(c, requesters, old, func(at fields.Field, requester lifecycle.Requester, old *lifecycle.Requester) {
		if !c.ratchets(old != nil && old.Intent == requester.Intent) {
			requiredChoice(at.Under(ruleIntent).Child("intent"), requester.Intent, intents)
		}
	})
}
