package shoot

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	deprecationRules = []*validators.Rule{ruleRemovedField, ruleDeprecated}

	ruleRemovedField = &validators.Rule{
		ID:      "shoot/removed-field",
		Summary: "No field is set that Gardener has withdrawn for the Shoot's Kubernetes version.",
		Why: "From 1.32: `ignoreTaints`. From 1.34: `cloudProfileName` and `secretBindingName`. From 1.35: `addons`, a DNS provider's `secretName`, " +
			"`enableAnonymousAuthentication`, `watchCacheSizes.default` and `kubeMaxPDVols`.",
		Refuses: []validators.Example{
			{Change: "spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication: false", Field: "spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication"},
			{Change: "spec.cloudProfileName: aws", Field: "spec.cloudProfileName"},
			{As: validators.AsStored, Parameters: `kubernetesVersion: "1.35"`, Before: on134, Change: "spec.addons: {kubernetesDashboard: {enabled: false}}", Field: "spec.addons"},
		},
		Accepts: []validators.Example{{Before: on134, Change: "spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication: false"}},
	}
	ruleDeprecated = &validators.Rule{
		ID:      "shoot/deprecated",
		Summary: "Nothing is used that Gardener has deprecated.",
		Why:     "Most of these block the upgrade to a later Kubernetes version.",
		Warning: true,
		Refuses: []validators.Example{
			{Before: on134, Change: "spec.kubernetes.kubeAPIServer.watchCacheSizes.default: 100", Field: "spec.kubernetes.kubeAPIServer.watchCacheSizes.default"},
			{Change: "spec.kubernetes.kubeProxy.mode: IPVS", Field: "spec.kubernetes.kubeProxy.mode"},
		},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeProxy.mode: NFTables"}},
	}
)

// removedIn reports a field that is set: as an error from a minor version on, and as a deprecation before.
func (c *check) removedIn(at *field.Path, minor int, remedy string) {
	if c.version.since(minor) {
		// Maintenance takes out each of these fields, but for the name of the profile.
		view, note := c.mendedOnTheWay(func(own version) bool { return own.before(minor) && at.String() != "spec.cloudProfileName" })
		view.Forbidden(ruleRemovedField, at, "is refused from Kubernetes 1.%d on; %s%s", minor, remedy, note)
	} else {
		c.Invalid(ruleDeprecated, at, "is deprecated, and refused from Kubernetes 1.%d on; %s", minor, remedy)
	}
}

// warnIf returns a view that only warns, for a value that Gardener tolerates while it is unchanged.
func (c *check) warnIf(unchanged bool) *validators.Check {
	if unchanged {
		return c.AsWarnings()
	}
	return c.Check
}
