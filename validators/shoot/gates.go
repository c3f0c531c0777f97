package shoot

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	gateRules = []*validators.Rule{ruleFeatureGate, ruleRuntimeConfig}

	ruleFeatureGate = &validators.Rule{
		ID:      "shoot/feature-gate",
		Summary: "Every feature gate exists in the component's Kubernetes version, and is not locked to the other value.",
		Why:     "A gate that no version is known to have is only a warning on a live cluster, which may be newer.",
		Refuses: []validators.Example{
			{Change: "spec.kubernetes.kubelet.featureGates.AppArmor: true", Field: "spec.kubernetes.kubelet.featureGates.AppArmor"},
			{Change: "spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing: false", Field: "spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing"},
			{Change: "spec.kubernetes.kubeProxy.featureGates.Teleport: true", Field: "spec.kubernetes.kubeProxy.featureGates.Teleport"},
			{Parameters: `kubernetesVersion: "1.37"`, Change: "spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing: true", Field: "spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing"},
		},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeAPIServer.featureGates.APIServerTracing: true"}},
	}
	ruleRuntimeConfig = &validators.Rule{
		ID:      "shoot/runtime-config",
		Summary: "Every API in runtimeConfig exists in the Kubernetes version, and none that Gardener needs is turned off.",
		Refuses: []validators.Example{
			{Change: "spec.kubernetes.kubeAPIServer.runtimeConfig[apps/v1]: false", Field: "spec.kubernetes.kubeAPIServer.runtimeConfig[apps/v1]"},
			{Change: "spec.kubernetes.kubeAPIServer.runtimeConfig[storagemigration.k8s.io/v1alpha1]: true", Field: "spec.kubernetes.kubeAPIServer.runtimeConfig[storagemigration.k8s.io/v1alpha1]"},
		},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeAPIServer.runtimeConfig[storage.k8s.io/v1beta1]: true"}},
	}
)

// featureGates checks the gates of the component at a path, in each version that it runs.
func (c *check) featureGates(component *field.Path, gates map[string]bool, versions ...version) {
	for name, enabled := range gates {
		f, known := c.field(ruleFeatureGate, component).Child("featureGates").Member(name), c.tables().featureGates
		gate, found := known.entries[name]
		if !found {
			f.Unrecognised().Invalid("is not a known feature gate of Kubernetes; %s", c.remedy(name, known))
			continue
		}
		for _, v := range versions {
			if v.malformed() {
				c.cannotJudge(f.Path())
			} else if refusal := cmp.Or(gate.absence(v), gate.lock(v, enabled)); refusal != "" {
				view, note := c.mendedAbsence(gate, v)
				view.Forbidden(ruleFeatureGate, f.Path(), "%s%s", refusal, note)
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

func (c *check) runtimeConfig(at *field.Path, apis map[string]bool) {
	for name, enabled := range apis {
		f, known := c.field(ruleRuntimeConfig, at).Key(name), c.tables().apis
		api, found := known.entries[name]
		if !found {
			f.Unrecognised().Invalid("is not a known GROUP/VERSION or GROUP/VERSION/RESOURCE; %s", c.remedy(name, known))
			continue
		}
		if c.version.malformed() {
			c.cannotJudge(f.Path())
		}
		if absence := api.absence(c.version); absence != "" {
			f.Forbidden("%s", absence)
		} else if needed := c.neededAPI(name); needed != "" && !enabled {
			f.Forbidden("Gardener needs %s in this Shoot; leave it on", needed)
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
