package shoot

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

const (
	firstImage = "spec.provider.workers[0].machine.image"
	// capableProfile has an image that boots in one way only.
	capableProfile = `apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec:
  type: aws
  machineCapabilities: [{name: architecture, values: [amd64, arm64]}, {name: boot, values: [uefi, bios]}]
  machineTypes:
    - {name: m6i.large, cpu: "2", memory: 8Gi, capabilities: {architecture: [amd64]}}
    - {name: m4.large, cpu: "2", memory: 8Gi, capabilities: {architecture: [amd64], boot: [bios]}}
    - {name: c7g.2xlarge, cpu: "8", memory: 16Gi, capabilities: {architecture: [arm64]}}
  machineImages: [{name: gardenlinux, versions: [{version: 1877.4.0, capabilityFlavors: [{boot: [uefi]}]}]}]
  kubernetes: {versions: [{version: 1.35.2}, {version: 1.34.3}]}
`
)

var (
	offeredImageRules = []*validators.Rule{ruleOfferedImage, ruleImageCapabilities, ruleImageRuntime, ruleImageKubelet}

	ruleOfferedImage = &validators.Rule{
		ID:      "shoot/offered-image",
		Summary: "An image that is set or changed is in the CloudProfile, has not expired, and suits the pool's architecture and update strategy.",
		Why:     "A pool may go up to an expired version, as the next step of an upgrade.",
		Refuses: []validators.Example{
			{With: awsProfile, Change: firstImage + ".name: ubuntu", Field: firstImage + ".name"},
			{With: awsProfile, Change: firstImage + ".version: 1592.9.0", Field: firstImage + ".version"},
		},
		Accepts: []validators.Example{{With: awsProfile, As: validators.AsManifest, Change: firstImage + ": null"}},
	}
	ruleImageCapabilities = &validators.Rule{
		ID:      "shoot/image-capabilities",
		Summary: "A flavor of the image shares a value of every capability with the machine type.",
		Refuses: []validators.Example{{With: capableProfile, As: validators.AsStored, Change: "spec.provider.workers[0].machine.type: m4.large", Field: firstImage + ".version"}},
		Accepts: []validators.Example{{With: capableProfile, As: validators.AsStored}},
	}
	ruleImageRuntime = &validators.Rule{
		ID:      "shoot/image-runtime",
		Summary: "When a pool's image or container runtimes change, the image has those runtimes.",
		Refuses: []validators.Example{{
			With: awsProfile, Change: "spec.provider.workers[0].cri.containerRuntimes: [{type: kata}]", Field: "spec.provider.workers[0].cri.containerRuntimes[0].type",
		}},
		Accepts: []validators.Example{{With: awsProfile, Change: "spec.provider.workers[0].cri.containerRuntimes: [{type: gvisor}]"}},
	}
	ruleImageKubelet = &validators.Rule{
		ID:      "shoot/image-kubelet",
		Summary: "The image runs the pool's Kubernetes version.",
		Refuses: []validators.Example{{With: awsProfile, Parameters: `kubernetesVersion: "1.36"`, Field: firstImage + ".version"}},
		Accepts: []validators.Example{{With: awsProfile}},
	}
)

func (c *check) offeredImage(at *field.Path, pool, old *v1beta1.Worker) {
	unchanged := old != nil && sameContent(pool.Machine.Image, old.Machine.Image) && fields.Same(pool.Machine.Architecture, old.Machine.Architecture)
	if unchanged {
		return
	}
	given := valueOf(pool.Machine.Image)
	image, text := c.profile.Image(given.Name), valueOf(given.Version)
	v, reason := c.profile.ImageVersion(given.Name, text), "is not offered"
	if v != nil {
		if reason = c.imageObstacle(v, pool, old); reason == "" {
			return
		}
	}
	usable := func(v *landscape.ImageVersion) bool {
		machineType := c.profile.MachineType(pool.Machine.Type)
		return v.Active(c.today) && c.imageObstacle(v, pool, old) == "" && (machineType == nil || c.profile.Fits(machineType, v))
	}
	f := c.field(ruleOfferedImage, at.Child("machine", "image"))
	if image == nil {
		images := namesOf(c.profile.Images, func(image *landscape.Image) (string, bool) {
			return image.Name, slices.ContainsFunc(image.Versions, usable)
		})
		if given.Name == "" {
			f.Required("Gardener would find no default image for this pool in %s; %s", c.profile, choices(images))
		} else {
			f.Child("name").NotSupported("%s has no image %.80q; %s", c.profile, given.Name, choicesFor(given.Name, images))
		}
		return
	}
	versions := choices(namesOf(image.Versions, func(v *landscape.ImageVersion) (string, bool) { return v.Text, usable(v) }))
	if v == nil && c.Manifest && leavesChoice(text) {
		f.Child("version").NotSupported("%s has no version of %s that suits this pool, is no preview and could complete %q; %s", c.profile, image.Name, text, versions)
	} else {
		f.Child("version").NotSupported("in %s, %s %.80s %s; %s", c.profile, image.Name, text, reason, versions)
	}
}

