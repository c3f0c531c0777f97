package eviction

import (
	"regexp"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
)

var targetRule = &validators.Rule{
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

var immutableSpecRule = &validators.Rule{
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
	at := specPath.Child("target")
	switch unchanged := same(pod, old); {
	case c.spares(unchanged):
	case c.Operation == validators.Update && !unchanged:
		c.Invalid(immutableSpecRule, at, "cannot change; create another %s for another pod", c.Kind.Kind)
	case pod == nil:
		c.Invalid(targetRule, at, "must hold a pod, with its name and uid")
	default:
		c.pod(pod)
	}
}

func (c check) pod(pod *lifecycle.EvictionPodReference) {
	name, uid := specPath.Child("target", "pod", "name"), specPath.Child("target", "pod", "uid")
	if pod.Name == "" {
		c.Required(targetRule, name, "must be set to the name of a pod in this namespace")
	} else if !isSubdomain(pod.Name) {
		c.Invalid(targetRule, name, "must be %s", subdomainForm)
	}
	if pod.UID == "" {
		c.Required(targetRule, uid, "must be set to the pod's metadata.uid")
	} else if !uuid.MatchString(string(pod.UID)) {
		c.Invalid(targetRule, uid, "must be the pod's metadata.uid: lower-case hex digits in groups of 8, 4, 4, 4 and 12, joined by '-'")
	}
}
