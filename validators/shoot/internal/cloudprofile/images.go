package cloudprofile

import (
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	firstImage  = "spec.machineImages[0]"
	newestImage = firstImage + ".versions[0]"
	olderImage  = firstImage + ".versions[1]"
)

var (
	imageRules = []*validators.Rule{ruleImages, ruleRuntimes, ruleBastion}

	ruleImages = &validators.Rule{
		ID:      "shoot/cloudprofile-images",
		Summary: "A CloudProfile has machine images, each with a name of its own, a known update strategy, and distinct semantic versions.",
		Why:     "Gardener leaves the versions that have expired out of a new CloudProfile, and does not judge them.",
		Refuses: []validators.Example{
			{Base: sample, Change: olderImage + ".version: 1592.9.0.1", Field: olderImage + ".version"},
			{Base: sample, Change: olderImage + ".kubeletVersionConstraint: before 1.36", Field: olderImage + ".kubeletVersionConstraint"},
			{Base: sample, Change: firstImage + ".updateStrategy: never", Field: firstImage + ".updateStrategy"},
			{Base: sample, Change: firstImage + `.versions: [{version: 1592.9.0, expirationDate: "2025-06-30T23:59:59Z"}]`, Field: firstImage + ".versions"},
		},
		Accepts: []validators.Example{
			{Base: sample, Change: olderImage + ".kubeletVersionConstraint: < 1.36"},
			{Base: sample, As: validators.AsStored, Change: firstImage + `.versions: [{version: 1592.9.0, expirationDate: "2025-06-30T23:59:59Z"}]`},
		},
	}
	ruleRuntimes = &validators.Rule{
		ID:      "shoot/cloudprofile-runtimes",
		Summary: "The CRI of an image in a CloudProfile is containerd, and each further runtime has a type of its own.",
		Refuses: []validators.Example{{Base: sample, Change: olderImage + ".cri: [{name: docker}]", Field: olderImage + ".cri[0].name"}},
		Accepts: []validators.Example{{Base: sample, Change: olderImage + ".cri: [{name: containerd, containerRuntimes: [{type: gvisor}]}]"}},
	}
	ruleBastion = &validators.Rule{
		ID:      "shoot/cloudprofile-bastion",
		Summary: "The bastion section names a machine type of the CloudProfile, an image version that is classified as supported and runs on it, or both.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.bastion.machineType.name: t3.nano", Field: "spec.bastion.machineType.name"},
			{Base: sample, Change: "spec.bastion.machineImage: {name: gardenlinux, version: 1592.9.0}", Field: "spec.bastion.machineImage.version"},
		},
		Accepts: []validators.Example{{Base: sample, Change: "spec.bastion: {machineType: {name: m6i.large}, machineImage: {name: gardenlinux}}"}},
	}
)

func (c *check) keeps(v v1beta1.MachineImageVersion) bool {
	return c.old != nil || c.classification(v.ExpirableVersion) != v1beta1.ClassificationExpired
}

func (c *check) images(list fields.Field) {
	list = list.Under(ruleImages)
	atLeastOne(list, len(c.spec.MachineImages), "machine image")
	names, namesWithVersion := fields.Seen{}, fields.Seen{}
	for i, image := range c.spec.MachineImages {
		f := list.Index(i)
		if fields.PresentAs(f.Child("name"), image.Name, plainName) {
			once(f.Child("name"), image.Name, names)
		}
		fields.OneOf(f.Child("updateStrategy"), image.UpdateStrategy, v1beta1.UpdateStrategyPatch, v1beta1.UpdateStrategyMinor, v1beta1.UpdateStrategyMajor)

		var kept []listedVersion
		for j, version := range image.Versions {
			if !c.keeps(version) {
				continue
			}
			v := listVersion(f.Child("versions").Index(j), version.ExpirableVersion)
			kept = append(kept, v)
			if v.number == nil {
				v.at.Child("version").Invalid("must be a semantic version, such as 1877.4.0; providerConfig can map it to any other")
			}
			once(v.at.Child("version"), image.Name+"-"+v.Version, namesWithVersion)
			versionRanges(v.at, &version)
			runtimes(v.at.Under(ruleRuntimes).Child("cri"), version.CRI)
			c.imageCapabilities(v.at, &version)
		}
		needsVersions(f.Child("versions"), len(image.Versions), len(kept))
		c.classifications(kept)
	}
}

