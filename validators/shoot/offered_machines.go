package shoot

import (
	"fmt"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

var (
	offeredMachineRules = []*validators.Rule{ruleOfferedMachineType, ruleOfferedVolumeType, ruleVolumeMinimum, ruleReservation}

	ruleOfferedMachineType = &validators.Rule{
		ID:      "shoot/offered-machine-type",
		Summary: "A machine type that is set or changed is usable, has the pool's architecture, and is available in all its zones.",
		Refuses: []validators.Example{
			{With: awsProfile, Change: "spec.provider.workers[0].machine.type: m6i.larg", Field: "spec.provider.workers[0].machine.type"},
			{With: awsProfile, Change: "spec.provider.workers[1].zones: [eu-west-1b]", Field: "spec.provider.workers[1].machine.type"},
		},
		Accepts: []validators.Example{{With: awsProfile, As: validators.AsStored, Change: "spec.provider.workers[0].machine.type: m4.large"}},
	}
	ruleOfferedVolumeType = &validators.Rule{
		ID:      "shoot/offered-volume-type",
		Summary: "A root volume's type that is set or changed is usable, and available in all the pool's zones.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].volume.type: io1", Field: "spec.provider.workers[0].volume.type"}},
		Accepts: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].volume.type: null"}},
	}
	ruleVolumeMinimum = &validators.Rule{
		ID:      "shoot/volume-minimum",
		Summary: "A root volume is as large as the CloudProfile asks for its type and its machine type.",
		Refuses: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].volume.size: 19Gi", Field: "spec.provider.workers[0].volume.size"}},
		Accepts: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].volume.size: 20Gi"}},
	}
	ruleReservation = &validators.Rule{
		ID:      "shoot/reservation",
		Summary: "The kubelet reserves less CPU and memory than the machine type has.",
		Why: "Gardener checks only the pools that have a kubernetes section. One without kubelet settings is judged by those of " +
			"the last pool before it that has some, or else by the Shoot's.",
		Refuses: []validators.Example{{With: awsProfile, Change: kubeletPath + ".kubeReserved.memory: 16Gi", Field: kubeletPath + ".kubeReserved.memory"}},
		Accepts: []validators.Example{{With: awsProfile, Change: kubeletPath + ".kubeReserved.memory: 4Gi"}},
	}
)

func (c *check) offeredMachineType(at *field.Path, pool, old *v1beta1.Worker) {
	machine := &pool.Machine
	if old != nil && machine.Type == old.Machine.Type && fields.Same(machine.Architecture, old.Machine.Architecture) {
		return
	}
	architecture, zones := c.architectureOf(machine), c.zonesOf(pool)
	obstacle := func(t *landscape.MachineType) string {
		switch {
		case t == nil:
			return "is not offered"
		case !valueOf(t.Spec.Usable):
			return "is marked as not usable"
		case t.Architecture != architecture:
			return "does not have the pool's architecture"
		}
		return unavailableIn(zones, t.Spec.Name, func(zone v1beta1.AvailabilityZone) []string { return zone.UnavailableMachineTypes })
	}
	if reason := obstacle(c.profile.MachineType(machine.Type)); reason != "" {
		offered := namesOf(c.profile.MachineTypes, func(t *landscape.MachineType) (string, bool) { return t.Spec.Name, obstacle(t) == "" })
		c.NotSupported(ruleOfferedMachineType, at.Child("machine", "type"), "in %s, %.80q %s; for %.20s in these zones, %s",
			c.profile, machine.Type, reason, architecture, choicesFor(machine.Type, offered))
	}
}

// zonesOf is those of the pool's zones that the region has.
func (c *check) zonesOf(pool *v1beta1.Worker) []v1beta1.AvailabilityZone {
	return slices.DeleteFunc(slices.Clone(valueOf(c.region()).Zones), func(zone v1beta1.AvailabilityZone) bool {
		return !slices.Contains(pool.Zones, zone.Name)
	})
}

