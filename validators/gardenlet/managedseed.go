package gardenlet

import (
	"cmp"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var managedSeedRules = []*validators.Rule{ruleShoot, ruleAdmission, ruleImmutable}

var ruleShoot = &validators.Rule{
	ID:      "gardenlet/managed-seed-shoot",
	Summary: "A ManagedSeed names its Shoot, and the template of a ManagedSeedSet does not.",
	Refuses: []validators.Example{{Base: sampleManagedSeed, Change: "spec.shoot: null", Field: "spec.shoot"}},
	Accepts: []validators.Example{{Base: sampleManagedSeed}},
}

var ruleAdmission = &validators.Rule{
	ID:      "gardenlet/managed-seed-admission",
	Summary: "A ManagedSeed is in the namespace garden and describes a seed.",
	Why:     "Gardener's ManagedSeed admission plugin refuses any other. This is a warning because an operator can turn the plugin off.",
	Profile: validators.Recommended,
	Warning: true,
	Refuses: []validators.Example{{Base: sampleManagedSeed, Change: "spec.gardenlet.config.seedConfig: null", Field: "spec.gardenlet.config.seedConfig"}},
	Accepts: []validators.Example{{Base: sampleManagedSeed}},
}

var managedSeedMetadata = metadataPolicy{
	name:       fields.DNSLabel,
	operations: []string{constants.GardenerOperationReconcile, constants.GardenerOperationRenewKubeconfig},
}

func (c check) managedSeed() error {
	write, err := prepare[management.ManagedSeed](c)
	if err != nil {
		return err
	}
	c.metadata(managedSeedMetadata, write.Metadata)
	c.observedGeneration(write.Object.Status.ObservedGeneration)
	if c.WritesStatus() {
		return nil
	}

	at, spec, old := c.root().Child("spec"), &write.Object.Spec, &write.Old.Spec
	configAt := at.Child("gardenlet").Child("config")
	cfg, oldConfig, err := c.unwrap(configAt, &spec.Gardenlet.Config, &old.Gardenlet.Config)
	if err != nil {
		return err
	}
	setDefaults(management.SetObjectDefaults_ManagedSeed, write.Object, write.Old)
	pendingOperation(c, write.Metadata, spec, old)
	managedSeedUpdate(at, spec, old)
	c.managedGardenlet(at.Child("gardenlet"), inManagedSeed, &spec.Gardenlet, cfg, oldConfig)

	if at := at.Under(ruleShoot).Child("shoot"); spec.Shoot == nil {
		at.Required("must name the Shoot that becomes a seed")
	} else if spec.Shoot.Name == "" {
		at.Child("name").Required("must name the Shoot that becomes a seed")
	}
	if write.Meta.Namespace != constants.GardenNamespace {
		c.Invalid(ruleAdmission, metadata.Path.Child("namespace"), "must be %s to pass Gardener's admission", constants.GardenNamespace)
	}
	if cfg.SeedConfig == nil {
		configAt.Under(ruleAdmission).Child("seedConfig").Required("must be set to pass Gardener's admission")
	}
	return nil
}

// managedGardenlet judges how a ManagedSeed, or a template of one, runs its gardenlet.
func (c check) managedGardenlet(at fields.Field, home home, gardenlet *management.GardenletConfig, cfg, oldConfig *config.GardenletConfiguration) {
	if gardenlet.Deployment != nil {
		deployment(at.Child("deployment"), gardenlet.Deployment)
	}
	// Only a template can lack these two, and Gardener judges it as if they were off.
	bootstrap, merges := cmp.Or(gardenlet.Bootstrap, new(management.BootstrapNone)), gardenlet.MergeWithParent
	fields.OneOf(at.Under(ruleBootstrap).Child("bootstrap"), bootstrap, management.BootstrapToken, management.BootstrapServiceAccount, management.BootstrapNone)

	at = at.Child("config")
	c.wrappedConfiguration(at, home, cfg, oldConfig)
	gardenKubeconfig(at, cfg, *bootstrap, merges != nil && *merges)
	// Otherwise the parent gardenlet's settings come before the defaults.
	if merges != nil && !*merges {
		conflictingDefaults(at, cfg)
	}
}

var ruleImmutable = &validators.Rule{
	ID:      "gardenlet/managed-seed-immutable",
	Summary: "An update keeps a ManagedSeed's shoot, bootstrap and mergeWithParent, and a ManagedSeedSet's selector and revisionHistoryLimit.",
	Refuses: []validators.Example{{Base: sampleManagedSeed, As: validators.AsUpdate, Change: "spec.gardenlet.bootstrap: ServiceAccount", Field: "spec.gardenlet.bootstrap"}},
	Accepts: []validators.Example{{Base: sampleManagedSeed, As: validators.AsUpdate, Change: "spec.gardenlet.deployment.replicaCount: 3"}},
}

func managedSeedUpdate(at fields.Field, spec, old *management.ManagedSeedSpec) {
	at = at.Under(ruleImmutable)
	fields.Unchanged(at.Child("shoot"), spec.Shoot, old.Shoot)
	fields.Unchanged(at.Child("gardenlet").Child("bootstrap"), spec.Gardenlet.Bootstrap, old.Gardenlet.Bootstrap)
	fields.Unchanged(at.Child("gardenlet").Child("mergeWithParent"), spec.Gardenlet.MergeWithParent, old.Gardenlet.MergeWithParent)
}
