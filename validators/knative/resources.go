package knative

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var resourceRules = []*validators.Rule{ruleRequestAboveLimit, ruleResources}

var ruleRequestAboveLimit = &validators.Rule{
	ID:      "knative/request-above-limit",
	Summary: "No resource request is above its limit, counting those that config-defaults adds.",
	Why:     "Knative accepts the object, and its Revision never gets a Pod.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".resources: {requests: {memory: 1Gi}, limits: {memory: 256Mi}}", Field: inApp + ".resources.requests[memory]"},
		{Parameters: "defaults: {revision-cpu-request: 400m}", Change: inApp + ".resources.limits[cpu]: 250m", Field: inApp + ".resources.limits[cpu]"},
	},
	Accepts: []validators.Example{{Change: inApp + ".resources: {requests: {cpu: 1000m}, limits: {cpu: 1}}"}},
}

var ruleResources = &validators.Rule{
	ID:      "knative/resources",
	Summary: "Resources have names and amounts that Kubernetes accepts.",
	Why:     "Devices and huge pages cannot be overcommitted, so a request for them needs an equal limit.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".resources.limits[gpu]: 1", Field: inApp + ".resources.limits[gpu]"},
		{Change: inApp + ".resources.requests[cpu]: -1", Field: inApp + ".resources.requests[cpu]"},
		{Change: inApp + ".resources.limits[example.com/gpu]: 500m", Field: inApp + ".resources.limits[example.com/gpu]"},
		{Change: inApp + ".resources.requests[example.com/gpu]: 1", Field: inApp + ".resources.requests[example.com/gpu]"},
	},
	Accepts: []validators.Example{{Change: inApp + ".resources.limits[example.com/gpu]: 1"}},
}

func (c *check) resources(at fields.Field, resources *corev1.ResourceRequirements) {
	if len(resources.Requests)+len(resources.Limits) == 0 {
		return
	}
	requests, limits := at.Under(ruleResources).Child("requests"), at.Under(ruleResources).Child("limits")
	for name, limit := range resources.Limits {
		checkAmount(limits.Key(string(name)), name, limit)
	}
	for name, request := range resources.Requests {
		at := requests.Key(string(name))
		checkAmount(at, name, request)
		limit, limited := resources.Limits[name]
		if limited && request.Cmp(limit) > 0 {
			c.requestAboveLimit(at, limits.Key(string(name)), name, request, limit)
		}
		if (isDevice(name) || isHugePages(name)) && (!limited || !request.Equal(limit)) {
			at.Invalid("needs a limit of the same amount")
		}
	}
}

// requestAboveLimit points at the side that the author wrote.
func (c *check) requestAboveLimit(requestAt, limitAt fields.Field, name corev1.ResourceName, request, limit resource.Quantity) {
	isDefault := func(defaults corev1.ResourceList, amount resource.Quantity) bool {
		fallback, has := defaults[name]
		return has && amount.Equal(fallback)
	}
	switch {
	case isDefault(c.defaults.resources.Requests, request):
		limitAt.Under(ruleRequestAboveLimit).Invalid("must be at least the request of %s, the default in %s", &request, DefaultsConfigMap)
	case isDefault(c.defaults.resources.Limits, limit):
		requestAt.Under(ruleRequestAboveLimit).Invalid("must be at most the limit of %s, the default in %s", &limit, DefaultsConfigMap)
	default:
		requestAt.Under(ruleRequestAboveLimit).Invalid("must be at most the limit of %s", &limit)
	}
}

func checkAmount(at fields.Field, name corev1.ResourceName, amount resource.Quantity) {
	standard := name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	if !standard && !isHugePages(name) && !strings.Contains(string(name), "/") {
		at.NotSupported("the name must be cpu, memory, ephemeral-storage, hugepages-SIZE, or have a domain as in example.com/gpu")
	}
	if fields.NonNegativeQuantity(at, &amount) && isDevice(name) && amount.MilliValue()%1000 != 0 {
		at.Invalid("must be a whole number")
	}
}

func isDevice(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}
