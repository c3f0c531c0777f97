package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
)

// prepare does to the Shoot what Gardener's API server does before it validates.
func (c *check) prepare() {
	c.profile, _ = c.findProfile(profileOf(&c.shoot.Spec))
	if c.Manifest {
		c.fillManifest()
	}
	c.seed, _ = c.findSeed(c.shoot.Spec.SeedName)
	c.coreDNSMode()
	switch c.Operation {
	case validators.Create:
		c.shoot.Status = v1beta1.ShootStatus{}
	case validators.Update:
		if valueOf(c.shoot.Spec.Maintenance).TimeWindow == nil {
			// Leaving the window to Gardener is no change.
			ensure(&c.old.Spec.Maintenance).TimeWindow = nil
		}
		applyDefaults(c.old)
		c.shoot.Status = c.old.Status
	case validators.Stored:
	}
	applyDefaults(c.shoot)
	c.complete()
	c.chooseVersion()
	c.readOperations()
	c.dropHandledOperations()
	c.syncCloudProfile()
}

func applyDefaults(shoot *v1beta1.Shoot) {
	// Gardener draws a missing window at random, and a verdict must not depend on chance.
	inherit(&ensure(&shoot.Spec.Maintenance).TimeWindow, &v1beta1.MaintenanceTimeWindow{Begin: "000000+0000", End: "010000+0000"})
	v1beta1.SetObjectDefaults_Shoot(shoot)
	dropEmptyImageVersions(shoot)
}

// dropEmptyImageVersions makes "" and unset the same, as they are to Gardener.
func dropEmptyImageVersions(shoot *v1beta1.Shoot) {
	for i := range shoot.Spec.Provider.Workers {
		if image := shoot.Spec.Provider.Workers[i].Machine.Image; image != nil && valueOf(image.Version) == "" {
			image.Version = nil
		}
	}
}

// changeReconciles says that an update starts a reconciliation, whatever operations it requests.
func (c *check) changeReconciles() bool {
	switch {
	case c.shoot.DeletionTimestamp != nil && c.old.DeletionTimestamp == nil, forcesDeletion(c.shoot) && !forcesDeletion(c.old):
		return true
	case valueOf(c.shoot.Spec.Maintenance.ConfineSpecUpdateRollout):
		return wantsHibernation(c.shoot) != wantsHibernation(c.old)
	default:
		return !c.sameSpec()
	}
}

// sameSpec compares the two specs as Gardener would store them.
func (c *check) sameSpec() bool {
	if c.old == c.shoot {
		return true
	}
	spec, oldSpec := c.shoot.Spec, c.old.Spec
	if !c.inTemplate {
		spec.DNS = withSyncedCredentials(spec.DNS, parseVersion(spec.Kubernetes.Version))
		oldSpec.DNS = withSyncedCredentials(oldSpec.DNS, parseVersion(oldSpec.Kubernetes.Version))
	}
	return sameContent(spec, oldSpec)
}

// syncCloudProfile gives cloudProfile its default kind. From Kubernetes 1.34 on, an
// update drops a cloudProfileName that is unchanged and only repeats cloudProfile. A binding does neither.
func (c *check) syncCloudProfile() {
	spec := &c.shoot.Spec
	if spec.CloudProfile == nil || c.shoot.DeletionTimestamp != nil || c.SubResource == bindingSubResource {
		return
	}
	inherit(&spec.CloudProfile.Kind, constants.CloudProfileReferenceKindCloudProfile)
	name := valueOf(spec.CloudProfileName)
	repeats := spec.CloudProfile.Kind == constants.CloudProfileReferenceKindCloudProfile && spec.CloudProfile.Name == name
	if c.version.since(34) && repeats && c.old != nil && valueOf(c.old.Spec.CloudProfileName) == name {
		spec.CloudProfileName = nil
	}
}
