package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	tolerancePath    = "spec.controlPlane.highAvailability.failureTolerance.type"
	threeZones       = "[eu-west-1a, eu-west-1b, eu-west-1c]"
	acrossThreeZones = "{highAvailability: {failureTolerance: {type: zone}}, zones: " + threeZones + "}"
)

var (
	availabilityRules = []*validators.Rule{ruleFailureTolerance, ruleControlPlaneZones}

	ruleFailureTolerance = &validators.Rule{
		ID:      "shoot/high-availability",
		Summary: "The failure tolerance is node or zone, is not added during hibernation, and stays once the Shoot has a seed.",
		Refuses: []validators.Example{
			{Change: tolerancePath + ": region", Field: tolerancePath},
			{As: validators.AsUpdate, Before: scheduled, Change: tolerancePath + ": node", Field: tolerancePath},
			{As: validators.AsUpdate, Before: "spec.controlPlane: null\nstatus.hibernated: true", Change: tolerancePath + ": node", Field: tolerancePath},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: scheduled + "spec.controlPlane: null", Change: tolerancePath + ": zone"}},
	}
	ruleControlPlaneZones = &validators.Rule{
		ID:      "shoot/control-plane-zones",
		Summary: "A control plane is pinned to three zones if it tolerates the loss of one, and else to one; the pin can only be dropped, or widened with the tolerance.",
		Refuses: []validators.Example{
			{Change: "spec.controlPlane.zones: [eu-west-1a]", Field: "spec.controlPlane.zones"},
			{As: validators.AsUpdate, Change: "spec.controlPlane.zones: " + threeZones, Field: "spec.controlPlane.zones"},
			{As: validators.AsUpdate, Before: "spec.controlPlane: {zones: [eu-west-1d]}", Change: "spec.controlPlane: " + acrossThreeZones, Field: "spec.controlPlane.zones"},
		},
		Accepts: []validators.Example{
			{Change: "spec.controlPlane.zones: " + threeZones},
			{As: validators.AsUpdate, Before: "spec.controlPlane: {zones: [eu-west-1a]}", Change: "spec.controlPlane: " + acrossThreeZones},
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

var toleranceAt = field.NewPath(tolerancePath)

func (c *check) failureTolerance() {
	if tolerance, isSet := failureToleranceOf(c.shoot); isSet {
		fields.OneOf(c.field(ruleFailureTolerance, toleranceAt), &tolerance, v1beta1.FailureToleranceTypeNode, v1beta1.FailureToleranceTypeZone)
	}
}

func (c *check) failureToleranceChanges() {
	tolerance, isSet := failureToleranceOf(c.shoot)
	old, wasSet := failureToleranceOf(c.old)
	if isSet && !wasSet && isHibernated(c.shoot) {
		c.Forbidden(ruleFailureTolerance, toleranceAt, "cannot be added during hibernation; wake the Shoot up first")
	}
	if wasSet && c.shoot.Spec.SeedName != nil {
		fields.Unchanged(c.field(ruleFailureTolerance, toleranceAt), tolerance, old)
	}
}

func (c *check) controlPlaneZones() {
	zones := valueOf(c.shoot.Spec.ControlPlane).Zones
	if len(zones) == 0 {
		return
	}
	at, seen := c.specAt.Child("controlPlane", "zones"), fields.Seen{}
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
