package shoot

import (
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var manifestRules = []*validators.Rule{ruleDeferred}

var ruleDeferred = &validators.Rule{
	ID:      "shoot/deferred",
	Summary: "A manifest has what every check needs.",
	Why: "Gardener fills in the namespace, Kubernetes version, machine images and networks before it validates. " +
		"A manifest may leave them out; this warning says which checks had to wait for them. Given the CloudProfile and the Seed, fewer do.",
	Warning: true,
	Refuses: []validators.Example{
		{As: validators.AsManifest, Change: "spec.kubernetes.version: null", Field: "spec.kubernetes.version"},
		{As: validators.AsManifest, Change: `spec.kubernetes.version: "1.35"`, Field: "spec.kubernetes.version"},
		{As: validators.AsManifest, Change: "spec.provider.workers[0].machine.image: null", Field: "spec.provider.workers[0].machine.image"},
		{As: validators.AsManifest, Change: "spec.networking.pods: null", Field: "spec.networking.pods"},
		{As: validators.AsManifest, Change: "metadata.namespace: null", Field: "metadata.namespace"},
	},
	Accepts: []validators.Example{{As: validators.AsManifest}},
}

// awaitsServer says whether Gardener has yet to fill in fields. It fills none in a template.
func (c *check) awaitsServer() bool {
	return c.Manifest && !c.inTemplate
}

func (c *check) namespaceKnown() bool {
	return !c.meta.NamespaceAssumed || !c.awaitsServer()
}

// awaitsImages says whether images are yet to come from the CloudProfile.
func (c *check) awaitsImages() bool {
	return c.awaitsServer() && !c.bringsOwnMachines()
}

// statusKnown is false, with a warning, when the old object is a manifest too.
func (c *check) statusKnown(at *field.Path) bool {
	oldIsManifest := c.meta.OldIsManifest || (c.Operation == validators.Stored && c.old.UID == "")
	if c.Manifest && oldIsManifest && fields.Same(c.old.Status, v1beta1.ShootStatus{}) {
		c.Required(ruleDeferred, at, "whether this is allowed now depends on the Shoot's status; compare with the stored Shoot to check it")
		return false
	}
	return true
}

func (c *check) deferred() {
	if !c.Manifest {
		return
	}
	if !c.namespaceKnown() {
		c.Required(ruleDeferred, c.metaAt.Child("namespace"), "is not set, so checks of what only the garden namespace may do had to wait")
	}
	c.deferredVersion(c.specAt.Child("kubernetes", "version"), c.version)
	awaitsImages := c.awaitsImages()
	for i := range c.pools() {
		pool, at := &c.pools()[i], c.poolAt(i)
		if pinned := pinnedVersion(pool); pinned != nil {
			c.deferredVersion(at.Child("kubernetes", "version"), c.versionOf(*pinned))
		}
		image := valueOf(pool.Machine.Image)
		if awaitsImages && c.profile == nil && (image.Name == "" || parseVersion(valueOf(image.Version)).isPartial()) {
			c.Required(ruleDeferred, at.Child("machine", "image"), "Gardener completes it from the CloudProfile, so checks of its name and version had to wait")
		}
	}
	networking, networkingAt := c.shoot.Spec.Networking, c.specAt.Child("networking")
	if networking.Pods == nil && !c.workerless() {
		c.Required(ruleDeferred, networkingAt.Child("pods"), "Gardener fills it in later, so checks of its overlaps and its room for nodes had to wait")
	}
	if networking.Services == nil && !c.workerless() {
		c.Required(ruleDeferred, networkingAt.Child("services"), "Gardener fills it in later, so checks of its overlaps had to wait")
	}
}

func (c *check) deferredVersion(at *field.Path, v version) {
	switch {
	case c.profile != nil:
	case v.pending:
		c.Required(ruleDeferred, at, "Gardener picks it from the CloudProfile, so checks of removed fields, feature gates, admission plugins, "+
			"API groups and worker skew had to wait; give a minor version such as \"1.35\" to run them")
	case v.number != nil && v.isPartial() && c.target == nil:
		c.Required(ruleDeferred, at, "Gardener picks the patch version from the CloudProfile, so comparisons of patch versions had to wait")
	}
}

// fillManifest adds what Gardener's admission plugins would, and in an update what
// `kubectl apply` would keep.
func (c *check) fillManifest() {
	if _, named := c.shoot.Annotations[forceDeletionKey]; !named && forcesDeletion(c.old) {
		metav1.SetMetaDataAnnotation(&c.shoot.ObjectMeta, forceDeletionKey, c.old.Annotations[forceDeletionKey])
	}
	switch {
	case c.meta.OldIsManifest:
		rotateETCDKeyByDefault(c.shoot)
		rotateETCDKeyByDefault(c.old)
	case c.Operation == validators.Update:
		c.keepSpec()
	case c.shoot.UID == "":
		rotateETCDKeyByDefault(c.shoot)
	}
}

func rotateETCDKeyByDefault(shoot *v1beta1.Shoot) {
	credentials := ensure(&ensure(&ensure(&shoot.Spec.Maintenance).AutoRotation).Credentials)
	period := metav1.Duration{Duration: constants.ETCDEncryptionKeyAutoRotationPeriod}
	inherit(&credentials.ETCDEncryptionKey, &v1beta1.MaintenanceRotationConfig{RotationPeriod: &period})
}

func (c *check) keepSpec() {
	spec, old := &c.shoot.Spec, c.old.Spec.DeepCopy()
	inherit(&spec.SeedName, old.SeedName)
	inherit(&spec.SeedSelector, old.SeedSelector)
	inherit(&spec.SchedulerName, old.SchedulerName)
	if spec.Tolerations == nil {
		spec.Tolerations = old.Tolerations
	}
	c.keepVersion(&spec.Kubernetes.Version, old.Kubernetes.Version)
	if old.CloudProfile != nil && valueOf(spec.CloudProfileName) == old.CloudProfile.Name {
		inherit(&spec.CloudProfile, old.CloudProfile)
	}
	if old.Networking != nil {
		networking := ensure(&spec.Networking)
		inherit(&networking.Nodes, old.Networking.Nodes)
		inherit(&networking.Pods, old.Networking.Pods)
		inherit(&networking.Services, old.Networking.Services)
	}
	if mask := valueOf(old.Kubernetes.KubeControllerManager).NodeCIDRMaskSize; mask != nil {
		inherit(&ensure(&spec.Kubernetes.KubeControllerManager).NodeCIDRMaskSize, mask)
	}
	if rotation := autoRotation(old).ETCDEncryptionKey; rotation != nil {
		inherit(&ensure(&ensure(&ensure(&spec.Maintenance).AutoRotation).Credentials).ETCDEncryptionKey, rotation)
	}
	if old.DNS != nil {
		keepDNS(ensure(&spec.DNS), old.DNS)
	}
	oldPools := poolsByName(old.Provider.Workers)
	for i := range spec.Provider.Workers {
		if pool := &spec.Provider.Workers[i]; oldPools[pool.Name] != nil {
			c.keepPool(pool, oldPools[pool.Name])
		}
	}
}

func keepDNS(dns, old *v1beta1.DNS) {
	inherit(&dns.Domain, old.Domain)
	// Gardener makes the first provider of a custom domain the primary one.
	if len(dns.Providers) > 0 && !slices.ContainsFunc(dns.Providers, isPrimary) && slices.ContainsFunc(old.Providers, isPrimary) {
		dns.Providers[0].Primary = new(true)
	}
}

func (c *check) keepPool(pool, old *v1beta1.Worker) {
	inherit(&pool.Machine.Architecture, old.Machine.Architecture)
	inherit(&pool.Machine.Image, old.Machine.Image)
	if image, oldImage := pool.Machine.Image, old.Machine.Image; oldImage != nil && image.Name == oldImage.Name {
		c.keepVersion(ensure(&image.Version), valueOf(oldImage.Version))
	}
	if pinned := pinnedVersion(pool); pinned != nil {
		c.keepVersion(pinned, valueOf(pinnedVersion(old)))
	}
}

// keepVersion completes a missing or partial version from the old one, if that fits.
// With a profile, the partial one is completed from that, as Gardener does.
func (c *check) keepVersion(text *string, old string) {
	if *text == "" || (c.profile == nil && strings.Count(*text, ".") < 2 && strings.HasPrefix(old, *text+".")) {
		*text = old
	}
}
