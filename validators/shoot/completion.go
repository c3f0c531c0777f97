package shoot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

// complete adds to a manifest what Gardener would take from the objects that were
// found. What it cannot complete stays as it is, for the rules to report.
func (c *check) complete() {
	if !c.Manifest || (c.Operation == validators.Stored && c.shoot.UID != "") {
		return
	}
	if c.Operation == validators.Create {
		c.addDefaultTolerations()
	}
	manifests := []*v1beta1.Shoot{c.shoot}
	if c.meta.OldIsManifest {
		manifests = append(manifests, c.old)
	}
	for _, shoot := range manifests {
		if c.seed != nil && fields.Same(shoot.Spec.SeedName, c.shoot.Spec.SeedName) {
			c.takeSeedNetworks(shoot)
			c.takeSeedDomain(shoot)
		}
		if c.profile != nil {
			c.takeArchitectures(shoot)
			reserveByDefault(shoot)
		}
	}
	if c.profile != nil {
		c.chooseVersions()
	}
}

func (c *check) addDefaultTolerations() {
	project, _ := c.findProject()
	own := sets.New[string]()
	for _, toleration := range c.shoot.Spec.Tolerations {
		own.Insert(toleration.Key)
	}
	for _, toleration := range valueOf(valueOf(project).Spec.Tolerations).Defaults {
		if !own.Has(toleration.Key) {
			c.shoot.Spec.Tolerations = append(c.shoot.Spec.Tolerations, toleration)
		}
	}
}

func (c *check) takeSeedNetworks(shoot *v1beta1.Shoot) {
	networking, defaults := shoot.Spec.Networking, valueOf(c.seed.Spec.Networks.ShootDefaults)
	fits := func(network *string) bool {
		return network != nil && slices.Contains(networking.IPFamilies, gardener.ParseNetwork(fields.Field{}, *network).Family())
	}
	if fits(defaults.Pods) && !isWorkerless(shoot) {
		inherit(&networking.Pods, defaults.Pods)
	}
	if fits(defaults.Services) {
		inherit(&networking.Services, defaults.Services)
	}
}

// takeSeedDomain does nothing for a seed without default domains, as Secrets then hold them.
func (c *check) takeSeedDomain(shoot *v1beta1.Shoot) {
	defaults := c.seed.Spec.DNS.Defaults
	if len(defaults) == 0 {
		return
	}
	if valueOf(shoot.Spec.DNS).Domain == nil && !hasUnmanagedDNS(shoot) {
		if project, _ := c.findProject(); project != nil {
			ensure(&shoot.Spec.DNS).Domain = new(shoot.Name + "." + project.Name + "." + defaults[0].Domain)
		}
	} else if dns := shoot.Spec.DNS; defaultDomain(shoot, c.seed) == "" && len(dns.Providers) > 0 && primaryProvider(dns) == nil {
		dns.Providers[0].Primary = new(true)
	}
}

func (c *check) takeArchitectures(shoot *v1beta1.Shoot) {
	for i := range shoot.Spec.Provider.Workers {
		machine := &shoot.Spec.Provider.Workers[i].Machine
		machine.Architecture = new(c.architectureOf(machine))
	}
}

func (c *check) architectureOf(machine *v1beta1.Machine) string {
	if machine.Architecture != nil {
		return *machine.Architecture
	}
	return cmp.Or(valueOf(c.profile.MachineType(machine.Type)).Architecture, constants.ArchitectureAMD64)
}

func reserveByDefault(shoot *v1beta1.Shoot) {
	if !isWorkerless(shoot) && shoot.DeletionTimestamp == nil {
		reserved := ensure(&ensure(&shoot.Spec.Kubernetes.Kubelet).KubeReserved)
		inherit(&reserved.CPU, new(resource.MustParse("80m")))
		inherit(&reserved.Memory, new(resource.MustParse("1Gi")))
		inherit(&reserved.PID, new(resource.MustParse("20k")))
	}
}

