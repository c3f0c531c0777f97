package eviction

import (
	"regexp"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var targetRules = []*validators.Rule{ruleTarget, ruleImmutableSpec}

var ruleTarget = &validators.Rule{
	ID:      "eviction/target",
	Summary: "The target is one pod, given by name and UID.",
	Refuses: []validators.Example{
		{Change: "spec.target: {}", Field: "spec.target"},
		{Change: "spec.target.pod.name: Basket-0", Field: "spec.target.pod.name"},
		{Change: "spec.target.pod.uid: null", Field: "spec.target.pod.uid"},
		{Change: "spec.target.pod.uid: 3F6B2D10-8C44-4E7A-9B55-0A1D2C3E4F60", Field: "spec.target.pod.uid"},
	},
	Accepts: []validators.Example{{Change: "spec.target.pod.name: basket.eu-1"}},
}

var ruleImmutableSpec = &validators.Rule{
	ID:      "eviction/immutable-spec",
	Summary: "The target and the requester never change.",
	Refuses: []validators.Example{
		{As: validators.AsUpdate, Change: "spec.target.pod.name: basket-1", Field: "spec.target"},
		{As: validators.AsUpdate, Base: sampleRequest, Change: "spec.requester: ops.example.com/upgrade", Field: "spec.requester"},
	},
	Accepts: []validators.Example{{As: validators.AsUpdate, Base: sampleRequest, Change: "spec.intent: Withdrawn"}},
}

var uuid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func (c check) target(pod, old *lifecycle.EvictionPodReference) {
	at, unchanged := c.at(ruleTarget, specPath).Child("target"), fields.Same(pod, old)
	if c.ratchets(unchanged) {
		return
	}
	if c.Operation == validators.Update && !unchanged {
		at.Under(ruleImmutableSpec).Invalid("cannot change; create another %s for another pod", c.Kind.Kind)
		if c.stopsAt(ruleImmutableSpec) {
			return
		}
	}
	if pod == nil {
		at.Invalid("must hold a pod, with its name and uid")
		return
	}
	name, uid := at.Child("pod").Child("name"), at.Child("pod").Child("uid")
	if pod.Name == "" {
		name.Required("must be set to the name of a pod in this namespace")
	} else {
		fields.Is(name, pod.Name, fields.Subdomain)
	}
	if pod.UID == "" {
		uid.Required("must be set to the pod's metadata.uid")
	} else if !uuid.MatchString(string(pod.UID)) {
		uid.Invalid("must be the pod's metadata.uid: lower-case hex digits in groups of 8, 4, 4, 4 and 12, joined by '-'")
	}
}
