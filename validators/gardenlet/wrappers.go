package gardenlet

import (
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var wrapperRules = []*validators.Rule{ruleNoSeedName, ruleBootstrap, ruleShoot, ruleImmutable, ruleAdmission}

var (
	ruleNoSeedName = &validators.Rule{
		ID:      "gardenlet/no-seed-name",
		Summary: "Inside a Gardenlet, ManagedSeed or ManagedSeedSet, the seed has no name of its own.",
		Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.seedConfig.metadata.name: aws-eu1", Field: "spec.config.seedConfig.metadata.name"}},
		Accepts: []validators.Example{{Base: sampleGardenlet}},
	}
	ruleBootstrap = &validators.Rule{
		ID:      "gardenlet/bootstrap",
		Summary: "The bootstrap method is a known one, and the garden connection has the kubeconfig settings that go with it.",
		Why:     "A Gardenlet always bootstraps with a token.",
		Refuses: []validators.Example{
			{Base: sampleGardenlet, Change: "spec.config.gardenClientConnection.kubeconfig: /etc/garden", Field: "spec.config.gardenClientConnection.kubeconfig"},
			{Base: sampleManagedSeed, Change: "spec.gardenlet.bootstrap: Token", Field: "spec.gardenlet.bootstrap"},
		},
		Accepts: []validators.Example{{Base: sampleManagedSeed, Change: "spec.gardenlet.bootstrap: None\nspec.gardenlet.config.gardenClientConnection.kubeconfig: /etc/garden"}},
	}
	ruleShoot = &validators.Rule{
		ID:      "gardenlet/managed-seed-shoot",
		Summary: "A ManagedSeed names its Shoot, and the template of a ManagedSeedSet does not.",
		Refuses: []validators.Example{{Base: sampleManagedSeed, Change: "spec.shoot: null", Field: "spec.shoot"}},
		Accepts: []validators.Example{{Base: sampleManagedSeed}},
	}
	ruleImmutable = &validators.Rule{
		ID:      "gardenlet/managed-seed-immutable",
		Summary: "An update keeps a ManagedSeed's shoot, bootstrap and mergeWithParent, and a ManagedSeedSet's selector and revisionHistoryLimit.",
		Refuses: []validators.Example{{Base: sampleManagedSeed, As: validators.AsUpdate, Change: "spec.gardenlet.bootstrap: ServiceAccount", Field: "spec.gardenlet.bootstrap"}},
		Accepts: []validators.Example{{Base: sampleManagedSeed, As: validators.AsUpdate, Change: "spec.gardenlet.deployment.replicaCount: 3"}},
	}
	ruleAdmission = &validators.Rule{
		ID:      "gardenlet/managed-seed-admission",
		Summary: "A ManagedSeed is in the namespace garden and describes a seed.",
		Why:     "Gardener's ManagedSeed admission plugin refuses any other. This is a warning because an operator can turn the plugin off.",
		Profile: validators.Recommended,
		Warning: true,
		Refuses: []validators.Example{{Base: sampleManagedSeed, Change: "spec.gardenlet.config.seedConfig: null", Field: "spec.gardenlet.config.seedConfig"}},
		Accepts: []validators.Example{{Base: sampleManagedSeed}},
	}
)

var (
	gardenletMetadata = metadataPolicy{
		name: apivalidation.NameIsDNSLabel, namespaced: true, outsideGarden: field.ErrorTypeForbidden,
		operations: []string{constants.GardenerOperationReconcile, constants.GardenerOperationRenewKubeconfig, constants.OperationForceRedeploy},
	}
	managedSeedMetadata = metadataPolicy{
		name: apivalidation.NameIsDNSLabel, namespaced: true,
		operations: []string{constants.GardenerOperationReconcile, constants.GardenerOperationRenewKubeconfig},
	}
)

func (c check) gardenlet() error {
	object, old, err := decodeBoth[management.Gardenlet](c)
	if err != nil {
		return err
	}
	c.metadata(gardenletMetadata, &object.ObjectMeta, metadataOf(old))
	if c.judgesStatus() {
		notNegative(c, ruleStatus, statusPath.Child("observedGeneration"), &object.Status.ObservedGeneration)
	}
	if c.isStatusUpdate() {
		return nil
	}

	at := specPath.Child("config")
	cfg, err := c.unwrap(at, &object.Spec.Config)
	if err != nil {
		return err
	}
	management.SetObjectDefaults_Gardenlet(object)
	var oldConfig *config.GardenletConfiguration
	if old != nil {
		oldConfig = unwrapOld(&old.Spec.Config)
		management.SetObjectDefaults_Gardenlet(old)
		pendingOperation(c, &object.ObjectMeta, &old.ObjectMeta, &object.Spec, &old.Spec)
	}
	c.deployment(specPath.Child("deployment"), &object.Spec.Deployment.GardenletDeployment)
	c.chart(specPath.Child("deployment", "helm", "ociRepository"), object.Spec.Deployment.Helm.OCIRepository)
	if cfg != nil {
		c.wrappedConfiguration(at, inGardenlet, cfg, oldConfig)
		c.gardenKubeconfig(at, cfg, management.BootstrapToken, false)
		c.conflictingDefaults(at, cfg)
	}
	return nil
}

func (c check) managedSeed() error {
	object, old, err := decodeBoth[management.ManagedSeed](c)
	if err != nil {
		return err
	}
	c.metadata(managedSeedMetadata, &object.ObjectMeta, metadataOf(old))
	if c.judgesStatus() {
		notNegative(c, ruleStatus, statusPath.Child("observedGeneration"), &object.Status.ObservedGeneration)
	}
	if c.isStatusUpdate() {
		return nil
	}

	at := specPath.Child("gardenlet", "config")
	cfg, err := c.unwrap(at, &object.Spec.Gardenlet.Config)
	if err != nil {
		return err
	}
	management.SetObjectDefaults_ManagedSeed(object)
	var oldConfig *config.GardenletConfiguration
	if old != nil {
		oldConfig = unwrapOld(&old.Spec.Gardenlet.Config)
		management.SetObjectDefaults_ManagedSeed(old)
		pendingOperation(c, &object.ObjectMeta, &old.ObjectMeta, &object.Spec, &old.Spec)
		c.managedSeedUpdate(specPath, &object.Spec, &old.Spec)
	}
	if object.Spec.Shoot == nil {
		c.Required(ruleShoot, specPath.Child("shoot"), "must name the Shoot that becomes a seed")
	} else if object.Spec.Shoot.Name == "" {
		c.Required(ruleShoot, specPath.Child("shoot", "name"), "must name the Shoot that becomes a seed")
	}
	if object.Namespace != constants.GardenNamespace {
		c.Invalid(ruleAdmission, metadataPath.Child("namespace"), "must be %s to pass Gardener's admission", constants.GardenNamespace)
	}
	if cfg != nil && cfg.SeedConfig == nil {
		c.Required(ruleAdmission, at.Child("seedConfig"), "must be set to pass Gardener's admission")
	}
	c.managedGardenlet(specPath.Child("gardenlet"), inManagedSeed, &object.Spec.Gardenlet, cfg, oldConfig)
	return nil
}

// managedGardenlet judges how a ManagedSeed, or a template of one, runs its gardenlet.
func (c check) managedGardenlet(at *field.Path, home home, gardenlet *management.GardenletConfig, cfg, oldConfig *config.GardenletConfiguration) {
	if gardenlet.Deployment != nil {
		c.deployment(at.Child("deployment"), gardenlet.Deployment)
	}
	// Only a template can lack these two, and Gardener judges it as if they were off.
	bootstrap, merged := management.BootstrapNone, gardenlet.MergeWithParent
	if gardenlet.Bootstrap != nil {
		bootstrap = *gardenlet.Bootstrap
	}
	gardener.OneOf(c.Check, ruleBootstrap, at.Child("bootstrap"), bootstrap, management.BootstrapToken, management.BootstrapServiceAccount, management.BootstrapNone)
	if cfg == nil {
		return
	}
	at = at.Child("config")
	c.wrappedConfiguration(at, home, cfg, oldConfig)
	c.gardenKubeconfig(at, cfg, bootstrap, merged != nil && *merged)
	// Otherwise the parent gardenlet's settings come before the defaults.
	if merged != nil && !*merged {
		c.conflictingDefaults(at, cfg)
	}
}

func (c check) managedSeedUpdate(at *field.Path, spec, old *management.ManagedSeedSpec) {
	unchanged(c, ruleImmutable, at.Child("shoot"), shootName(spec), shootName(old))
	unchanged(c, ruleImmutable, at.Child("gardenlet", "bootstrap"), spec.Gardenlet.Bootstrap, old.Gardenlet.Bootstrap)
	unchanged(c, ruleImmutable, at.Child("gardenlet", "mergeWithParent"), spec.Gardenlet.MergeWithParent, old.Gardenlet.MergeWithParent)
}

func shootName(spec *management.ManagedSeedSpec) *string {
	if spec.Shoot == nil {
		return nil
	}
	return &spec.Shoot.Name
}

func (c check) wrappedConfiguration(at *field.Path, home home, cfg, old *config.GardenletConfiguration) {
	c.configuration(at, home, cfg, old)
	if cfg.SeedConfig != nil && cfg.SeedConfig.Name != "" {
		c.Forbidden(ruleNoSeedName, at.Child("seedConfig", "metadata", "name"), "remove it; Gardener names the Seed after this %s", c.Kind.Kind)
	}
}

func (c check) gardenKubeconfig(at *field.Path, cfg *config.GardenletConfiguration, bootstrap management.Bootstrap, mergesWithParent bool) {
	at, connection := at.Child("gardenClientConnection"), cfg.GardenClientConnection
	if connection == nil {
		return
	}
	switch bootstrap {
	case management.BootstrapToken, management.BootstrapServiceAccount:
		if connection.Kubeconfig != "" {
			c.Forbidden(ruleBootstrap, at.Child("kubeconfig"), "remove it; the gardenlet gets its kubeconfig by bootstrapping")
		}
	case management.BootstrapNone:
		if connection.Kubeconfig == "" && !mergesWithParent {
			c.Required(ruleBootstrap, at.Child("kubeconfig"), "must be set, unless bootstrap names a method or mergeWithParent is true")
		}
		const needsMethod = "remove it, or set bootstrap to BootstrapToken or ServiceAccount"
		if connection.BootstrapKubeconfig != nil {
			c.Forbidden(ruleBootstrap, at.Child("bootstrapKubeconfig"), needsMethod)
		}
		if connection.KubeconfigSecret != nil {
			c.Forbidden(ruleBootstrap, at.Child("kubeconfigSecret"), needsMethod)
		}
	}
}
