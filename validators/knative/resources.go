package knative

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var resourceRules = []*validators.Rule{requestAboveLimitRule, resourcesRule}

var requestAboveLimitRule = &validators.Rule{
	ID:      "knative/request-above-limit",
	Summary: "No resource request is above its limit, counting those that config-defaults adds.",
	Why:     "Knative accepts the object, and its Revision never gets a Pod.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".resources", "{requests: {memory: 1Gi}, limits: {memory: 256Mi}}", ".requests[memory]"),
		given("defaults: {revision-cpu-request: 400m}", set(inApp+".resources.limits[cpu]", "250m")),
	},
	Accepts: []example{set(inApp+".resources", "{requests: {cpu: 1000m}, limits: {cpu: 1}}")},
}

var resourcesRule = &validators.Rule{
	ID:      "knative/resources",
	Summary: "Resources have names and amounts that Kubernetes accepts.",
	Why:     "Devices and huge pages cannot be overcommitted, so a request for them needs an equal limit.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".resources.limits[gpu]", "1"),
		set(inApp+".resources.requests[cpu]", "-1"),
		set(inApp+".resources.limits[example.com/gpu]", "500m"),
		set(inApp+".resources.requests[example.com/gpu]", "1"),
	},
	Accepts: []example{set(inApp+".resources.limits[example.com/gpu]", "1")},
}

func (c *check) resources(at *field.Path, resources *corev1.ResourceRequirements) {
	if len(resources.Requests)+len(resources.Limits) == 0 {
		return
	}
	requestsAt, limitsAt := at.Child("requests"), at.Child("limits")
	for name, limit := range resources.Limits {
		c.amount(limitsAt, name, limit)
	}
	for name, request := range resources.Requests {
		c.amount(requestsAt, name, request)
		limit, limited := resources.Limits[name]
		switch {
		case limited && request.Cmp(limit) > 0:
			c.requestAboveLimit(at, name, request, limit)
		case (isDevice(name) || isHugePages(name)) && (!limited || !request.Equal(limit)):
			c.Invalid(resourcesRule, requestsAt.Key(string(name)), "needs a limit of the same amount")
		}
	}
}

// requestAboveLimit points at the side that the author wrote.
func (c *check) requestAboveLimit(at *field.Path, name corev1.ResourceName, request, limit resource.Quantity) {
	isDefault := func(defaults corev1.ResourceList, amount resource.Quantity) bool {
		fallback, has := defaults[name]
		return has && amount.Equal(fallback.DeepCopy())
	}
	requestAt, limitAt := at.Child("requests").Key(string(name)), at.Child("limits").Key(string(name))
	switch {
	case isDefault(c.defaults.resources.Requests, request):
		c.Invalid(requestAboveLimitRule, limitAt, "must be at least the request of %s, the default in %s", &request, DefaultsConfigMap)
	case isDefault(c.defaults.resources.Limits, limit):
		c.Invalid(requestAboveLimitRule, requestAt, "must be at most the limit of %s, the default in %s", &limit, DefaultsConfigMap)
	default:
		c.Invalid(requestAboveLimitRule, requestAt, "must be at most the limit of %s", &limit)
	}
}

func (c *check) amount(list *field.Path, name corev1.ResourceName, amount resource.Quantity) {
	standard := name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	switch {
	case !standard && !isHugePages(name) && !strings.Contains(string(name), "/"):
		c.NotSupported(resourcesRule, list.Key(string(name)), "the name must be cpu, memory, ephemeral-storage, hugepages-SIZE, or have a domain as in example.com/gpu")
	case amount.Sign() < 0:
		c.Invalid(resourcesRule, list.Key(string(name)), "must not be negative")
	case isDevice(name) && amount.MilliValue()%1000 != 0:
		c.Invalid(resourcesRule, list.Key(string(name)), "must be a whole number")
	}
}

func isDevice(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}
