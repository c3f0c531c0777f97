package cloudprofile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/internal/world/usage"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

const extendingProfile = `apiVersion: core.gardener.cloud/v1beta1
kind: NamespacedCloudProfile
metadata: {name: aws-shop, namespace: garden-shop}
spec:
  parent: {kind: CloudProfile, name: aws}
  kubernetes: {versions: [{version: 1.35.1, expirationDate: "2099-12-31T23:59:59Z"}]}
`

var inUseRules = []*validators.Rule{ruleInUse}

var ruleInUse = &validators.Rule{
	ID:      usage.Rule,
	Summary: "An update of a CloudProfile takes away nothing that a Shoot or a NamespacedCloudProfile uses.",
	Why: "With `--candidate`, each Shoot that stands in the way has a warning, and the CloudProfile an error. " +
		"Where not all Shoots are known, the CloudProfile has a warning that names what it takes away.",
	Refuses: []validators.Example{{Base: sample, With: extendingProfile, As: validators.AsUpdate, Change: olderKubernetes + ": null", Field: "spec.kubernetes.versions"}},
	Accepts: []validators.Example{{Base: sample, With: extendingProfile, As: validators.AsUpdate, Change: olderKubernetes + `.expirationDate: "2025-06-30T23:59:59Z"`}},
}

// change is an update of a CloudProfile.
type change struct{ before, after *landscape.Profile }

func (c change) removesKubernetes(version string) bool {
	return c.before.KubernetesVersion(version) != nil && c.after.KubernetesVersion(version) == nil
}

func (c change) removesImageVersion(name, version string) bool {
	return c.before.ImageVersion(name, version) != nil && c.after.ImageVersion(name, version) == nil
}

// newLimit is nil unless the change sets another limit of nodes.
func (c change) newLimit() *int32 {
	if limit := nodeLimit(c.after.Spec); !ptr.Equal(limit, nodeLimit(c.before.Spec)) {
		return limit
	}
	return nil
}

// losses names what a Shoot may be using. A limit that only rises is none.
func (c change) losses() (all []string) {
	for _, v := range c.before.Kubernetes {
		if c.removesKubernetes(v.Text) {
			all = append(all, "Kubernetes "+v.Text)
		}
	}
	for _, image := range c.before.Images {
		for _, v := range image.Versions {
			if c.removesImageVersion(image.Name, v.Text) {
				all = append(all, image.Name+" "+v.Text)
			}
		}
	}
	if limit := c.newLimit(); limit != nil && nodeLimit(c.before.Spec) == nil {
		all = append(all, fmt.Sprintf("minimums of more than %d nodes", *limit))
	}
	return all
}

// WarnIfInTheWay tells a stored Shoot that Gardener would refuse the candidate for its CloudProfile because of it.
func WarnIfInTheWay(c *validators.Check, shoot *v1beta1.Shoot, profile *landscape.Profile) {
	name := profile.Root
	after, _ := landscape.CloudProfiles.Candidate(c, name)
	if after == nil || profile.Deleting || shoot.DeletionTimestamp != nil {
		return
	}
	before, _ := landscape.CloudProfiles.Today(c, name)
	if before == nil {
		return
	}
	const removed = "Gardener refuses the new CloudProfile, which removes %.80s %.80s; keep that version, and let it expire first"
	update, spec := change{before, after}, fields.At(c.AsWarnings().About(name), ruleInUse, field.NewPath("spec"))
	// Gardener overlooks the Kubernetes versions of pools.
	if version := shoot.Spec.Kubernetes.Version; update.removesKubernetes(version) {
		spec.Child("kubernetes").Child("version").Forbidden(removed, "Kubernetes", version)
	}
	pools, nodes := spec.Child("provider").Child("workers"), int64(0)
	for i, pool := range shoot.Spec.Provider.Workers {
		nodes += int64(pool.Minimum)
		if image := pool.Machine.Image; image != nil && update.removesImageVersion(image.Name, ptr.Deref(image.Version, "")) {
			pools.Index(i).Child("machine").Child("image").Child("version").Forbidden(removed, image.Name, *image.Version)
		}
	}
	if limit := update.newLimit(); limit != nil && nodes > int64(*limit) {
		pools.Forbidden("Gardener refuses the new CloudProfile, as these minimums add up to more than its limit; allow %d nodes or more", nodes)
	}
}

