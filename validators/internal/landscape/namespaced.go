package landscape

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"
)

// NamespacedProfile is what a project adds to a CloudProfile. Its status is not read:
// a manifest has none, and it knows nothing of a planned change to the parent.
type NamespacedProfile struct {
	name     string
	Spec     v1beta1.NamespacedCloudProfileSpec
	Deleting bool

	mu sync.Mutex
	// merges has the latest two: today's parent, and a candidate.
	merges [2]struct{ parent, merged *Profile }
}

// Parent is the name of the CloudProfile.
func (n *NamespacedProfile) Parent() string { return n.Spec.Parent.Name }

// Over returns the parent with this profile's changes.
func (n *NamespacedProfile) Over(parent *Profile) *Profile {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.merges[0].parent != parent {
		n.merges[0], n.merges[1] = n.merges[1], n.merges[0]
	}
	if latest := &n.merges[0]; latest.parent != parent {
		latest.parent = parent
		latest.merged = index(constants.CloudProfileReferenceKindNamespacedCloudProfile, n.name, parent.Name, merge(*parent.Spec, n.Spec.DeepCopy()))
		latest.merged.Deleting = n.Deleting
	}
	return n.merges[0].merged
}

// merge may change own. It copies each of the parent's lists that it changes.
func merge(spec v1beta1.CloudProfileSpec, own *v1beta1.NamespacedCloudProfileSpec) *v1beta1.CloudProfileSpec {
	for _, machineType := range pointers(own.MachineTypes) {
		settleMachineType(machineType, spec.MachineCapabilities)
	}
	for _, image := range own.MachineImages {
		for _, version := range pointers(image.Versions) {
			settleImageVersion(version, spec.MachineCapabilities)
		}
	}

	// A project can move the dates of Kubernetes versions, but add none.
	if own.Kubernetes != nil {
		all := overlay(spec.Kubernetes.Versions, own.Kubernetes.Versions, func(v v1beta1.ExpirableVersion) string { return v.Version }, withDates)
		spec.Kubernetes.Versions = all[:len(spec.Kubernetes.Versions)]
	}
	spec.MachineImages = overlay(spec.MachineImages, own.MachineImages, func(image v1beta1.MachineImage) string { return image.Name }, withVersions)
	spec.MachineTypes = overlay(spec.MachineTypes, own.MachineTypes, func(t v1beta1.MachineType) string { return t.Name }, replaced)
	spec.VolumeTypes = overlay(spec.VolumeTypes, own.VolumeTypes, func(t v1beta1.VolumeType) string { return t.Name }, replaced)
	if own.Limits != nil && ptr.Deref(own.Limits.MaxNodesTotal, 0) > 0 {
		spec.Limits = own.Limits
	}
	return &spec
}

// overlay combines the items that have one name, and appends the project's other ones.
func overlay[T any](parents, own []T, name func(T) string, combine func(parent, own T) T) []T {
	if len(own) == 0 {
		return parents
	}
	all, places := slices.Clone(parents), map[string]int{}
	for i, item := range all {
		places[name(item)] = i
	}
	for _, item := range own {
		if i, listed := places[name(item)]; listed {
			all[i] = combine(all[i], item)
		} else {
			places[name(item)], all = len(all), append(all, item)
		}
	}
	return all
}

func replaced[T any](_, own T) T { return own }

func withVersions(image, own v1beta1.MachineImage) v1beta1.MachineImage {
	if ptr.Deref(own.UpdateStrategy, "") != "" {
		image.UpdateStrategy = own.UpdateStrategy
	}
	image.Versions = overlay(image.Versions, own.Versions, func(v v1beta1.MachineImageVersion) string { return v.Version }, withImageDates)
	return image
}

// withImageDates lets a version that gives more than dates stand for itself.
func withImageDates(version, own v1beta1.MachineImageVersion) v1beta1.MachineImageVersion {
	if len(own.Architectures)+len(own.CapabilityFlavors)+len(own.CRI) > 0 || ptr.Deref(own.KubeletVersionConstraint, "") != "" || ptr.Deref(own.Classification, "") != "" {
		return own
	}
	version.ExpirableVersion = withDates(version.ExpirableVersion, own.ExpirableVersion)
	return version
}

func withDates(version, own v1beta1.ExpirableVersion) v1beta1.ExpirableVersion {
	switch expiry := own.ExpirationDate; {
	case len(own.Lifecycle) > 0:
		version.Lifecycle = own.Lifecycle
	case expiry != nil && len(version.Lifecycle) == 0:
		version.ExpirationDate = expiry
	case expiry != nil:
		var stages []v1beta1.LifecycleStage
		for _, s := range version.Lifecycle {
			if s.Classification != v1beta1.ClassificationExpired && (s.StartTime == nil || s.StartTime.Before(expiry)) {
				stages = append(stages, s)
			}
		}
		version.Lifecycle = append(stages, v1beta1.LifecycleStage{Classification: v1beta1.ClassificationExpired, StartTime: expiry})
	}
	return version
}

// settleMachineType states the architecture as the parent does: with capabilities, or without.
func settleMachineType(t *v1beta1.MachineType, defined []v1beta1.CapabilityDefinition) {
	if named := t.Capabilities[constants.ArchitectureName]; len(defined) == 0 && t.Architecture == nil && len(named) > 0 {
		t.Architecture = &named[0]
	}
	t.Architecture = new(cmp.Or(t.GetArchitecture(defined), constants.ArchitectureAMD64))
	if len(t.Capabilities) == 0 {
		t.Capabilities = v1beta1.Capabilities{constants.ArchitectureName: {*t.Architecture}}
	}
}

// settleImageVersion does the same for an image.
func settleImageVersion(v *v1beta1.MachineImageVersion, defined []v1beta1.CapabilityDefinition) {
	switch {
	case len(defined) == 0:
		if len(v.Architectures) == 0 {
			v.Architectures = flavorArchitectures(v)
		}
		v.CapabilityFlavors = nil
	case len(v.CapabilityFlavors) == 0:
		for _, architecture := range v.Architectures {
			flavor := v1beta1.MachineImageFlavor{Capabilities: v1beta1.Capabilities{constants.ArchitectureName: {architecture}}}
			v.CapabilityFlavors = append(v.CapabilityFlavors, flavor)
		}
	}
}
