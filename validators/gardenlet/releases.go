package gardenlet

import (
	"math"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var releaseRules = []*validators.Rule{ruleDroppedField, ruleSupportedKubernetes}

var ruleDroppedField = &validators.Rule{
	ID:      "gardenlet/dropped-field",
	Summary: "No field is set that the release in gardenerVersion has dropped.",
	Why:     "Without that parameter it is an unknown field. Either finding names the field's successor.",
	Refuses: []validators.Example{{
		Parameters: `gardenerVersion: "1.150"`, Change: "seedConfig.spec.dns.provider.secretRef: {name: route53}", Field: "seedConfig.spec.dns.provider.secretRef",
	}},
	Accepts: []validators.Example{{Parameters: `gardenerVersion: "1.150"`}},
}

var ruleSupportedKubernetes = &validators.Rule{
	ID:      "gardenlet/supported-kubernetes",
	Summary: "Gardener supports the Kubernetes version that a stored Seed reports.",
	Why:     "A gardenlet cannot connect to any other. This is a warning unless gardenerVersion is set.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{
		Base: sampleSeed, As: validators.AsStored, Parameters: `gardenerVersion: "1.142"`, Change: "status.kubernetesVersion: v1.31.9", Field: "status.kubernetesVersion",
	}},
	Accepts: []validators.Example{{Base: sampleSeed, As: validators.AsStored, Parameters: `gardenerVersion: "1.141"`, Change: "status.kubernetesVersion: v1.31.9"}},
}

func (c check) seedKubernetes(status *v1beta1.SeedStatus) {
	if c.Operation != validators.Stored || status.KubernetesVersion == nil {
		return
	}
	if v, err := semver.NewVersion(*status.KubernetesVersion); err == nil && v.Major() == 1 {
		c.release.SupportedKubernetes(c.Check, ruleSupportedKubernetes, field.NewPath("status", "kubernetesVersion"), int(min(v.Minor(), math.MaxInt32)))
	}
}

// missingGate is certain only if the gardenlet's release is named.
func (c check) missingGate(at fields.Field) fields.Field {
	if c.release.Named() {
		return fields.At(c.release.Refusing(c.Check), ruleFeatureGate, at.Path())
	}
	return at.Unrecognised()
}
