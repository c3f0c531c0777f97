// Package landscape reads the objects of a garden that Shoots are judged by. What it
// returns is shared by concurrent reviews, and must not be changed.
package landscape

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"
)

// Profile is a CloudProfile, or a NamespacedCloudProfile merged with its parent.
// A lookup by name returns nil for what it does not list.
type Profile struct {
	Kind, Name string
	// Root is the name of the CloudProfile, or of the parent.
	Root string
	// Deleting is set for a NamespacedCloudProfile that is being deleted.
	Deleting bool
	Spec     *v1beta1.CloudProfileSpec
	// Kubernetes has the newest version first.
	Kubernetes []*Version
	// Images are in the profile's order, which decides the default.
	Images       []*Image
	MachineTypes []*MachineType

	kubernetes   map[string]*Version
	images       map[string]*Image
	machineTypes map[string]*MachineType
	volumeTypes  map[string]*v1beta1.VolumeType
	regions      map[string]*v1beta1.Region
	// faults are what had to be left out.
	faults []string
}

// Image is a machine image.
type Image struct {
	Name           string
	UpdateStrategy v1beta1.MachineImageUpdateStrategy
	// Versions has the newest first.
	Versions []*ImageVersion
	versions map[string]*ImageVersion
}

// ImageVersion is one version of a machine image.
type ImageVersion struct {
	Version
	Architectures []string
	// Kubelet is nil if the image runs any.
	Kubelet *semver.Constraints
	Spec    *v1beta1.MachineImageVersion
}

// MachineType is a kind of machine.
type MachineType struct {
	// Architecture is empty if the profile does not settle it.
	Architecture string
	Spec         *v1beta1.MachineType
}

// NewProfile gives a CloudProfile its defaults, and keeps it.
func NewProfile(object *v1beta1.CloudProfile) *Profile {
	v1beta1.SetObjectDefaults_CloudProfile(object)
	if defined := object.Spec.MachineCapabilities; len(DefinedArchitectures(defined)) > 1 {
		// Gardener turns the older architecture fields into capabilities when it stores the profile.
		for _, machineType := range pointers(object.Spec.MachineTypes) {
			if len(machineType.Capabilities) == 0 {
				settleMachineType(machineType, defined)
			}
		}
		for _, image := range object.Spec.MachineImages {
			for _, version := range pointers(image.Versions) {
				if len(version.CapabilityFlavors)+len(version.Architectures) == 0 {
					version.Architectures = []string{constants.ArchitectureAMD64}
				}
				settleImageVersion(version, defined)
			}
		}
	}
	return index(constants.CloudProfileReferenceKindCloudProfile, object.Name, object.Name, &object.Spec)
}

func index(kind, name, root string, spec *v1beta1.CloudProfileSpec) *Profile {
	p := &Profile{Kind: kind, Name: name, Root: root, Spec: spec}
	for _, listed := range spec.Kubernetes.Versions {
		if version, err := newVersion(listed); err != nil {
			p.fault("the Kubernetes version %.40q is not a version", listed.Version)
		} else {
			p.Kubernetes = append(p.Kubernetes, &version)
		}
	}
	slices.SortStableFunc(p.Kubernetes, func(a, b *Version) int { return b.Number.Compare(a.Number) })
	for i := range spec.MachineImages {
		p.Images = append(p.Images, p.newImage(&spec.MachineImages[i]))
	}
	for _, listed := range pointers(spec.MachineTypes) {
		p.MachineTypes = append(p.MachineTypes, &MachineType{listed.GetArchitecture(spec.MachineCapabilities), listed})
	}
	p.kubernetes = byName(p.Kubernetes, func(v *Version) string { return v.Text })
	p.images = byName(p.Images, func(image *Image) string { return image.Name })
	p.machineTypes = byName(p.MachineTypes, func(t *MachineType) string { return t.Spec.Name })
	p.volumeTypes = byName(pointers(spec.VolumeTypes), func(t *v1beta1.VolumeType) string { return t.Name })
	p.regions = byName(pointers(spec.Regions), func(r *v1beta1.Region) string { return r.Name })
	return p
}

