package cloudprofile

import (
	"maps"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	capabilityGate = "CloudProfileCapabilities"
	architecture   = constants.ArchitectureName
	reservedPrefix = "gardener-"

	oneArchitecture  = "spec.machineCapabilities: [{name: architecture, values: [amd64]}, {name: boot, values: [uefi, bios]}]\n"
	twoArchitectures = "spec.machineCapabilities: [{name: architecture, values: [amd64, arm64]}]\n"
)

var (
	capabilityRules = []*validators.Rule{ruleDefinitions, ruleCapabilities, ruleArchitecture}

	ruleDefinitions = &validators.Rule{
		ID:      "shoot/cloudprofile-capability-definitions",
		Summary: "The machineCapabilities of a CloudProfile have names of their own and values, and one of them is architecture.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.machineCapabilities: [{name: disk, values: [nvme]}]", Field: "spec.machineCapabilities"},
			{Base: sample, Before: oneArchitecture, Change: "spec.machineCapabilities[1].name: gardener-boot", Field: "spec.machineCapabilities[1].name"},
		},
		Accepts: []validators.Example{{Base: sample, Change: oneArchitecture}},
	}
	ruleCapabilities = &validators.Rule{
		ID:      "shoot/cloudprofile-capabilities",
		Summary: "The machine types and image flavors of a CloudProfile have only the capabilities and values that it defines.",
		Refuses: []validators.Example{
			{Base: sample, Change: firstMachine + ".capabilities.boot: [uefi]", Field: firstMachine + ".capabilities"},
			{Base: sample, Before: oneArchitecture, Change: newestImage + ".capabilityFlavors: [{boot: [pxe]}]", Field: newestImage + ".capabilityFlavors[0].boot[0]"},
		},
		Accepts: []validators.Example{{Base: sample, Before: oneArchitecture, Change: firstMachine + ".capabilities.boot: [uefi]"}},
	}
	ruleArchitecture = &validators.Rule{
		ID:      "shoot/cloudprofile-architecture",
		Summary: "Each machine type and image flavor of a CloudProfile has one architecture, amd64 or arm64, and the older architecture fields agree with it.",
		Why:     "Where two architectures are defined, every image version needs flavors. Gardener derives them only in the update that first adds machineCapabilities.",
		Refuses: []validators.Example{
			{Base: sample, Change: firstMachine + ".architecture: x86_64", Field: firstMachine + ".architecture"},
			{Base: sample, Before: oneArchitecture, Change: newestImage + ".architectures: [arm64]", Field: newestImage + ".architectures[0]"},
			{Base: sample, Change: twoArchitectures, Field: newestImage + ".capabilityFlavors"},
		},
		Accepts: []validators.Example{{Base: sample, As: validators.AsUpdate, Change: twoArchitectures}},
	}
)

// definitions has the values of each capability. It is empty in a profile without machineCapabilities.
type definitions map[string]sets.Set[string]

func definitionsOf(spec *v1beta1.CloudProfileSpec) definitions {
	defined := definitions{}
	for _, capability := range spec.MachineCapabilities {
		defined[capability.Name] = sets.New(capability.Values...)
	}
	return defined
}

func (d definitions) add(capabilities v1beta1.Capabilities) {
	for name, values := range capabilities {
		if d[name] == nil {
			d[name] = sets.New[string]()
		}
		d[name].Insert(values...)
	}
}

func (c *check) capabilityDefinitions(list fields.Field) {
	if len(c.defined) == 0 {
		return
	}
	list = list.Under(ruleDefinitions)
	if on, named := c.gates[capabilityGate]; named && !on {
		list.Under(ruleGate).Forbidden("needs Gardener's gate %s, which is off; use the architecture fields", capabilityGate)
	}
	if c.defined[architecture] == nil {
		list.Required("must define the capability %s", architecture)
	}
	names := fields.Seen{}
	for i, capability := range c.spec.MachineCapabilities {
		f := list.Index(i)
		if fields.PresentAs(f.Child("name"), capability.Name, plainName) {
			once(f.Child("name"), capability.Name, names)
		}
		if strings.HasPrefix(capability.Name, reservedPrefix) {
			f.Child("name").Forbidden("names that start with %s are Gardener's own; use another", reservedPrefix)
		}
		atLeastOne(f.Child("values"), len(capability.Values), "value")
		for j, value := range capability.Values {
			if f := f.Child("values").Index(j); capability.Name == architecture {
				fields.OneOf(f, &value, constants.ValidArchitectures...)
			} else {
				fields.PresentAs(f, value, plainName)
			}
		}
	}
}

func (c *check) hadCapabilities() bool {
	return c.old != nil && len(c.old.Spec.MachineCapabilities) > 0
}

