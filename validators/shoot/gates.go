package shoot

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	ruleFeatureGate = &validators.Rule{
		ID:      "shoot/feature-gate",
		Summary: "Every feature gate exists in the component's Kubernetes version, and is not locked to the other value.",
		Why:     "A gate that no version is known to have is only a warning on a live cluster, which may be newer.",
		Refuses: examples{
			set("spec.kubernetes.kubelet.featureGates.AppArmor", "true"),
			set("spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing", "false"),
			set("spec.kubernetes.kubeProxy.featureGates.Teleport", "true"),
			with(`kubernetesVersion: "1.37"`, set("spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing", "true")),
		},
		Accepts: examples{set("spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing", "true")},
	}
	ruleRuntimeConfig = &validators.Rule{
		ID:      "shoot/runtime-config",
		Summary: "Every API in runtimeConfig exists in the Kubernetes version, and none that Gardener needs is turned off.",
		Refuses: examples{set("spec.kubernetes.kubeAPIServer.runtimeConfig[apps/v1]", "false"), set("spec.kubernetes.kubeAPIServer.runtimeConfig[storagemigration.k8s.io/v1alpha1]", "true")},
		Accepts: examples{set("spec.kubernetes.kubeAPIServer.runtimeConfig[storage.k8s.io/v1beta1]", "true")},
	}
)

// featureGates checks the gates of the component at a path, in each version that it runs.
func (c *check) featureGates(component *field.Path, gates map[string]bool, versions ...version) {
	for name, enabled := range gates {
		known := c.tables().featureGates
		at := fieldpath.Member(component.Child("featureGates"), name)
		gate, found := known.entries[name]
		if !found {
			c.Unrecognised().Invalid(ruleFeatureGate, at, "is not a known feature gate of Kubernetes; %s", c.remedy(name, known))
			continue
		}
		for _, v := range versions {
			if v.malformed() {
				c.cannotJudge(at)
			} else if absence := gate.absence(v); absence != "" {
				c.Forbidden(ruleFeatureGate, at, "%s", absence)
				break
			} else if v.number != nil && gate.locked != 0 && v.minor() >= gate.locked && enabled != gate.lockedTo {
				c.Forbidden(ruleFeatureGate, at, "can only be %t from Kubernetes 1.%d on; remove it", gate.lockedTo, gate.locked)
				break
			}
		}
	}
}

// remedy looks for a near name, which is too slow for an object with thousands of unknown ones.
func (c *check) remedy(name string, known table) string {
	const maxObjectBytes = 32 << 10
	if len(c.Object) > maxObjectBytes {
		return "remove it"
	}
	return suggest.Remedy(name, known.names)
}

func isTurnedOff(gates map[string]bool, name string) bool {
	enabled, named := gates[name]
	return named && !enabled
}

func (c *check) runtimeConfig(config *field.Path, apis map[string]bool) {
	for name, enabled := range apis {
		known, at := c.tables().apis, config.Key(name)
		api, found := known.entries[name]
		switch absence := api.absence(c.version); {
		case !found:
			c.Unrecognised().Invalid(ruleRuntimeConfig, at, "is not a known GROUP/VERSION or GROUP/VERSION/RESOURCE; %s", c.remedy(name, known))
		case c.version.malformed():
			c.cannotJudge(at)
		case absence != "":
			c.Forbidden(ruleRuntimeConfig, at, "%s", absence)
		case !enabled:
			if needed := c.neededAPI(name); needed != "" {
				c.Forbidden(ruleRuntimeConfig, at, "Gardener needs %s in this Shoot; leave it on", needed)
			}
		}
	}
}

// neededAPI finds a required API that is the named one, its group, or one of its resources.
func (c *check) neededAPI(name string) string {
	known := c.tables().apis
	for _, other := range known.names {
		needed := known.entries[other].required
		if c.workerless() {
			needed = known.entries[other].requiredByWorkerless
		}
		if needed && (other == name || strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")) {
			return other
		}
	}
	return ""
}
