package shoot

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	ruleRemovedField = &validators.Rule{
		ID:      "shoot/removed-field",
		Summary: "No field is set that Gardener has withdrawn for the Shoot's Kubernetes version.",
		Why: "From 1.32: `ignoreTaints`. From 1.34: `cloudProfileName` and `secretBindingName`. From 1.35: `addons`, a DNS provider's `secretName`, " +
			"`enableAnonymousAuthentication`, `watchCacheSizes.default` and `kubeMaxPDVols`.",
		Refuses: examples{
			set("spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication", "false"),
			set("spec.cloudProfileName", "aws"),
			with(`kubernetesVersion: "1.35"`, given(on134, as(validators.AsStored, set("spec.addons", "{kubernetesDashboard: {enabled: false}}")))),
		},
		Accepts: examples{given(on134, set("spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication", "false"))},
	}
	ruleDeprecated = &validators.Rule{
		ID:      "shoot/deprecated",
		Summary: "Nothing is used that Gardener has deprecated.",
		Why:     "Most of these block the upgrade to a later Kubernetes version.",
		Warning: true,
		Refuses: examples{given(on134, set("spec.kubernetes.kubeAPIServer.watchCacheSizes.default", "100")), set("spec.kubernetes.kubeProxy.mode", "IPVS")},
		Accepts: examples{set("spec.kubernetes.kubeProxy.mode", "NFTables")},
	}
)

// withdrawn reports a field that is set: as an error from a minor version on, and
// as a deprecation before. It says whether that was an error.
func (c *check) withdrawn(at *field.Path, minor int, remedy string) bool {
	gone := c.version.since(minor)
	if gone {
		c.Forbidden(ruleRemovedField, at, "is refused from Kubernetes 1.%d on; %s", minor, remedy)
	} else {
		c.Invalid(ruleDeprecated, at, "is deprecated, and refused from Kubernetes 1.%d on; %s", minor, remedy)
	}
	return gone
}

// lenientIf returns a view that only warns, for a value that Gardener tolerates while it is unchanged.
func (c *check) lenientIf(unchanged bool) *check {
	if !unchanged {
		return c
	}
	view := *c
	view.Check = c.AsWarnings()
	return &view
}