// derivesCapabilities says that Gardener makes them from the older fields, where a machine type or image version has none.
func (c *check) derivesCapabilities() bool {
	return c.old != nil && !c.hadCapabilities() && c.severalArchitectures
}

// withoutDefinitions lets the update that removes machineCapabilities keep their uses, which Gardener then drops.
func (c *check) withoutDefinitions(f fields.Field, uses int) {
	if uses > 0 && !c.hadCapabilities() {
		f.Under(ruleCapabilities).Forbidden("needs spec.machineCapabilities; define them there, or remove this")
	}
}

func (c *check) onlyDefined(f fields.Field, capabilities v1beta1.Capabilities) {
	for _, name := range slices.Sorted(maps.Keys(capabilities)) {
		f, defined := f.Under(ruleCapabilities).Member(name), c.defined[name]
		if defined == nil {
			f.NotSupported("must be one of spec.machineCapabilities")
			continue
		}
		for i, value := range capabilities[name] {
			if !defined.Has(value) {
				f.Index(i).NotSupported("must be one of the values that spec.machineCapabilities has for %s", name)
			}
		}
	}
	if len(capabilities[architecture]) > 1 {
		f.Under(ruleArchitecture).Child(architecture).Invalid("must have a single value")
	}
}

func (c *check) machineCapabilities(f fields.Field, machine *v1beta1.MachineType) {
	older, named := f.Under(ruleArchitecture).Child("architecture"), machine.Capabilities[architecture]
	if len(c.defined) == 0 {
		fields.OneOf(older, machine.Architecture, constants.ValidArchitectures...)
		c.withoutDefinitions(f.Child("capabilities"), len(machine.Capabilities))
		return
	}
	c.onlyDefined(f.Child("capabilities"), machine.Capabilities)
	if c.derivesCapabilities() && len(machine.Capabilities) == 0 {
		c.derivable(older, c.architectureOf(machine))
	}
	if given := ptr.Deref(machine.Architecture, ""); given != "" {
		fields.OneOf(older, &given, constants.ValidArchitectures...)
		if len(named) == 1 && named[0] != given {
			older.Invalid("must be the same as capabilities.architecture, or left out")
		}
	}
}

func (c *check) derivable(f fields.Field, value string) {
	if !c.defined[architecture].Has(value) {
		f.NotSupported("Gardener makes a capability of %.20q, so spec.machineCapabilities must define that architecture", value)
	}
}

func (c *check) imageCapabilities(f fields.Field, v *v1beta1.MachineImageVersion) {
	older, flavors := f.Under(ruleArchitecture).Child("architectures"), f.Under(ruleArchitecture).Child("capabilityFlavors")
	switch {
	case len(c.defined) == 0:
		for i := range v.Architectures {
			fields.OneOf(older.Index(i), &v.Architectures[i], constants.ValidArchitectures...)
		}
		c.withoutDefinitions(flavors, len(v.CapabilityFlavors))
	case len(v.CapabilityFlavors) > 0 || !c.severalArchitectures:
		c.flavors(flavors, older, v)
	case !c.derivesCapabilities():
		flavors.Required("must have a flavor for each architecture of this version, since spec.machineCapabilities defines several")
	case len(v.Architectures) == 0:
		c.derivable(older, constants.ArchitectureAMD64)
	default:
		for i, value := range v.Architectures {
			c.derivable(older.Index(i), value)
		}
	}
}

func (c *check) flavors(list, older fields.Field, v *v1beta1.MachineImageVersion) {
	built := sets.New[string]()
	for i, flavor := range v.CapabilityFlavors {
		c.onlyDefined(list.Index(i), flavor.Capabilities)
		built.Insert(flavor.Capabilities[architecture]...)
		if len(flavor.Capabilities[architecture]) == 0 && c.severalArchitectures {
			list.Index(i).Child(architecture).Required("must be set, since spec.machineCapabilities defines several")
		}
	}
	if len(built) == 0 {
		built = c.defined[architecture]
	}
	for i, value := range v.Architectures {
		if !built.Has(value) {
			older.Index(i).Invalid("must be the architecture of one of capabilityFlavors, or the only one that is defined")
		}
	}
}

// architectureOf is empty if the profile does not settle it.
func (c *check) architectureOf(machine *v1beta1.MachineType) string {
	if c.derivesCapabilities() && len(machine.Capabilities) == 0 {
		return ptr.Deref(machine.Architecture, constants.ArchitectureAMD64)
	}
	return machine.GetArchitecture(c.spec.MachineCapabilities)
}

// runsOn is what Gardener asks of a bastion's image: with capabilities, any architecture that is defined will do.
func (c *check) runsOn(v *v1beta1.MachineImageVersion, value string) bool {
	if len(c.defined) > 0 {
		return c.defined[architecture].Has(value)
	}
	return slices.Contains(v.Architectures, value)
}
