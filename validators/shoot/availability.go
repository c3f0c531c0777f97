package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	tolerancePath    = "spec.controlPlane.highAvailability.failureTolerance.type"
	threeZones       = "[eu-west-1a, eu-west-1b, eu-west-1c]"
	acrossThreeZones = "{highAvailability: {failureTolerance: {type: zone}}, zones: " + threeZones + "}"
)

var (
	ruleFailureTolerance = &validators.Rule{
		ID:      "shoot/high-availability",
		Summary: "The failure tolerance is node or zone, is not added during hibernation, and stays once the Shoot has a seed.",
		Refuses: examples{
			set(tolerancePath, "region"),
			given(scheduled, update(tolerancePath, "node")),
			given("spec.controlPlane: null\nstatus.hibernated: true", update(tolerancePath, "node")),
		},
		Accepts: examples{given(scheduled+"spec.controlPlane: null", update(tolerancePath, "zone"))},
	}
	ruleControlPlaneZones = &validators.Rule{
		ID:      "shoot/control-plane-zones",
		Summary: "A control plane is pinned to three zones if it tolerates the loss of one, and else to one; the pin can only be dropped, or widened with the tolerance.",
		Refuses: examples{
			set("spec.controlPlane.zones", "[eu-west-1a]"),
			update("spec.controlPlane.zones", threeZones),
			below(".zones", given("spec.controlPlane: {zones: [eu-west-1d]}", update("spec.controlPlane", acrossThreeZones))),
		},
		Accepts: examples{
			set("spec.controlPlane.zones", threeZones),
			given("spec.controlPlane: {zones: [eu-west-1a]}", update("spec.controlPlane", acrossThreeZones)),
		},
	}
)

func failureToleranceOf(shoot *v1beta1.Shoot) (tolerance v1beta1.FailureToleranceType, isSet bool) {
	availability := valueOf(shoot.Spec.ControlPlane).HighAvailability
	return valueOf(availability).FailureTolerance.Type, availability != nil
}

func toleratesZoneLoss(shoot *v1beta1.Shoot) bool {
	tolerance, _ := failureToleranceOf(shoot)
	return tolerance == v1beta1.FailureToleranceTypeZone
}

func (c *check) toleranceSection() section {
	return c.section(ruleFailureTolerance, field.NewPath("spec", "controlPlane", "highAvailability", "failureTolerance"))
}

func (c *check) failureTolerance() {
	if tolerance, isSet := failureToleranceOf(c.shoot); isSet {
		oneOf(c.toleranceSection(), "type", &tolerance, v1beta1.FailureToleranceTypeNode, v1beta1.FailureToleranceTypeZone)
	}
}

func (c *check) failureToleranceChanges() {
	tolerance, isSet := failureToleranceOf(c.shoot)
	old, wasSet := failureToleranceOf(c.old)
	if isSet && !wasSet && isAsleep(c.shoot) {
		c.toleranceSection().forbidden("type", "cannot be added during hibernation; wake the Shoot up first")
	}
	if wasSet && c.shoot.Spec.SeedName != nil {
		unchanged(c.toleranceSection(), "type", tolerance, old)
	}
}

func (c *check) controlPlaneZones() {
	zones := valueOf(c.shoot.Spec.ControlPlane).Zones
	if len(zones) == 0 {
		return
	}
	at, seen := c.specAt.Child("controlPlane", "zones"), gardener.Seen{}
	for i, zone := range zones {
		if seen.Repeats(zone) {
			c.Duplicate(ruleControlPlaneZones, at.Index(i), "is already listed; name each zone once")
		}
	}
	if spread := toleratesZoneLoss(c.shoot); spread && len(seen) != 3 {
		c.Invalid(ruleControlPlaneZones, at, "must be three different zones, since the failure tolerance is zone")
	} else if !spread && len(seen) != 1 {
		c.Invalid(ruleControlPlaneZones, at, "must be a single zone, unless the failure tolerance is zone")
	}
}

func (c *check) controlPlaneZoneChanges() {
	zones, old := valueOf(c.shoot.Spec.ControlPlane).Zones, valueOf(c.old.Spec.ControlPlane).Zones
	if len(zones) == 0 || slices.Equal(zones, old) {
		return
	}
	widened := len(old) > 0 && toleratesZoneLoss(c.shoot) && !toleratesZoneLoss(c.old) && sets.New(zones...).HasAll(old...)
	if !widened {
		c.Forbidden(ruleControlPlaneZones, c.specAt.Child("controlPlane", "zones"), "can only be removed, or added to in the update that sets the failure tolerance to zone")
	}
}
