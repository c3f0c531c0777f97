package gardenlet

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var seedRules = []*validators.Rule{ruleExtensions, ruleResources, ruleProvider, ruleBackup, ruleTaints, ruleVolume}

// secretRef is for examples.
const secretRef = "{apiVersion: v1, kind: Secret, name: credentials, namespace: garden}"

var seedMetadata = metadataPolicy{
	name: fields.DNSLabel,
	operations: []string{
		constants.GardenerOperationReconcile, constants.GardenerOperationRenewKubeconfig,
		constants.SeedOperationRenewGardenAccessSecrets, constants.SeedOperationRenewWorkloadIdentityTokens,
	},
}

// seedCheck judges a Seed's specification. old is spec itself if there was none before.
type seedCheck struct {
	check
	home      home
	spec, old *v1beta1.SeedSpec
}

func (c check) seed() error {
	write, err := prepare[v1beta1.Seed](c)
	if err != nil {
		return err
	}
	seed, old := write.Object, write.Old
	setDefaults(v1beta1.SetObjectDefaults_Seed, seed, old)
	c.metadata(seedMetadata, write.Metadata)
	if c.WritesStatus() {
		seedStatus(c.status(), &seed.Status, &old.Status)
		return nil
	}
	c.seedKubernetes(&seed.Status)
	pendingOperation(c, write.Metadata, &seed.Spec, &old.Spec)
	seedCheck{c, inSeed, &seed.Spec, &old.Spec}.specification(c.root().Child("spec"))
	return nil
}