// todays is the profile that a candidate replaces, or nil.
func (c *check) todays(name string) *landscape.Profile {
	profile, presence := landscape.CloudProfiles.Today(c.Check, name)
	if presence == validators.NotLoaded {
		c.AsWarnings().Required(ruleInUse, metadata.Path.Child("name"), "no CloudProfile of this name was loaded, so this was judged as a new one; to judge an update, give today's with --with")
	}
	return profile
}

func (c *check) inUse(spec fields.Field, update change, shoots usage.Shoots) {
	c.usedByProjects(spec, update)
	if shoots.Count > 0 {
		spec.Forbidden("takes away what Shoots use: %s; their warnings say what to keep", someOf(shoots.Names, shoots.Count))
	} else if losses := update.losses(); len(losses) > 0 && !shoots.AllSeen {
		c.AsWarnings().Forbidden(ruleInUse, spec.Path(), "Gardener refuses this update if a Shoot has %s; try it with audit --candidate on the whole garden",
			someOf(losses[:min(len(losses), 5)], len(losses)))
	}
}

func someOf(first []string, count int) string {
	if count > len(first) {
		return fmt.Sprintf("%s (and %d more)", strings.Join(first, ", "), count-len(first))
	}
	return strings.Join(first, ", ")
}

// usedByProjects compares the update with the NamespacedCloudProfiles below the profile.
func (c *check) usedByProjects(spec fields.Field, update change) {
	below, guardsCapabilities := map[string]*v1beta1.NamespacedCloudProfileSpec{}, false
	for _, key := range landscape.NamespacedProfiles.Keys(c.Check) {
		c.StopIfLate()
		own, _ := landscape.NamespacedProfiles.Lookup(c.Check, key)
		if own != nil && !own.Deleting && own.Spec.Parent == (v1beta1.CloudProfileReference{Kind: constants.CloudProfileReferenceKindCloudProfile, Name: update.before.Name}) {
			below[key] = &own.Spec
			// While projects use nothing but architectures, a profile may go back to the older fields.
			for name := range usedCapabilities(&own.Spec) {
				guardsCapabilities = guardsCapabilities || name != architecture
			}
		}
	}
	before := definitionsOf(update.before.Spec)
	for _, key := range slices.Sorted(maps.Keys(below)) {
		c.StopIfLate()
		spec := spec.About(key)
		usedVersions(spec, update, below[key])
		for name, values := range usedCapabilities(below[key]) {
			for value := range values {
				if guardsCapabilities && before[name].Has(value) && !c.defined[name].Has(value) {
					keep(spec.Child("machineCapabilities"), name+" "+value)
				}
			}
		}
	}
}

func keep(f fields.Field, what string) {
	f.Forbidden("this NamespacedCloudProfile uses %s; keep that, or change the NamespacedCloudProfile first", what)
}

func usedVersions(spec fields.Field, update change, own *v1beta1.NamespacedCloudProfileSpec) {
	for _, v := range ptr.Deref(own.Kubernetes, v1beta1.KubernetesSettings{}).Versions {
		if update.removesKubernetes(v.Version) {
			keep(spec.Child("kubernetes").Child("versions"), "Kubernetes "+v.Version)
		}
	}
	images := spec.Child("machineImages")
	for _, image := range own.MachineImages {
		switch had, has := update.before.Image(image.Name) != nil, update.after.Image(image.Name) != nil; {
		case had && !has:
			keep(images, "the image "+image.Name)
		case has && !had:
			images.Forbidden("this NamespacedCloudProfile has an image %s of its own; use another name", image.Name)
		default:
			for _, v := range image.Versions {
				if update.removesImageVersion(image.Name, v.Version) {
					keep(images, image.Name+" "+v.Version)
				}
			}
		}
	}
}

func usedCapabilities(own *v1beta1.NamespacedCloudProfileSpec) definitions {
	used := definitions{}
	for _, machine := range own.MachineTypes {
		used.add(machine.Capabilities)
	}
	for _, image := range own.MachineImages {
		for _, v := range image.Versions {
			for _, flavor := range v.CapabilityFlavors {
				used.add(flavor.Capabilities)
			}
		}
	}
	return used
}
