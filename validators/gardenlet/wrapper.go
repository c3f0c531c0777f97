package gardenlet

import (
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var wrapperRules = []*validators.Rule{ruleNoSeedName, ruleBootstrap}

var gardenletMetadata = metadataPolicy{
	name:          fields.DNSLabel,
	outsideGarden: field.ErrorTypeForbidden,
	operations:    []string{constants.GardenerOperationReconcile, constants.GardenerOperationRenewKubeconfig, constants.OperationForceRedeploy},
}

func (c check) gardenlet() error {
	write, err := prepare[management.Gardenlet](c)
	if err != nil {
		return err
	}
	c.metadata(gardenletMetadata, write.Metadata)
	c.observedGeneration(write.Object.Status.ObservedGeneration)
	if c.WritesStatus() {
		return nil
	}

	at, spec, old := c.root().Child("spec"), &write.Object.Spec, &write.Old.Spec
	cfg, oldConfig, err := c.unwrap(at.Child("config"), &spec.Config, &old.Config)
	if err != nil {
		return err
	}
	setDefaults(management.SetObjectDefaults_Gardenlet, write.Object, write.Old)
	pendingOperation(c, write.Metadata, spec, old)
	deployment(at.Child("deployment"), &spec.Deployment.GardenletDeployment)
	chart(at.Child("deployment").Child("helm").Child("ociRepository"), spec.Deployment.Helm.OCIRepository)
	c.wrappedConfiguration(at.Child("config"), inGardenlet, cfg, oldConfig)
	gardenKubeconfig(at.Child("config"), cfg, management.BootstrapToken, false)
	conflictingDefaults(at.Child("config"), cfg)
	return nil
}

var ruleNoSeedName = &validators.Rule{
	ID:      "gardenlet/no-seed-name",
	Summary: "Inside a Gardenlet, ManagedSeed or ManagedSeedSet, the seed has no name of its own.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "spec.config.seedConfig.metadata.name: aws-eu1", Field: "spec.config.seedConfig.metadata.name"}},
	Accepts: []validators.Example{{Base: sampleGardenlet}},
}

func (c check) wrappedConfiguration(at fields.Field, home home, cfg, old *config.GardenletConfiguration) {
	c.configuration(at, home, cfg, old)
	if cfg.SeedConfig != nil && cfg.SeedConfig.Name != "" {
		at.Under(ruleNoSeedName).Child("seedConfig").Child("metadata").Child("name").Forbidden("remove it; Gardener names the Seed after this %s", c.Kind.Kind)
	}
}

var ruleBootstrap = &validators.Rule{
	ID:      "gardenlet/bootstrap",
	Summary: "The bootstrap method is a known one, and the garden connection has the kubeconfig settings that go with it.",
	Why:     "A Gardenlet always bootstraps with a token.",
	Refuses: []validators.Example{
		{Base: sampleGardenlet, Change: "spec.config.gardenClientConnection.kubeconfig: /etc/garden", Field: "spec.config.gardenClientConnection.kubeconfig"},
		{Base: sampleManagedSeed, Change: "spec.gardenlet.bootstrap: Token", Field: "spec.gardenlet.bootstrap"},
	},
	Accepts: []validators.Example{{Base: sampleManagedSeed, Change: "spec.gardenlet.bootstrap: None\nspec.gardenlet.config.gardenClientConnection.kubeconfig: /etc/garden"}},
}

func gardenKubeconfig(at fields.Field, cfg *config.GardenletConfiguration, bootstrap management.Bootstrap, mergesWithParent bool) {
	at, connection := at.Under(ruleBootstrap).Child("gardenClientConnection"), cfg.GardenClientConnection
	if connection == nil {
		return
	}
	switch bootstrap {
	case management.BootstrapToken, management.BootstrapServiceAccount:
		if connection.Kubeconfig != "" {
			at.Child("kubeconfig").Forbidden("remove it; the gardenlet gets its kubeconfig by bootstrapping")
		}
	case management.BootstrapNone:
		if connection.Kubeconfig == "" && !mergesWithParent {
			at.Child("kubeconfig").Required("must be set, unless bootstrap names a method or mergeWithParent is true")
		}
		const needsMethod = "remove it, or set bootstrap to BootstrapToken or ServiceAccount"
		if connection.BootstrapKubeconfig != nil {
			at.Child("bootstrapKubeconfig").Forbidden(needsMethod)
		}
		if connection.KubeconfigSecret != nil {
			at.Child("kubeconfigSecret").Forbidden(needsMethod)
		}
	}
}