func unavailableIn(zones []v1beta1.AvailabilityZone, name string, unavailable func(v1beta1.AvailabilityZone) []string) string {
	for _, zone := range zones {
		if slices.Contains(unavailable(zone), name) {
			return "is not available in " + zone.Name
		}
	}
	return ""
}

func (c *check) offeredVolume(at *field.Path, pool, old *v1beta1.Worker) {
	if valueOf(pool.Volume).Type == nil {
		return
	}
	c.volumeMinimum(at, pool)
	if old != nil && fields.Same(pool.Volume.Type, valueOf(old.Volume).Type) {
		return
	}
	zones := c.zonesOf(pool)
	obstacle := func(name string) string {
		switch t := c.profile.VolumeType(name); {
		case t == nil:
			return "is not offered"
		case !valueOf(t.Usable):
			return "is marked as not usable"
		}
		return unavailableIn(zones, name, func(zone v1beta1.AvailabilityZone) []string { return zone.UnavailableVolumeTypes })
	}
	if name := *pool.Volume.Type; obstacle(name) != "" {
		offered := namesOf(c.profile.Spec.VolumeTypes, func(t v1beta1.VolumeType) (string, bool) { return t.Name, obstacle(t.Name) == "" })
		c.NotSupported(ruleOfferedVolumeType, at.Child("volume", "type"), "in %s, %.80q %s; %s", c.profile, name, obstacle(name), choicesFor(name, offered))
	}
}

func (c *check) volumeMinimum(at *field.Path, pool *v1beta1.Worker) {
	volumeType := *pool.Volume.Type
	least, owner := valueOf(c.profile.VolumeType(volumeType)).MinSize, volumeType
	if t := c.profile.MachineType(pool.Machine.Type); t != nil {
		if storage := valueOf(t.Spec.Storage); storage.Type == volumeType && storage.MinSize != nil && (least == nil || isBelow(*least, *storage.MinSize)) {
			least, owner = storage.MinSize, fmt.Sprintf("%s on %s", volumeType, t.Spec.Name)
		}
	}
	if least == nil || jsonscan.IsOddQuantity([]byte(pool.Volume.VolumeSize)) {
		return
	}
	if size, err := resource.ParseQuantity(pool.Volume.VolumeSize); err == nil && isBelow(size, *least) {
		c.Invalid(ruleVolumeMinimum, at.Child("volume", "size"), "must be %s or more, the minimum that %s sets for %s", quantityText(*least), c.profile, owner)
	}
}

// isBelow and quantityText take copies, as a Quantity's methods write to it and a profile is shared.
func isBelow(a, b resource.Quantity) bool { return a.Cmp(b) < 0 }

func quantityText(q resource.Quantity) string { return q.String() }

func (c *check) reservations() {
	kubelet, at := c.shoot.Spec.Kubernetes.Kubelet, c.specAt
	for i := range c.pools() {
		pool := &c.pools()[i]
		if own := valueOf(pool.Kubernetes).Kubelet; own != nil {
			kubelet, at = own, c.poolAt(i)
		}
		machineType := c.profile.MachineType(pool.Machine.Type)
		if pool.Kubernetes == nil || kubelet == nil || machineType == nil {
			continue
		}
		leaveSome := func(name string, reserved, capacity resource.Quantity) {
			if !isBelow(reserved, capacity) {
				c.About(pool.Name).Invalid(ruleReservation, at.Child("kubernetes", "kubelet", "kubeReserved", name),
					"%s leaves nothing of this pool's %s; reserve less than its %s", quantityText(reserved), pool.Machine.Type, quantityText(capacity))
			}
		}
		reserved := valueOf(kubelet.KubeReserved)
		leaveSome("cpu", valueOf(reserved.CPU), machineType.Spec.CPU)
		leaveSome("memory", valueOf(reserved.Memory), machineType.Spec.Memory)
	}
}
