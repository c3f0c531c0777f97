package gardenlet

import (
	"cmp"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var templateRules = []*validators.Rule{ruleSeedConfig, ruleRegistration, ruleDeferred}

var ruleSeedConfig = &validators.Rule{
	ID:      "gardenlet/seed-config",
	Summary: "The configuration describes a seed.",
	Why:     "Gardener has dropped this rule, since the gardenlet of a self-hosted Shoot has no seed. Any other gardenlet needs one.",
	Profile: validators.Strict,
	Refuses: []validators.Example{{Change: "seedConfig: null", Field: "seedConfig"}},
	Accepts: []validators.Example{{}},
}

func (c check) seedTemplate(at fields.Field, home home, template, old *config.SeedConfig) {
	if template == nil {
		// A ManagedSeedSet demands it under every profile.
		if home != inManagedSeedSet {
			at.Under(ruleSeedConfig).Invalid("must describe the Seed that this gardenlet registers")
		}
		return
	}
	metadata.Template(at.Under(ruleMetadata).Child("metadata"), &template.ObjectMeta)
	knownOperation(at.Under(ruleRegistration).Child("metadata"), &template.ObjectMeta, seedMetadata.operations)
	seedCheck{c, home, &template.Spec, &cmp.Or(old, template).Spec}.specification(at.Child("spec"))
}

var ruleRegistration = &validators.Rule{
	ID:      "gardenlet/seed-registration",
	Summary: "The seed template has all that a Seed needs: provider, region, networks and ingress.",
	Why: "Gardener lets a template leave these out, and then refuses the Seed that the gardenlet tries to register. " +
		"A ManagedSeed takes them from its Shoot.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: "seedConfig.spec.ingress: null", Field: "seedConfig.spec.ingress"},
		{Change: "seedConfig.spec.networks.pods: null", Field: "seedConfig.spec.networks.pods"},
		{Change: "seedConfig.metadata.annotations: {gardener.cloud/operation: retry}", Field: "seedConfig.metadata.annotations[gardener.cloud/operation]"},
	},
	Accepts: []validators.Example{{Change: "seedConfig.spec.networks.nodes: null"}, {Base: sampleManagedSeed}},
}

// missing reports a field that a Seed must have and a template may lack.
func (c seedCheck) missing(at fields.Field, wanted string) {
	switch c.home {
	case inSeed:
		at.Required("must be %s", wanted)
	case inFile, inGardenlet:
		at.Under(ruleRegistration).Required("must be %s, or the Seed cannot be registered", wanted)
	case inManagedSeed, inManagedSeedSet:
	}
}

var ruleDeferred = &validators.Rule{
	ID:      "gardenlet/needs-shoot",
	Summary: "A ManagedSeed manifest gives the zones and provider type that its other settings depend on.",
	Why:     "Gardener fills them in from the Shoot, so until then those settings cannot be checked.",
	Warning: true,
	Refuses: []validators.Example{{
		Base: sampleManagedSeed, As: validators.AsManifest,
		Change: "spec.gardenlet.config.seedConfig.spec.settings.topologyAwareRouting.enabled: true",
		Field:  "spec.gardenlet.config.seedConfig.spec.settings.topologyAwareRouting.enabled",
	}},
	Accepts: []validators.Example{{
		Base: sampleManagedSeed, As: validators.AsManifest,
		Change: `spec.gardenlet.config.seedConfig.spec.settings.topologyAwareRouting.enabled: true
		spec.gardenlet.config.seedConfig.spec.provider.zones: [eu-west-1a, eu-west-1b]`,
	}},
}

// awaitsShoot says that Gardener has yet to fill in this seed's gaps from its Shoot.
func (c seedCheck) awaitsShoot() bool {
	return c.home == inManagedSeed && c.Manifest
}