// chooseVersions completes an old manifest only where it says the same as the new one.
// Elsewhere, nothing tells what Gardener chose at the time.
func (c *check) chooseVersions() {
	old := &v1beta1.Shoot{}
	if c.Operation == validators.Update {
		old = c.old
	}
	choose := func(text, oldText *string) {
		chosen := c.chosenKubernetes(*text)
		if c.meta.OldIsManifest && oldText != nil && *oldText == *text {
			*oldText = chosen
		}
		*text = chosen
	}
	choose(&c.shoot.Spec.Kubernetes.Version, &old.Spec.Kubernetes.Version)
	oldPools, choosesImages := poolsByName(old.Spec.Provider.Workers), c.awaitsImages() && c.shoot.DeletionTimestamp == nil
	for i := range c.pools() {
		c.StopIfLate()
		pool := &c.pools()[i]
		oldPool := cmp.Or(oldPools[pool.Name], &v1beta1.Worker{})
		if pinned := pinnedVersion(pool); pinned != nil {
			choose(pinned, pinnedVersion(oldPool))
		}
		switch image, oldImage := pool.Machine.Image, oldPool.Machine.Image; {
		case !choosesImages:
		case c.meta.OldIsManifest && sameContent(image, oldImage):
			pool.Machine.Image = c.chosenImage(pool)
			oldPool.Machine.Image = pool.Machine.Image
		case image == nil || oldImage == nil || image.Name != oldImage.Name || !fields.Same(image.Version, oldImage.Version):
			pool.Machine.Image = c.chosenImage(pool)
		}
	}
}

// leavesChoice says that Gardener takes a text for the start of a version.
func leavesChoice(text string) bool {
	return strings.Count(text, ".") != 2 && len(text) <= maxVersionLength
}

// startsAs says whether a text such as "", "1" or "1.35" is the start of a version.
func startsAs(version *semver.Version, text string) bool {
	is := func(part string, number uint64) bool {
		parsed, err := strconv.ParseUint(part, 10, 64)
		return part == "" || (err == nil && parsed == number)
	}
	major, minor, _ := strings.Cut(text, ".")
	return is(major, version.Major()) && (is(minor, version.Minor()) || strings.Contains(minor, "."))
}

// chosenKubernetes is the newest version that is classified as supported.
func (c *check) chosenKubernetes(text string) string {
	if leavesChoice(text) {
		for _, v := range c.profile.Kubernetes {
			if startsAs(v.Number, text) && v.Classification(c.today) == v1beta1.ClassificationSupported {
				return v.Number.String()
			}
		}
	}
	return text
}

// chosenImage is the newest version that suits the pool and is no preview, and if
// possible not deprecated. That may be an expired one, which Gardener then refuses.
func (c *check) chosenImage(pool *v1beta1.Worker) *v1beta1.ShootMachineImage {
	given := valueOf(pool.Machine.Image)
	start, image := strings.TrimPrefix(valueOf(given.Version), "v"), c.profile.Image(given.Name)
	if given.Name == "" {
		image = c.defaultImage(&pool.Machine)
	}
	if image == nil || !leavesChoice(start) || c.profile.ImageVersion(given.Name, valueOf(given.Version)) != nil {
		return pool.Machine.Image
	}
	chosen := pool.Machine.Image
	for _, v := range image.Versions {
		classification := v.Classification(c.today)
		if !startsAs(v.Number, start) || classification == v1beta1.ClassificationPreview || !c.suits(v, pool) {
			continue
		}
		candidate := &v1beta1.ShootMachineImage{Name: image.Name, Version: new(v.Text), ProviderConfig: given.ProviderConfig}
		if classification != v1beta1.ClassificationDeprecated {
			return candidate
		} else if chosen == pool.Machine.Image {
			chosen = candidate
		}
	}
	return chosen
}

// defaultImage is the first image that has the machine's architecture or its capabilities.
func (c *check) defaultImage(machine *v1beta1.Machine) *landscape.Image {
	machineType, architecture := c.profile.MachineType(machine.Type), c.architectureOf(machine)
	for _, image := range c.profile.Images {
		if slices.ContainsFunc(image.Versions, func(v *landscape.ImageVersion) bool {
			return slices.Contains(v.Architectures, architecture) || (machineType != nil && c.profile.Fits(machineType, v))
		}) {
			return image
		}
	}
	return nil
}

// suits says whether a new pool's machines can run an image.
func (c *check) suits(v *landscape.ImageVersion, pool *v1beta1.Worker) bool {
	machineType := c.profile.MachineType(pool.Machine.Type)
	return slices.Contains(v.Architectures, c.architectureOf(&pool.Machine)) &&
		(machineType == nil || c.profile.Fits(machineType, v)) &&
		(!updatesInPlace(pool) || valueOf(v.Spec.InPlaceUpdates).Supported)
}
