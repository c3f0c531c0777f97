package gardenlet

import (
	_ "embed"
	"maps"
	"slices"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var startupRules = []*validators.Rule{ruleFeatureGate, ruleSeedName, ruleDefaults}

var ruleFeatureGate = &validators.Rule{
	ID:      "gardenlet/feature-gate",
	Summary: "Every feature gate is one that a gardenlet knows, and a locked gate keeps its value.",
	Why:     "Otherwise the gardenlet exits at start. Outside a manifest, a gate that Gardener 1.155 does not have is a warning unless gardenerVersion is set: the gardenlet may be of another release.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{As: validators.AsManifest, Change: "featureGates.HVPA: true", Field: "featureGates.HVPA"},
		{Change: "featureGates.InPlaceNodeUpdates: true", Field: "featureGates.InPlaceNodeUpdates"},
		{Change: "featureGates.DoNotCopyBackupCredentials: false", Field: "featureGates.DoNotCopyBackupCredentials"},
		{Parameters: `gardenerVersion: "1.148"`, Change: "featureGates.VPAInPlaceUpdates: true", Field: "featureGates.VPAInPlaceUpdates"},
	},
	Accepts: []validators.Example{
		{Change: "featureGates.DefaultSeccompProfile: true"},
		{Parameters: `gardenerVersion: "1.147"`, Change: "featureGates.VPAInPlaceUpdates: true"},
	},
}

//go:embed library-gates.yaml
var libraryGates []byte

func (c check) featureGates(at fields.Field, gates map[string]bool) {
	if !c.Applies(ruleFeatureGate) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		enabled := gates[name]
		at := at.Member(name)
		gate, known := c.gates[name]
		history, hasHistory := gardener.GateHistory(name)
		switch {
		case known && !gate.Gardenlet:
			at.Invalid("belongs to another Gardener component, and a gardenlet does not know it; remove it")
		case c.release.MayBeOlder(history.Life):
			c.AsWarnings().Invalid(ruleFeatureGate, at.Path(), "%s; remove it", c.release.WhyNot(history.Life))
		case hasHistory && c.release.Lacks(history.Life):
			c.missingGate(at).Invalid("%s; remove it", c.release.WhyNot(history.Life))
		case history.Locked != 0:
			if !enabled && c.release.Reaches(history.Locked) {
				at.Invalid("is locked to true from Gardener 1.%d on; remove it", history.Locked)
			}
		case !known && !hasHistory:
			c.missingGate(at).Invalid("a gardenlet has no such feature gate; %s", suggest.Remedy(name, c.gardenletGates))
		case gate.Locked && enabled != gate.Default:
			at.Invalid("is locked to %t; remove it", gate.Default)
		}
	}
}

var ruleSeedName = &validators.Rule{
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

func seedName(at fields.Field, cfg *config.GardenletConfiguration) {
	if cfg.SeedConfig == nil {
		return
	}
	at = at.Under(ruleSeedName).Child("seedConfig").Child("metadata").Child("name")
	if cfg.SeedConfig.Name == "" {
		at.Required("must name the Seed that this gardenlet registers")
	} else {
		fields.Is(at, cfg.SeedConfig.Name, fields.DNSLabel)
	}
}

var ruleDefaults = &validators.Rule{
	ID:      "gardenlet/conflicting-default",
	Summary: "In a Gardenlet or ManagedSeed, the settings given agree with the defaults of those left out.",
	Why:     "Gardener's API server judges the configuration without defaults. The gardenlet judges it again with them, and exits.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.leaderElection: {renewDeadline: 20s}", Field: "spec.config.leaderElection.leaseDuration"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.leaderElection: {renewDeadline: 20s, leaseDuration: 30s}"}},
}

// conflictingDefaults judges the settings that were passed over for lack of defaults.
func conflictingDefaults(at fields.Field, cfg *config.GardenletConfiguration) {
	at = at.Under(ruleDefaults)
	if cfg.LeaderElection != nil && cfg.LeaderElection.LeaderElect == nil {
		election := *cfg.LeaderElection
		config.SetDefaults_LeaderElectionConfiguration(&election)
		leaderElection(at.Child("leaderElection"), &election)
	}
	if cfg.GardenClientConnection == nil || cfg.GardenClientConnection.KubeconfigValidity == nil {
		return
	}
	validity := *cfg.GardenClientConnection.KubeconfigValidity
	if validity.AutoRotationJitterPercentageMin == nil || validity.AutoRotationJitterPercentageMax == nil {
		config.SetDefaults_KubeconfigValidity(&validity)
		rotationRange(at.Child("gardenClientConnection").Child("kubeconfigValidity"), &validity)
	}
}
