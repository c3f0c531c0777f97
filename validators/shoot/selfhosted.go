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
	selfHostedRules = []*validators.Rule{ruleSelfHosted, ruleSelfHostedPools, ruleSelfHostedChange, ruleBackup, ruleExposure}

	ruleSelfHosted = &validators.Rule{
		ID:      "shoot/self-hosted",
		Summary: "A Shoot that hosts its own control plane is in the garden namespace, has no seed and never hibernates.",
		Refuses: []validators.Example{
			{Base: selfHostedSample, Change: "metadata.namespace: garden-shop", Field: "metadata.namespace"},
			{Base: selfHostedSample, Change: "spec.seedName: aws-eu1", Field: "spec.seedName"},
			{Base: selfHostedSample, Change: "spec.hibernation: {enabled: false}", Field: "spec.hibernation"},
		},
		Accepts: []validators.Example{{Base: selfHostedSample}},
	}
	ruleSelfHostedPools = &validators.Rule{
		ID:      "shoot/self-hosted-pools",
		Summary: "A self-hosted Shoot has one control plane pool of one node and at least one node more, with system components in that pool's zones.",
		Why:     "Without provider credentials, every pool must also use AutoInPlaceUpdate.",
		Refuses: []validators.Example{
			{Base: selfHostedSample, Change: firstPool + ".maximum: 2", Field: firstPool + ".maximum"},
			{Base: selfHostedSample, Change: secondPool + ".minimum: 0", Field: "spec.provider.workers"},
			{Base: selfHostedSample, Change: secondPool + ".zones: [eu-west-1b]", Field: secondPool + ".systemComponents"},
		},
		Accepts: []validators.Example{{Base: selfHostedSample, Change: secondPool + ".systemComponents.allow: false"}},
	}
	ruleSelfHostedChange = &validators.Rule{
		ID:      "shoot/self-hosted-change",
		Summary: "A Shoot stays hosted or self-hosted, and its control plane stays in the same pool.",
		Refuses: []validators.Example{{Base: selfHostedSample, As: validators.AsUpdate, Change: firstPool + ".name: masters", Field: "spec.provider.workers"}},
		Accepts: []validators.Example{{Base: selfHostedSample, As: validators.AsUpdate, Change: secondPool + ".name: apps"}},
	}
	ruleBackup = &validators.Rule{
		ID:      "shoot/control-plane-backup",
		Summary: "A control plane's backup has a provider, a Secret in the Shoot's namespace and a region if the provider differs, and stays where it is.",
		Refuses: []validators.Example{
			{Base: selfHostedSample, Before: withBackup, Change: backupPath + ".credentialsRef.namespace: default", Field: backupPath + ".credentialsRef.namespace"},
			{Base: selfHostedSample, As: validators.AsUpdate, Before: withBackup, Change: backupPath + ": null", Field: backupPath},
		},
		Accepts: []validators.Example{{Base: selfHostedSample, Change: withBackup}},
	}
	ruleExposure = &validators.Rule{
		ID:      "shoot/control-plane-exposure",
		Summary: "A self-hosted control plane is exposed through DNS or an extension, and its load balancer's settings are valid.",
		Refuses: []validators.Example{
			{Base: selfHostedSample, Change: firstPool + ".controlPlane.exposure: {dns: {}, extension: {}}", Field: firstPool + ".controlPlane.exposure"},
			{Base: selfHostedSample, Change: firstPool + ".controlPlane.loadBalancerServices.externalTrafficPolicy: Nearest", Field: firstPool + ".controlPlane.loadBalancerServices.externalTrafficPolicy"},
		},
		Accepts: []validators.Example{{Base: selfHostedSample, Change: firstPool + ".controlPlane.exposure: {extension: {}}"}},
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

// bringsOwnMachines says that the Shoot runs on machines that Gardener does not manage.
func (c *check) bringsOwnMachines() bool {
	return !hasInfrastructure(c.shoot) && c.selfHosted()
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
		pool, f := &c.pools()[i], c.field(ruleSelfHostedPools, c.poolAt(i))
		if pool.ControlPlane != nil && i != first {
			f.Child("controlPlane").Invalid("an earlier pool hosts the control plane; only one may")
		}
		if pool.ControlPlane != nil && !runsSystemComponents(pool) {
			f.Child("systemComponents").Child("allow").Forbidden("must be true in the pool that hosts the control plane")
		}
		if runsSystemComponents(pool) && !zones.HasAll(pool.Zones...) {
			f.Child("systemComponents").Invalid("set allow: false, or keep to the zones of the control plane's pool")
		}
		if !hasInfrastructure(c.shoot) && pool.UpdateStrategy != nil && *pool.UpdateStrategy != v1beta1.AutoInPlaceUpdate {
			f.Child("updateStrategy").Invalid("must be AutoInPlaceUpdate, since Gardener has no credentials to replace machines with")
		}
	}
}

