package gardenlet

import (
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var seedRules = []*validators.Rule{ruleSeedConfig, ruleRegistration, ruleDeferred, ruleProvider, ruleBackup, ruleTaints, ruleVolume, ruleExtensions, ruleResources}

const secretRef = "{apiVersion: v1, kind: Secret, name: credentials, namespace: garden}"

var (
	ruleSeedConfig = &validators.Rule{
		ID:      "gardenlet/seed-config",
		Summary: "The configuration describes a seed.",
		Why:     "Gardener has dropped this rule, since the gardenlet of a self-hosted Shoot has no seed. Any other gardenlet needs one.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{Change: "seedConfig: null", Field: "seedConfig"}},
		Accepts: []validators.Example{{}},
	}
	ruleRegistration = &validators.Rule{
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
	ruleDeferred = &validators.Rule{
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
	ruleProvider = &validators.Rule{
		ID:      "gardenlet/seed-provider",
		Summary: "A Seed has a provider type and a region, and lists each zone once.",
		Refuses: []validators.Example{
			{Change: "seedConfig.spec.provider.zones: [eu-west-1a, eu-west-1a]", Field: "seedConfig.spec.provider.zones[1]"},
			{Base: sampleSeed, Change: "spec.provider.region: null", Field: "spec.provider.region"},
		},
		Accepts: []validators.Example{{Change: "seedConfig.spec.provider.zones: [eu-west-1a]"}},
	}
	ruleBackup = &validators.Rule{
		ID:      "gardenlet/seed-backup",
		Summary: "A backup has a provider and credentials, and a region if the provider is not the seed's.",
		Refuses: []validators.Example{{Change: "seedConfig.spec.backup: {provider: gcp, credentialsRef: " + secretRef + "}", Field: "seedConfig.spec.backup.region"}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.backup: {provider: aws, credentialsRef: " + secretRef + "}"}},
	}
	ruleTaints = &validators.Rule{
		ID:      "gardenlet/seed-taints",
		Summary: "Each taint has a key, and is listed once.",
		Refuses: []validators.Example{{Change: "seedConfig.spec.taints: [{key: gpu}, {key: gpu}]", Field: "seedConfig.spec.taints[1]"}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.taints: [{key: gpu}, {key: gpu, value: large}]"}},
	}
	ruleVolume = &validators.Rule{
		ID:      "gardenlet/seed-volume",
		Summary: "The minimum volume size is not negative, and each volume provider has a name and a purpose of its own.",
		Refuses: []validators.Example{{Change: "seedConfig.spec.volume.providers: [{purpose: etcd-main}]", Field: "seedConfig.spec.volume.providers[0].name"}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.volume: {minimumSize: 20Gi, providers: [{purpose: etcd-main, name: fast}]}"}},
	}
	ruleExtensions = &validators.Rule{
		ID:      "gardenlet/seed-extensions",
		Summary: "Each extension has a type of its own that is a DNS label.",
		Refuses: []validators.Example{{Change: "seedConfig.spec.extensions: [{type: acl}, {type: acl}]", Field: "seedConfig.spec.extensions[1].type"}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.extensions: [{type: acl}]"}},
	}
	ruleResources = &validators.Rule{
		ID:      "gardenlet/seed-resources",
		Summary: "Each referenced resource has a name of its own, and is a Secret, ConfigMap or WorkloadIdentity.",
		Refuses: []validators.Example{{
			Change: "seedConfig.spec.resources: [{name: ca, resourceRef: {apiVersion: v1, kind: Pod, name: ca}}]",
			Field:  "seedConfig.spec.resources[0].resourceRef",
		}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.resources: [{name: ca, resourceRef: {apiVersion: v1, kind: ConfigMap, name: ca}}]"}},
	}
)

var seedMetadata = metadataPolicy{
	name: apivalidation.NameIsDNSLabel,
	operations: []string{
		constants.GardenerOperationReconcile, constants.GardenerOperationRenewKubeconfig,
		constants.SeedOperationRenewGardenAccessSecrets, constants.SeedOperationRenewWorkloadIdentityTokens,
	},
}

// seedCheck judges a Seed's specification, which is at the path at.
type seedCheck struct {
	check
	at   *field.Path
	home home
	spec *v1beta1.SeedSpec
}

func (c check) seed() error {
	seed, old, err := decodeBoth[v1beta1.Seed](c)
	if err != nil {
		return err
	}
	v1beta1.SetObjectDefaults_Seed(seed)
	s := seedCheck{c, specPath, inSeed, &seed.Spec}
	if old == nil {
		c.metadata(seedMetadata, &seed.ObjectMeta, nil)
		s.all(nil)
		return nil
	}
	v1beta1.SetObjectDefaults_Seed(old)
	c.metadata(seedMetadata, &seed.ObjectMeta, &old.ObjectMeta)
	if c.isStatusUpdate() {
		if old.Status.ClusterIdentity != nil {
			unchanged(c, ruleStatus, statusPath.Child("clusterIdentity"), seed.Status.ClusterIdentity, old.Status.ClusterIdentity)
		}
		return nil
	}
	pendingOperation(c, &seed.ObjectMeta, &old.ObjectMeta, &seed.Spec, &old.Spec)
	s.all(&old.Spec)
	return nil
}

func (c check) seedTemplate(at *field.Path, home home, cfg, old *config.GardenletConfiguration) {
	template := cfg.SeedConfig
	if template == nil {
		// A ManagedSeedSet demands it under every profile.
		if home != inManagedSeedSet {
			c.Invalid(ruleSeedConfig, at, "must describe the Seed that this gardenlet registers")
		}
		return
	}
	c.templateMetadata(at.Child("metadata"), &template.ObjectMeta)
	c.operation(ruleRegistration, at.Child("metadata"), &template.ObjectMeta, seedMetadata.operations)
	var oldSpec *v1beta1.SeedSpec
	if old != nil && old.SeedConfig != nil {
		oldSpec = &old.SeedConfig.Spec
	}
	seedCheck{c, at.Child("spec"), home, &template.Spec}.all(oldSpec)
}

func (c seedCheck) all(old *v1beta1.SeedSpec) {
	c.provider()
	c.networks()
	c.ingress()
	c.dns()
	c.backup()
	c.taints()
	c.volume()
	c.settings()
	gardener.Extensions(fields.At(c.Check, ruleExtensions, c.at.Child("extensions")), c.spec.Extensions)
	gardener.Resources(fields.At(c.Check, ruleResources, c.at.Child("resources")), c.spec.Resources)
	if old != nil {
		c.update(old)
	}
}

// awaitsShoot says that Gardener has yet to fill in this seed's gaps from its Shoot.
func (c seedCheck) awaitsShoot() bool {
	return c.home == inManagedSeed && c.Manifest
}

// missing reports a field that a Seed must have and a template may lack.
func (c seedCheck) missing(rule *validators.Rule, at *field.Path, wanted string) {
	switch c.home {
	case inSeed:
		c.Required(rule, at, "must be %s", wanted)
	case inFile, inGardenlet:
		c.Required(ruleRegistration, at, "must be %s, or the Seed cannot be registered", wanted)
	case inManagedSeed, inManagedSeedSet:
	}
}

func (c seedCheck) provider() {
	at, provider := c.at.Child("provider"), c.spec.Provider
	if provider.Type == "" {
		c.missing(ruleProvider, at.Child("type"), "the seed's infrastructure, such as aws")
	}
	if provider.Region == "" {
		c.missing(ruleProvider, at.Child("region"), "the region that the seed runs in")
	}
	seen := gardener.Seen{}
	for i, zone := range provider.Zones {
		if seen.Repeats(zone) {
			// Gardener too names only the first repeat.
			c.Duplicate(ruleProvider, at.Child("zones").Index(i), "%q is already listed; name each zone once", zone)
			return
		}
	}
}

func (c seedCheck) backup() {
	at, backup := c.at.Child("backup"), c.spec.Backup
	if backup == nil {
		return
	}
	gardener.Credentials(fields.At(c.Check, ruleBackup, at.Child("credentialsRef")), backup.CredentialsRef)
	if backup.Provider == "" {
		if c.awaitsShoot() {
			return
		}
		c.Required(ruleBackup, at.Child("provider"), "must be the infrastructure that stores the backups, such as aws")
	}
	switch {
	case backup.Provider == c.spec.Provider.Type || (backup.Region != nil && *backup.Region != ""):
	case c.spec.Provider.Type == "" && c.awaitsShoot():
		c.Required(ruleDeferred, at.Child("region"), "not checked: it must be set unless the Shoot's provider is %q", backup.Provider)
	default:
		c.Invalid(ruleBackup, at.Child("region"), "must be set, because the backup's provider is not the seed's")
	}
}

func (c seedCheck) taints() {
	seen := gardener.Seen{}
	for i, taint := range c.spec.Taints {
		at, identity := c.at.Child("taints").Index(i), taint.Key
		if taint.Key == "" {
			c.Required(ruleTaints, at.Child("key"), "must be set, such as %s", v1beta1.SeedTaintProtected)
		}
		if taint.Value != nil {
			identity += "=" + *taint.Value
		}
		if seen.Repeats(identity) {
			c.Duplicate(ruleTaints, at, "%q is already listed; name each taint once", identity)
		}
	}
}

func (c seedCheck) volume() {
	at, volume := c.at.Child("volume"), c.spec.Volume
	if volume == nil {
		return
	}
	if volume.MinimumSize != nil {
		gardener.Quantity(fields.At(c.Check, ruleVolume, at.Child("minimumSize")), "", *volume.MinimumSize)
	}
	seen := gardener.Seen{}
	for i, provider := range volume.Providers {
		at := at.Child("providers").Index(i)
		if provider.Name == "" {
			c.Required(ruleVolume, at.Child("name"), "must name the storage provider")
		}
		if provider.Purpose == "" {
			c.Required(ruleVolume, at.Child("purpose"), "must say what the volumes are for, such as etcd-main")
		}
		if seen.Repeats(provider.Purpose) {
			c.Duplicate(ruleVolume, at.Child("purpose"), "%q already has a provider; list each purpose once", provider.Purpose)
		}
	}
}
