package cloudprofile

import (
	"regexp"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const firstMachine = "spec.machineTypes[0]"

var (
	machineRules = []*validators.Rule{ruleMachineTypes, ruleVolumeTypes}

	ruleMachineTypes = &validators.Rule{
		ID:      "shoot/cloudprofile-machine-types",
		Summary: "A CloudProfile has machine types, each with a name of its own, no negative amount, and either a size or a minimum size of its storage.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.machineTypes[1].name: m6i.large", Field: "spec.machineTypes[1].name"},
			{Base: sample, Change: firstMachine + ".storage: {class: standard, type: gp3, size: 50Gi, minSize: 20Gi}", Field: firstMachine + ".storage"},
		},
		Accepts: []validators.Example{{Base: sample, Change: firstMachine + ".storage: {class: standard, type: gp3, minSize: 20Gi}"}},
	}
	ruleVolumeTypes = &validators.Rule{
		ID:      "shoot/cloudprofile-volume-types",
		Summary: "Each volume type of a CloudProfile has a name of its own, a class, and no negative minimum size.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.volumeTypes[0].class: null", Field: "spec.volumeTypes[0].class"},
			{Base: sample, Change: "spec.volumeTypes[0].name: general purpose", Field: "spec.volumeTypes[0].name"},
		},
		Accepts: []validators.Example{{Base: sample, Change: "spec.volumeTypes[0].name: __DEFAULT__"}},
	}
)

func (c *check) machineTypes(list fields.Field) {
	list = list.Under(ruleMachineTypes)
	atLeastOne(list, len(c.spec.MachineTypes), "machine type")
	names := fields.Seen{}
	for i, machine := range c.spec.MachineTypes {
		f := list.Index(i)
		if fields.PresentAs(f.Child("name"), machine.Name, plainName) {
			once(f.Child("name"), machine.Name, names)
		}
		fields.NonNegativeQuantity(f.Child("cpu"), &machine.CPU)
		fields.NonNegativeQuantity(f.Child("gpu"), &machine.GPU)
		fields.NonNegativeQuantity(f.Child("memory"), &machine.Memory)
		c.machineCapabilities(f, &machine)
		if storage, f := machine.Storage, f.Child("storage"); storage != nil {
			if (storage.StorageSize == nil) == (storage.MinSize == nil) {
				f.Invalid("must have exactly one of size and minSize")
			}
			fields.NonNegativeQuantity(f.Child("size"), storage.StorageSize)
			fields.NonNegativeQuantity(f.Child("minSize"), storage.MinSize)
		}
	}
}

var volumeTypeName = regexp.MustCompile(`^[\w.-]{1,63}$`)

func (c *check) volumeTypes(list fields.Field) {
	names := fields.Seen{}
	for i, volume := range c.spec.VolumeTypes {
		f := list.Under(ruleVolumeTypes).Index(i)
		if volumeTypeName.MatchString(volume.Name) {
			once(f.Child("name"), volume.Name, names)
		} else {
			f.Child("name").Invalid("must be 1 to 63 letters, digits, '-', '_' or '.'")
		}
		fields.PresentAs(f.Child("class"), volume.Class, plainName)
		fields.NonNegativeQuantity(f.Child("minSize"), volume.MinSize)
	}
}
