package shoot

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const withOIDC = "spec.kubernetes.kubeAPIServer.oidcConfig: {clientID: kube}"

var (
	releaseRules = []*validators.Rule{ruleDroppedField, ruleSupportedKubernetes}

	ruleDroppedField = &validators.Rule{
		ID:      "shoot/dropped-field",
		Summary: "No field is set that the release in gardenerVersion has dropped.",
		Why:     "Without that parameter it is an unknown field. Either finding names the field's successor.",
		Refuses: []validators.Example{{As: validators.AsStored, Parameters: `gardenerVersion: "1.142"`, Change: withOIDC, Field: "spec.kubernetes.kubeAPIServer.oidcConfig"}},
		Accepts: []validators.Example{{Parameters: `gardenerVersion: "1.142"`}},
	}
	ruleSupportedKubernetes = &validators.Rule{
		ID:      "shoot/supported-kubernetes",
		Summary: "Gardener supports the Kubernetes version of the control plane and of each pool.",
		Why:     "Its API server stores any other, and then the gardenlet or the nodes fail. This is a warning unless gardenerVersion is set.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{Parameters: `gardenerVersion: "1.155"`, Change: "spec.provider.workers[1].kubernetes.version: 1.32.5", Field: "spec.provider.workers[1].kubernetes.version"},
			{Parameters: `gardenerVersion: "1.144"`, Change: "spec.kubernetes.version: 1.36.0", Field: "spec.kubernetes.version"},
		},
		Accepts: []validators.Example{{Parameters: `gardenerVersion: "1.145"`, Change: "spec.kubernetes.version: 1.36.0"}},
	}
)

func (c *check) supportedKubernetes() {
	supported := func(at *field.Path, v version) {
		if v.wellFormed {
			c.release.SupportedKubernetes(c.Check, ruleSupportedKubernetes, at, v.minor())
		}
	}
	supported(c.specAt.Child("kubernetes", "version"), c.version)
	for i := range c.pools() {
		if pinned := pinnedVersion(&c.pools()[i]); pinned != nil {
			supported(c.poolAt(i).Child("kubernetes", "version"), c.versionOf(*pinned))
		}
	}
}
