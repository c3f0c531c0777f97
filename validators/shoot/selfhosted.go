package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	backupPath = firstPool + ".controlPlane.backup"
	withBackup = backupPath + ": {provider: aws, credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden, name: backup}}\n"
)

var (
	ruleSelfHosted = &validators.Rule{
		ID:      "shoot/self-hosted",
		Summary: "A Shoot that hosts its own control plane is in the garden namespace, has no seed and never hibernates.",
		Refuses: examples{
			on(selfHostedSample, set("metadata.namespace", "garden-shop")),
			on(selfHostedSample, set("spec.seedName", "aws-eu1")),
			on(selfHostedSample, set("spec.hibernation", "{enabled: false}")),
		},
		Accepts: examples{{Base: selfHostedSample}},
	}
	ruleSelfHostedPools = &validators.Rule{
		ID:      "shoot/self-hosted-pools",
		Summary: "A self-hosted Shoot has one control plane pool of one node and at least one node more, with system components in that pool's zones.",
		Why:     "Without provider credentials, every pool must also use AutoInPlaceUpdate.",
		Refuses: examples{
			on(selfHostedSample, set(firstPool+".maximum", "2")),
			on(selfHostedSample, naming("spec.provider.workers", set(secondPool+".minimum", "0"))),
			on(selfHostedSample, naming(secondPool+".systemComponents", set(secondPool+".zones", "[eu-west-1b]"))),
		},
		Accepts: examples{on(selfHostedSample, set(secondPool+".systemComponents.allow", "false"))},
	}
	ruleSelfHostedChange = &validators.Rule{
		ID:      "shoot/self-hosted-change",
		Summary: "A Shoot stays hosted or self-hosted, and its control plane stays in the same pool.",
		Refuses: examples{on(selfHostedSample, naming("spec.provider.workers", update(firstPool+".name", "masters")))},
		Accepts: examples{on(selfHostedSample, update(secondPool+".name", "apps"))},
	}
	ruleBackup = &validators.Rule{
		ID:      "shoot/control-plane-backup",
		Summary: "A control plane's backup has a provider, a Secret in the Shoot's namespace and a region if the provider differs, and stays where it is.",
		Refuses: examples{
			on(selfHostedSample, given(withBackup, set(backupPath+".credentialsRef.namespace", "default"))),
			on(selfHostedSample, given(withBackup, update(backupPath, "null"))),
		},
		Accepts: examples{{Base: selfHostedSample, Change: withBackup}},
	}
	ruleExposure = &validators.Rule{
		ID:      "shoot/control-plane-exposure",
		Summary: "A self-hosted control plane is exposed through DNS or an extension, and its load balancer's settings are valid.",
		Refuses: examples{
			on(selfHostedSample, set(firstPool+".controlPlane.exposure", "{dns: {}, extension: {}}")),
			on(selfHostedSample, set(firstPool+".controlPlane.loadBalancerServices.externalTrafficPolicy", "Nearest")),
		},
		Accepts: examples{on(selfHostedSample, set(firstPool+".controlPlane.exposure", "{extension: {}}"))},
	}
)

// controlPlanePool is the index of the first pool that hosts the control plane, or -1.
func controlPlanePool(shoot *v1beta1.Shoot) int {
	for i := range shoot.Spec.Provider.Workers {
		if shoot.Spec.Provider.Workers[i].ControlPlane != nil {
			return i
		}
	}
	return -1
}

func (c *check) selfHosted() bool {
	return controlPlanePool(c.shoot) >= 0
}

func (c *check) selfHosting() {
	first := controlPlanePool(c.shoot)
	if first < 0 {
		return
	}
	if c.shoot.Namespace != constants.GardenNamespace && c.namespaceKnown() {
		c.Invalid(ruleSelfHosted, c.metaAt.Child("namespace"), "must be garden, since a pool hosts the control plane")
	}
	if c.shoot.Spec.SeedName != nil {
		c.Invalid(ruleSelfHosted, c.specAt.Child("seedName"), "a pool hosts the control plane, so no seed does; remove it")
	}
	if c.shoot.Spec.Hibernation != nil {
		c.Forbidden(ruleSelfHosted, c.specAt.Child("hibernation"), "nothing could wake a Shoot that hosts its own control plane; remove it")
	}
	c.controlPlaneSize(c.poolAt(first), &c.pools()[first])

	var nodes int32
	zones := sets.New[string]()
	for i := range c.pools() {
		pool := &c.pools()[i]
		nodes += pool.Minimum
		if pool.ControlPlane != nil {
			zones.Insert(pool.Zones...)
			c.backup(c.poolAt(i).Child("controlPlane", "backup"), pool.ControlPlane.Backup)
			c.exposure(c.poolAt(i).Child("controlPlane"), pool.ControlPlane)
		}
	}
	if nodes < 2 {
		c.Invalid(ruleSelfHostedPools, c.poolsAt(), "the pools' minimums must add up to 2 or more, since one hosts the control plane")
	}
	for i := range c.pools() {
		pool, s := &c.pools()[i], c.section(ruleSelfHostedPools, c.poolAt(i))
		if pool.ControlPlane != nil && i != first {
			s.invalid("controlPlane", "an earlier pool hosts the control plane; only one may")
		}
		if pool.ControlPlane != nil && !runsSystemComponents(pool) {
			s.child("systemComponents").forbidden("allow", "must be true in the pool that hosts the control plane")
		}
		if runsSystemComponents(pool) && !zones.HasAll(pool.Zones...) {
			s.invalid("systemComponents", "set allow: false, or keep to the zones of the control plane's pool")
		}
		if !hasInfrastructure(c.shoot) && pool.UpdateStrategy != nil && *pool.UpdateStrategy != v1beta1.AutoInPlaceUpdate {
			s.invalid("updateStrategy", "must be AutoInPlaceUpdate, since Gardener has no credentials to replace machines with")
		}
	}
}