var ruleExtensions = &validators.Rule{
	ID:      "gardenlet/seed-extensions",
	Summary: "Each extension has a type of its own that is a DNS label.",
	Refuses: []validators.Example{{Change: "seedConfig.spec.extensions: [{type: acl}, {type: acl}]", Field: "seedConfig.spec.extensions[1].type"}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.extensions: [{type: acl}]"}},
}

var ruleResources = &validators.Rule{
	ID:      "gardenlet/seed-resources",
	Summary: "Each referenced resource has a name of its own, and is a Secret, ConfigMap or WorkloadIdentity.",
	Refuses: []validators.Example{{
		Change: "seedConfig.spec.resources: [{name: ca, resourceRef: {apiVersion: v1, kind: Pod, name: ca}}]",
		Field:  "seedConfig.spec.resources[0].resourceRef",
	}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.resources: [{name: ca, resourceRef: {apiVersion: v1, kind: ConfigMap, name: ca}}]"}},
}

func (c seedCheck) specification(at fields.Field) {
	c.provider(at.Under(ruleProvider).Child("provider"))
	c.networks(at.Under(ruleNetwork).Child("networks"))
	c.ingress(at.Under(ruleIngress))
	dns(at.Under(ruleDNS).Child("dns"), &c.spec.DNS)
	c.backup(at.Under(ruleBackup).Child("backup"))
	taints(at.Under(ruleTaints).Child("taints"), c.spec.Taints)
	volume(at.Under(ruleVolume).Child("volume"), c.spec.Volume)
	c.settings(at.Child("settings"))
	gardener.Extensions(at.Under(ruleExtensions).Child("extensions"), c.spec.Extensions)
	gardener.Resources(at.Under(ruleResources).Child("resources"), c.spec.Resources)
	if c.old != c.spec {
		c.update(at.Under(ruleSeedImmutable))
	}
}

// stopsAt says whether a fault in some part leaves the rest of it unjudged, as in Gardener. The other
// profiles go on. So does this one if the rule is exempt, or if the fault may be older than a change.
func (c seedCheck) stopsAt(rule *validators.Rule, partIsUnchanged bool) bool {
	return c.Profile == validators.Upstream && c.Enforces(rule) && partIsUnchanged
}

var ruleProvider = &validators.Rule{
	ID:      "gardenlet/seed-provider",
	Summary: "A Seed has a provider type and a region, and lists each zone once.",
	Refuses: []validators.Example{
		{Change: "seedConfig.spec.provider.zones: [eu-west-1a, eu-west-1a]", Field: "seedConfig.spec.provider.zones[1]"},
		{Base: sampleSeed, Change: "spec.provider.region: null", Field: "spec.provider.region"},
	},
	Accepts: []validators.Example{{Change: "seedConfig.spec.provider.zones: [eu-west-1a]"}},
}

func (c seedCheck) provider(at fields.Field) {
	provider, seen := c.spec.Provider, fields.Seen{}
	if provider.Type == "" {
		c.missing(at.Child("type"), "the seed's infrastructure, such as aws")
	}
	if provider.Region == "" {
		c.missing(at.Child("region"), "the region that the seed runs in")
	}
	stops := c.stopsAt(ruleProvider, slices.Equal(provider.Zones, c.old.Provider.Zones))
	for i, zone := range provider.Zones {
		if seen.Repeats(zone) {
			at.Child("zones").Index(i).Duplicate("%q is already listed; name each zone once", zone)
			if stops {
				return
			}
		}
	}
}

var ruleBackup = &validators.Rule{
	ID:      "gardenlet/seed-backup",
	Summary: "A backup has a provider and credentials, and a region if the provider is not the seed's.",
	Refuses: []validators.Example{{Change: "seedConfig.spec.backup: {provider: gcp, credentialsRef: " + secretRef + "}", Field: "seedConfig.spec.backup.region"}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.backup: {provider: aws, credentialsRef: " + secretRef + "}"}},
}

func (c seedCheck) backup(at fields.Field) {
	backup := c.spec.Backup
	if backup == nil {
		return
	}
	gardener.Credentials(at.Child("credentialsRef"), backup.CredentialsRef)
	if backup.Provider == "" {
		if c.awaitsShoot() {
			return
		}
		at.Child("provider").Required("must be the infrastructure that stores the backups, such as aws")
	}
	switch {
	case backup.Provider == c.spec.Provider.Type || isGiven(backup.Region):
	case c.spec.Provider.Type == "" && c.awaitsShoot():
		at.Under(ruleDeferred).Child("region").Required("not checked: it must be set unless the Shoot's provider is %q", backup.Provider)
	default:
		at.Child("region").Invalid("must be set, because the backup's provider is not the seed's")
	}
}

var ruleTaints = &validators.Rule{
	ID:      "gardenlet/seed-taints",
	Summary: "Each taint has a key, and is listed once.",
	Refuses: []validators.Example{{Change: "seedConfig.spec.taints: [{key: gpu}, {key: gpu}]", Field: "seedConfig.spec.taints[1]"}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.taints: [{key: gpu}, {key: gpu, value: large}]"}},
}

func taints(at fields.Field, taints []v1beta1.SeedTaint) {
	seen := fields.Seen{}
	for i, taint := range taints {
		at, identity := at.Index(i), taint.Key
		if taint.Key == "" {
			at.Child("key").Required("must be set, such as %s", v1beta1.SeedTaintProtected)
		}
		if taint.Value != nil {
			identity += "=" + *taint.Value
		}
		if seen.Repeats(identity) {
			at.Duplicate("%q is already listed; name each taint once", identity)
		}
	}
}

var ruleVolume = &validators.Rule{
	ID:      "gardenlet/seed-volume",
	Summary: "The minimum volume size is not negative, and each volume provider has a name and a purpose of its own.",
	Refuses: []validators.Example{{Change: "seedConfig.spec.volume.providers: [{purpose: etcd-main}]", Field: "seedConfig.spec.volume.providers[0].name"}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.volume: {minimumSize: 20Gi, providers: [{purpose: etcd-main, name: fast}]}"}},
}

func volume(at fields.Field, volume *v1beta1.SeedVolume) {
	if volume == nil {
		return
	}
	fields.NonNegativeQuantity(at.Child("minimumSize"), volume.MinimumSize)
	seen := fields.Seen{}
	for i, provider := range volume.Providers {
		at := at.Child("providers").Index(i)
		if provider.Name == "" {
			at.Child("name").Required("must name the storage provider")
		}
		if provider.Purpose == "" {
			at.Child("purpose").Required("must say what the volumes are for, such as etcd-main")
		}
		if seen.Repeats(provider.Purpose) {
			at.Child("purpose").Duplicate("%q already has a provider; list each purpose once", provider.Purpose)
		}
	}
}
