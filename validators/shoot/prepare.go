package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
)

// prepare does to the Shoot what Gardener's API server does before it validates.
func (c *check) prepare() {
	if c.Manifest {
		c.fillManifest()
	}
	c.chooseVersion()
	c.nameGenerated = generateName(c.shoot)
	if c.old != nil && valueOf(c.shoot.Spec.Maintenance).TimeWindow == nil {
		// Leaving the window to Gardener is no change.
		ensure(&c.old.Spec.Maintenance).TimeWindow = nil
	}
	applyDefaults(c.shoot)

	switch c.Operation {
	case validators.Create:
		c.shoot.Status, c.shoot.Generation = v1beta1.ShootStatus{}, 1
	case validators.Update:
		generateName(c.old)
		applyDefaults(c.old)
		c.shoot.Status = c.old.Status
	case validators.Stored:
		c.old = c.shoot
	}

	c.readOperations()
	if c.old != nil {
		c.startReconciliation()
	}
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

// generateName gives a nameless Shoot a name of the shape that a server would.
func generateName(shoot *v1beta1.Shoot) bool {
	const suffix, maxPrefix = "abcde", 58
	if shoot.Name != "" || shoot.GenerateName == "" {
		return false
	}
	shoot.Name = shoot.GenerateName[:min(len(shoot.GenerateName), maxPrefix)] + suffix
	return true
}

// startReconciliation raises the generation if the update calls for work. Only an
// update that calls for none by itself has its operations tidied.
func (c *check) startReconciliation() {
	if len(c.now.operations) == 0 && c.shoot.Generation >= max(c.old.Generation, 0) {
		return
	}
	deletionStarts := c.shoot.DeletionTimestamp != nil && c.old.DeletionTimestamp == nil
	if c.specRollsOut() || deletionStarts || (forcesDeletion(c.shoot) && !forcesDeletion(c.old)) || c.consumeOperations() {
		c.shoot.Generation = c.old.Generation + 1
	}
}

func (c *check) specRollsOut() bool {
	if valueOf(c.shoot.Spec.Maintenance.ConfineSpecUpdateRollout) {
		return wantsHibernation(c.shoot) != wantsHibernation(c.old)
	}
	return !c.sameSpec()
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
	return same(spec, oldSpec)
}

// syncCloudProfile reconciles cloudProfile with the older cloudProfileName.
func (c *check) syncCloudProfile() {
	if c.shoot.DeletionTimestamp != nil {
		return
	}
	spec := &c.shoot.Spec
	if spec.CloudProfile != nil {
		inherit(&spec.CloudProfile.Kind, constants.CloudProfileReferenceKindCloudProfile)
	}
	leftOver := c.old != nil && spec.CloudProfile != nil && spec.CloudProfile.Kind == constants.CloudProfileReferenceKindCloudProfile &&
		valueOf(spec.CloudProfileName) == spec.CloudProfile.Name && valueOf(c.old.Spec.CloudProfileName) == spec.CloudProfile.Name
	if leftOver && c.version.since(34) {
		spec.CloudProfileName = nil
	}
}