func (c *check) controlPlaneSize(at *field.Path, pool *v1beta1.Worker) {
	s := c.section(ruleSelfHostedPools, at)
	if pool.Minimum != 1 || pool.Maximum != 1 {
		s.invalid("minimum", "Gardener hosts a control plane on a single node so far; set minimum and maximum to 1")
	}
	tolerance, highlyAvailable := failureToleranceOf(c.shoot)
	if !highlyAvailable {
		if pool.Maximum != 1 {
			s.invalid("maximum", "must be 1 for a control plane that is not highly available")
		}
		return
	}
	if pool.Maximum != 3 {
		s.invalid("maximum", "must be 3 for a highly available control plane")
	}
	if surge := valueOf(pool.MaxSurge); surge.IntValue() != 1 {
		s.invalid("maxSurge", "must be 1 for a highly available control plane")
	}
	if unavailable := valueOf(pool.MaxUnavailable); unavailable.IntValue() != 1 {
		s.invalid("maxUnavailable", "must be 1 for a highly available control plane")
	}
	if tolerance == v1beta1.FailureToleranceTypeZone && len(pool.Zones) != 3 {
		s.invalid("zones", "must be three, for the control plane to survive the loss of one")
	}
}

func (c *check) backup(at *field.Path, backup *v1beta1.Backup) {
	if backup == nil {
		return
	}
	s := c.section(ruleBackup, at)
	if backup.Provider == "" {
		s.required("provider", "must be the type of the storage provider, such as aws")
	}
	if backup.Provider != c.shoot.Spec.Provider.Type && valueOf(backup.Region) == "" {
		s.required("region", "must be set, since the Shoot's region belongs to another provider")
	}
	gardener.Credentials(fields.At(c.Check, ruleBackup, at.Child("credentialsRef")), backup.CredentialsRef)
	ref := backup.CredentialsRef
	if ref == nil {
		return
	}
	if ref.Namespace != c.shoot.Namespace && c.namespaceKnown() {
		s.child("credentialsRef").forbidden("namespace", "must be the Shoot's own namespace")
	}
	if ref.APIVersion == "security.gardener.cloud/v1alpha1" && ref.Kind == "WorkloadIdentity" {
		s.forbidden("credentialsRef", "backups cannot use a WorkloadIdentity so far; refer to a Secret")
	}
}

func (c *check) exposure(at *field.Path, controlPlane *v1beta1.WorkerControlPlane) {
	s := c.section(ruleExposure, at)
	if exposure := valueOf(controlPlane.Exposure); exposure.Extension != nil {
		if exposure.DNS != nil {
			s.invalid("exposure", "has both dns and extension; keep one")
		}
		if at, name := at.Child("exposure", "extension", "type"), valueOf(exposure.Extension.Type); name == "" {
			c.Required(ruleExposure, at, "must name the extension that exposes the control plane")
		} else {
			gardener.DNSLabel(c.Check, ruleExposure, at, name)
		}
	}
	if services := controlPlane.LoadBalancerServices; services != nil {
		s := s.child("loadBalancerServices")
		c.annotations(ruleExposure, s.at.Child("annotations"), services.Annotations)
		oneOf(s, "externalTrafficPolicy", services.ExternalTrafficPolicy, trafficPolicies...)
		if services.Class != nil {
			gardener.QualifiedName(c.Check, ruleExposure, s.at.Child("class"), *services.Class)
		}
	}
}

func (c *check) backupChanges(at *field.Path, pool, oldPool *v1beta1.Worker) {
	backup, old := valueOf(pool.ControlPlane).Backup, valueOf(oldPool.ControlPlane).Backup
	if old == nil {
		return
	}
	s := c.section(ruleBackup, at.Child("controlPlane", "backup"))
	if backup == nil {
		c.Invalid(ruleBackup, s.at, "cannot be removed; keep it")
		return
	}
	unchanged(s, "provider", backup.Provider, old.Provider)
	unchanged(s, "region", backup.Region, old.Region)
}

func (c *check) selfHostingChanges() {
	switch pool, old := controlPlanePool(c.shoot), controlPlanePool(c.old); {
	case (pool < 0) != (old < 0):
		c.Forbidden(ruleSelfHostedChange, c.poolsAt(), "the control plane cannot move between a seed and a pool; create a new Shoot")
	case pool >= 0 && c.pools()[pool].Name != c.old.Spec.Provider.Workers[old].Name:
		c.Forbidden(ruleSelfHostedChange, c.poolsAt(), "the control plane must stay in the pool %.80q", c.old.Spec.Provider.Workers[old].Name)
	}
}