// imageObstacle says why a pool cannot take an image, if it cannot. Old is nil for a new pool.
func (c *check) imageObstacle(v *landscape.ImageVersion, pool, old *v1beta1.Worker) string {
	againstOld := func(text string) (order int, ok bool) {
		return parseVersion(text).compare(parseVersion(valueOf(valueOf(old.Machine.Image).Version)))
	}
	if !v.Active(c.today) {
		if old == nil || v.Classification(c.today) != v1beta1.ClassificationExpired {
			return c.whyInactive(&v.Version)
		}
		if order, _ := againstOld(v.Text); order < 0 {
			return c.whyInactive(&v.Version)
		}
	}
	if architecture := c.architectureOf(&pool.Machine); !slices.Contains(v.Architectures, architecture) {
		return fmt.Sprintf("is not built for %.20s", architecture)
	}
	switch inPlace := valueOf(v.Spec.InPlaceUpdates); {
	case !updatesInPlace(pool):
	case !inPlace.Supported:
		return "does not support in-place updates"
	case old == nil:
	case inPlace.MinVersionForUpdate == nil:
		return "cannot be reached by an in-place update"
	default:
		if order, ok := againstOld(*inPlace.MinVersionForUpdate); !ok || order > 0 {
			return "can be reached in place only from " + *inPlace.MinVersionForUpdate + " or later"
		}
	}
	return ""
}

// imageRuns holds what the pool asks of its image.
func (c *check) imageRuns(at *field.Path, pool, old *v1beta1.Worker) {
	given, machineType := valueOf(pool.Machine.Image), c.profile.MachineType(pool.Machine.Type)
	hasCapabilities := len(c.profile.Spec.MachineCapabilities) > 0
	if hasCapabilities && machineType == nil && old != nil && old.Machine.Type == pool.Machine.Type {
		c.Invalid(ruleImageCapabilities, at.Child("machine", "type"),
			"%s no longer lists it, and Gardener needs its capabilities to accept any update; choose another type", c.profile)
	}
	v := c.profile.ImageVersion(given.Name, valueOf(given.Version))
	if v == nil {
		return
	}
	others := func(fits func(*landscape.ImageVersion) bool) string {
		return choices(namesOf(c.profile.Image(given.Name).Versions, func(v *landscape.ImageVersion) (string, bool) {
			return v.Text, v.Active(c.today) && c.suits(v, pool) && fits(v)
		}))
	}
	if machineType != nil && !c.profile.Fits(machineType, v) {
		c.Invalid(ruleImageCapabilities, at.Child("machine", "image", "version"), "no flavor of %s %s fits %s (the first differs in %s); %s",
			given.Name, v.Text, pool.Machine.Type, c.profile.Clash(machineType, v.Spec.CapabilityFlavors[0]), others(func(*landscape.ImageVersion) bool { return true }))
	}
	if v.Kubelet != nil {
		text := c.version.text
		if pinned := pinnedVersion(pool); pinned != nil {
			text = *pinned
		}
		if kubelet, err := semver.NewVersion(text); err == nil && !v.Kubelet.Check(kubelet) {
			c.Invalid(ruleImageKubelet, at.Child("machine", "image", "version"), "%s %s needs Kubernetes %s, and the pool has %s; %s", given.Name, v.Text,
				*v.Spec.KubeletVersionConstraint, text, others(func(v *landscape.ImageVersion) bool { return v.Kubelet == nil || v.Kubelet.Check(kubelet) }))
		}
	}
	if pool.CRI != nil && (old == nil || !sameContent(pool.CRI, old.CRI) || !sameContent(pool.Machine.Image, old.Machine.Image)) {
		c.imageRuntimes(c.field(ruleImageRuntime, at).Child("cri"), pool, v)
	}
}

func (c *check) imageRuntimes(f fields.Field, pool *v1beta1.Worker, v *landscape.ImageVersion) {
	interfaces := namesOf(v.Spec.CRI, func(cri v1beta1.CRI) (string, bool) { return string(cri.Name), true })
	i := slices.Index(interfaces, string(pool.CRI.Name))
	if i < 0 {
		f.Child("name").NotSupported("%s %s does not have %.80q; %s", pool.Machine.Image.Name, v.Text, pool.CRI.Name, choices(interfaces))
		return
	}
	offered := namesOf(v.Spec.CRI[i].ContainerRuntimes, func(r v1beta1.ContainerRuntime) (string, bool) { return r.Type, true })
	for j, wanted := range pool.CRI.ContainerRuntimes {
		if !slices.Contains(offered, wanted.Type) {
			f.Child("containerRuntimes").Index(j).Child("type").NotSupported("%s %s does not have %.80q; %s", pool.Machine.Image.Name, v.Text, wanted.Type, choices(offered))
		}
	}
}
