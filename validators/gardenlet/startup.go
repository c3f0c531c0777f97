package gardenlet

import (
	_ "embed"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var startupRules = []*validators.Rule{ruleFeatureGate, ruleSeedName, ruleDefaults}

var (
	ruleFeatureGate = &validators.Rule{
		ID:      "gardenlet/feature-gate",
		Summary: "Every feature gate is one that a gardenlet knows, and a locked gate keeps its value.",
		Why:     "Otherwise the gardenlet exits at start. Outside a manifest, a gate that Gardener 1.155 does not have is a warning: the gardenlet may be newer.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{As: validators.AsManifest, Change: "featureGates.HVPA: true", Field: "featureGates.HVPA"},
			{Change: "featureGates.InPlaceNodeUpdates: true", Field: "featureGates.InPlaceNodeUpdates"},
			{Change: "featureGates.DoNotCopyBackupCredentials: false", Field: "featureGates.DoNotCopyBackupCredentials"},
		},
		Accepts: []validators.Example{{Change: "featureGates.DefaultSeccompProfile: true"}},
	}
	ruleSeedName = &validators.Rule{
		ID:      "gardenlet/seed-name",
		Summary: "In a file or ConfigMap, the seed has a name that is a DNS label.",
		Why:     "The gardenlet exits at start without one. In a Gardenlet or ManagedSeed, the object's own name is used.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{Change: "seedConfig.metadata.name: null", Field: "seedConfig.metadata.name"},
			{Change: "seedConfig.metadata.name: aws.eu1", Field: "seedConfig.metadata.name"},
		},
		Accepts: []validators.Example{{Change: "seedConfig.metadata.name: aws-eu2"}},
	}
	ruleDefaults = &validators.Rule{
		ID:      "gardenlet/conflicting-default",
		Summary: "In a Gardenlet or ManagedSeed, the settings given agree with the defaults of those left out.",
		Why:     "Gardener's API server judges the configuration without defaults. The gardenlet judges it again with them, and exits.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.leaderElection: {renewDeadline: 20s}", Field: "spec.config.leaderElection.leaseDuration"}},
		Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.leaderElection: {renewDeadline: 20s, leaseDuration: 30s}"}},
	}
)

//go:embed library-gates.yaml
var libraryGates []byte

func (c check) featureGates(at *field.Path, gates map[string]bool) {
	if !c.Applies(ruleFeatureGate) {
		return
	}
	for name, enabled := range gates {
		at := fieldpath.Member(at, name)
		switch gate, known := c.gates[name]; {
		case !known:
			c.Unrecognised().Invalid(ruleFeatureGate, at, "a gardenlet has no such feature gate; %s", suggest.Remedy(name, c.gardenletGates))
		case !gate.Gardenlet:
			c.Invalid(ruleFeatureGate, at, "belongs to another Gardener component, and a gardenlet does not know it; remove it")
		case gate.Locked && enabled != gate.Default:
			c.Invalid(ruleFeatureGate, at, "is locked to %t; remove it", gate.Default)
		}
	}
}

func (c check) seedName(at *field.Path, cfg *config.GardenletConfiguration) {
	if cfg.SeedConfig == nil {
		return
	}
	at = at.Child("seedConfig", "metadata", "name")
	if cfg.SeedConfig.Name == "" {
		c.Required(ruleSeedName, at, "must name the Seed that this gardenlet registers")
	} else {
		gardener.DNSLabel(c.Check, ruleSeedName, at, cfg.SeedConfig.Name)
	}
}

// conflictingDefaults judges the settings that were passed over for lack of defaults.
func (c check) conflictingDefaults(at *field.Path, cfg *config.GardenletConfiguration) {
	if cfg.LeaderElection != nil && cfg.LeaderElection.LeaderElect == nil {
		election := *cfg.LeaderElection
		config.SetDefaults_LeaderElectionConfiguration(&election)
		c.leaderElection(ruleDefaults, at.Child("leaderElection"), &election)
	}
	if cfg.GardenClientConnection == nil || cfg.GardenClientConnection.KubeconfigValidity == nil {
		return
	}
	if validity := *cfg.GardenClientConnection.KubeconfigValidity; validity.AutoRotationJitterPercentageMin == nil || validity.AutoRotationJitterPercentageMax == nil {
		config.SetDefaults_KubeconfigValidity(&validity)
		c.rotationRange(ruleDefaults, at.Child("gardenClientConnection", "kubeconfigValidity"), &validity)
	}
}