func versionRanges(f fields.Field, v *v1beta1.MachineImageVersion) {
	if v.InPlaceUpdates != nil && v.InPlaceUpdates.MinVersionForUpdate != nil {
		if _, err := semver.NewVersion(*v.InPlaceUpdates.MinVersionForUpdate); err != nil {
			f.Child("inPlaceUpdates").Child("minVersionForUpdate").Invalid("must be a semantic version, such as 1877.4.0")
		}
	}
	if v.KubeletVersionConstraint != nil {
		if _, err := semver.NewConstraint(*v.KubeletVersionConstraint); err != nil {
			f.Child("kubeletVersionConstraint").Invalid(`must be a range of versions, such as ">= 1.33, < 1.36"`)
		}
	}
}

func runtimes(list fields.Field, interfaces []v1beta1.CRI) {
	names := fields.Seen{}
	for i, cri := range interfaces {
		f, types := list.Index(i), fields.Seen{}
		fields.OneOf(f.Child("name"), &cri.Name, v1beta1.CRINameContainerD)
		once(f.Child("name"), string(cri.Name), names)
		for j, runtime := range cri.ContainerRuntimes {
			f := f.Child("containerRuntimes").Index(j).Child("type")
			fields.Is(f, runtime.Type, plainName)
			once(f, runtime.Type, types)
		}
	}
}

func (c *check) bastion(f fields.Field) {
	bastion, f := c.spec.Bastion, f.Under(ruleBastion)
	if bastion == nil {
		return
	}
	if bastion.MachineType == nil && bastion.MachineImage == nil {
		f.Invalid("must have a machineType, a machineImage or both")
	}
	var machine *v1beta1.MachineType
	if wanted := bastion.MachineType; wanted != nil {
		if i := slices.IndexFunc(c.spec.MachineTypes, func(t v1beta1.MachineType) bool { return t.Name == wanted.Name }); i >= 0 {
			machine = &c.spec.MachineTypes[i]
		} else {
			f.Child("machineType").Child("name").Invalid("must be one of spec.machineTypes")
		}
	}
	if bastion.MachineImage != nil {
		c.bastionImage(f.Child("machineImage"), bastion.MachineImage, machine)
	}
}

// bastionImage takes nil for a machine type that is left open.
func (c *check) bastionImage(f fields.Field, wanted *v1beta1.BastionMachineImage, machine *v1beta1.MachineType) {
	i := slices.IndexFunc(c.spec.MachineImages, func(image v1beta1.MachineImage) bool { return image.Name == wanted.Name })
	if i < 0 {
		f.Child("name").Invalid("must be one of spec.machineImages")
		return
	}
	var wantedArchitecture string
	if machine != nil {
		wantedArchitecture = c.architectureOf(machine)
	}
	serves := func(v v1beta1.MachineImageVersion) bool {
		return (wanted.Version == nil || *wanted.Version == v.Version) && c.isMarkedSupported(v.ExpirableVersion) && (machine == nil || c.runsOn(&v, wantedArchitecture))
	}
	switch {
	case slices.ContainsFunc(c.spec.MachineImages[i].Versions, serves):
	case wanted.Version == nil:
		f.Child("name").Invalid("must be an image with a version that has classification: supported and the architecture of the bastion's machine type")
	default:
		f.Child("version").Invalid("must be a version of %s that has classification: supported and the architecture of the bastion's machine type", wanted.Name)
	}
}