func (c *check) controlPlaneSize(at *field.Path, pool *v1beta1.Worker) {
	f := c.field(ruleSelfHostedPools, at)
	if pool.Minimum != 1 || pool.Maximum != 1 {
		f.Child("minimum").Invalid("Gardener hosts a control plane on a single node so far; set minimum and maximum to 1")
	}
	tolerance, highlyAvailable := failureToleranceOf(c.shoot)
	if !highlyAvailable {
		if pool.Maximum != 1 {
			f.Child("maximum").Invalid("must be 1 for a control plane that is not highly available")
		}
		return
	}
	if pool.Maximum != 3 {
		f.Child("maximum").Invalid("must be 3 for a highly available control plane")
	}
	if surge := valueOf(pool.MaxSurge); surge.IntValue() != 1 {
		f.Child("maxSurge").Invalid("must be 1 for a highly available control plane")
	}
	if unavailable := valueOf(pool.MaxUnavailable); unavailable.IntValue() != 1 {
		f.Child("maxUnavailable").Invalid("must be 1 for a highly available control plane")
	}
	if tolerance == v1beta1.FailureToleranceTypeZone && len(pool.Zones) != 3 {
		f.Child("zones").Invalid("must be three, for the control plane to survive the loss of one")
	}
}

func (c *check) backup(at *field.Path, backup *v1beta1.Backup) {
	if backup == nil {
		return
	}
	f := c.field(ruleBackup, at)
	if backup.Provider == "" {
		f.Child("provider").Required("must be the type of the storage provider, such as aws")
	}
	if backup.Provider != c.shoot.Spec.Provider.Type && valueOf(backup.Region) == "" {
		f.Child("region").Required("must be set, since the Shoot's region belongs to another provider")
	}
	gardener.Credentials(f.Child("credentialsRef"), backup.CredentialsRef)
	ref := backup.CredentialsRef
	if ref == nil {
		return
	}
	if ref.Namespace != c.shoot.Namespace && c.namespaceKnown() {
		f.Child("credentialsRef").Child("namespace").Forbidden("must be the Shoot's own namespace")
	}
	if ref.APIVersion == "security.gardener.cloud/v1alpha1" && ref.Kind == "WorkloadIdentity" {
		f.Child("credentialsRef").Forbidden("backups cannot use a WorkloadIdentity so far; refer to a Secret")
	}
}

func (c *check) exposure(at *field.Path, controlPlane *v1beta1.WorkerControlPlane) {
	f := c.field(ruleExposure, at)
	if exposure := valueOf(controlPlane.Exposure); exposure.Extension != nil {
		if exposure.DNS != nil {
			f.Child("exposure").Invalid("has both dns and extension; keep one")
		}
		requiredName(f.Child("exposure").Child("extension").Child("type"), valueOf(exposure.Extension.Type), fields.DNSLabel,
			"must name the extension that exposes the control plane")
	}
	if services := controlPlane.LoadBalancerServices; services != nil {
		f := f.Child("loadBalancerServices")
		fields.Annotations(f.Child("annotations"), services.Annotations)
		fields.OneOf(f.Child("externalTrafficPolicy"), services.ExternalTrafficPolicy, trafficPolicies...)
		if services.Class != nil {
			fields.Is(f.Child("class"), *services.Class, fields.LabelKey)
		}
	}
}

func (c *check) backupChanges(at *field.Path, pool, oldPool *v1beta1.Worker) {
	backup, old := valueOf(pool.ControlPlane).Backup, valueOf(oldPool.ControlPlane).Backup
	if old == nil {
		return
	}
	f := c.field(ruleBackup, at.Child("controlPlane", "backup"))
	if backup == nil {
		f.Invalid("cannot be removed; keep it")
		return
	}
	fields.Unchanged(f.Child("provider"), backup.Provider, old.Provider)
	fields.Unchanged(f.Child("region"), backup.Region, old.Region)
}

func (c *check) selfHostingChanges() {
	switch pool, old := controlPlanePool(c.shoot), controlPlanePool(c.old); {
	case (pool < 0) != (old < 0):
		c.Forbidden(ruleSelfHostedChange, c.poolsAt(), "the control plane cannot move between a seed and a pool; create a new Shoot")
	case pool >= 0 && c.pools()[pool].Name != c.old.Spec.Provider.Workers[old].Name:
		c.Forbidden(ruleSelfHostedChange, c.poolsAt(), "the control plane must stay in the pool %.80q", c.old.Spec.Provider.Workers[old].Name)
		c.backupChanges(c.poolAt(pool), &c.pools()[pool], &c.old.Spec.Provider.Workers[old])
	}
}