func (p *Profile) newImage(listed *v1beta1.MachineImage) *Image {
	image := &Image{Name: listed.Name, UpdateStrategy: ptr.Deref(listed.UpdateStrategy, v1beta1.UpdateStrategyMajor)}
	for _, spec := range pointers(listed.Versions) {
		version, err := newVersion(spec.ExpirableVersion)
		if err != nil {
			p.fault("%.40q of the image %.63q is not a version", spec.Version, listed.Name)
			continue
		}
		v := &ImageVersion{Version: version, Architectures: p.architectures(spec), Spec: spec}
		if spec.KubeletVersionConstraint != nil {
			if v.Kubelet, err = semver.NewConstraint(*spec.KubeletVersionConstraint); err != nil {
				p.fault("the kubeletVersionConstraint of the image %.63q %s is not a range of versions", listed.Name, v.Number)
			}
		}
		image.Versions = append(image.Versions, v)
	}
	slices.SortStableFunc(image.Versions, func(a, b *ImageVersion) int { return b.Number.Compare(a.Number) })
	image.versions = byName(image.Versions, func(v *ImageVersion) string { return v.Text })
	return image
}

func (p *Profile) fault(format string, args ...any) {
	p.faults = append(p.faults, fmt.Sprintf(format, args...)+", and was left out")
}

// architectures prefers what flavors name to the older field, and that to all that are defined.
func (p *Profile) architectures(v *v1beta1.MachineImageVersion) []string {
	defined := DefinedArchitectures(p.Spec.MachineCapabilities)
	switch named := flavorArchitectures(v); {
	case len(named) > 0:
		return named
	case len(v.CapabilityFlavors) == 0 && len(defined) > 0:
		return defined
	case len(v.Architectures) > 0:
		return v.Architectures
	case len(defined) > 0:
		return defined
	default:
		return []string{constants.ArchitectureAMD64}
	}
}

// DefinedArchitectures are the values of that capability.
func DefinedArchitectures(defined []v1beta1.CapabilityDefinition) []string {
	return v1beta1.GetCapabilitiesWithAppliedDefaults(nil, defined)[constants.ArchitectureName]
}

func flavorArchitectures(v *v1beta1.MachineImageVersion) []string {
	var all []string
	for _, flavor := range v.CapabilityFlavors {
		all = append(all, flavor.Capabilities[constants.ArchitectureName]...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func pointers[T any](items []T) []*T {
	all := make([]*T, len(items))
	for i := range items {
		all[i] = &items[i]
	}
	return all
}

// byName keeps the first of two items with one name.
func byName[T any](items []*T, name func(*T) string) map[string]*T {
	all := make(map[string]*T, len(items))
	for _, item := range slices.Backward(items) {
		all[name(item)] = item
	}
	return all
}

func (p *Profile) String() string { return p.Kind + " " + p.Name }

// KubernetesVersion looks a version up by its exact text.
func (p *Profile) KubernetesVersion(text string) *Version { return p.kubernetes[text] }

// Image looks a machine image up.
func (p *Profile) Image(name string) *Image { return p.images[name] }

// ImageVersion looks a version of a machine image up by its exact text.
func (p *Profile) ImageVersion(name, text string) *ImageVersion {
	if image := p.images[name]; image != nil {
		return image.versions[text]
	}
	return nil
}

// MachineType looks a machine type up.
func (p *Profile) MachineType(name string) *MachineType { return p.machineTypes[name] }

// VolumeType looks a volume type up.
func (p *Profile) VolumeType(name string) *v1beta1.VolumeType { return p.volumeTypes[name] }

// Region looks a region up.
func (p *Profile) Region(name string) *v1beta1.Region { return p.regions[name] }

// Fits says whether one of the image's flavors shares a value of every capability with
// the machine type. An image without flavors fits all.
func (p *Profile) Fits(machine *MachineType, image *ImageVersion) bool {
	flavors := image.Spec.CapabilityFlavors
	return len(flavors) == 0 || slices.ContainsFunc(flavors, func(flavor v1beta1.MachineImageFlavor) bool {
		return p.Clash(machine, flavor) == ""
	})
}

// Clash names the first capability of which the two have no value in common, if any.
func (p *Profile) Clash(machine *MachineType, flavor v1beta1.MachineImageFlavor) string {
	for _, capability := range p.Spec.MachineCapabilities {
		ofMachine := valuesOf(capability, machine.Spec.Capabilities)
		if !slices.ContainsFunc(valuesOf(capability, flavor.Capabilities), func(value string) bool { return slices.Contains(ofMachine, value) }) {
			return capability.Name
		}
	}
	return ""
}

// valuesOf is all values for a capability that is left out.
func valuesOf(capability v1beta1.CapabilityDefinition, given v1beta1.Capabilities) []string {
	if values, isGiven := given[capability.Name]; isGiven {
		return values
	}
	return capability.Values
}
