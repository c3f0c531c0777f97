package shoot

import (
	"cmp"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

const (
	onShopProfile = "spec.cloudProfile: {kind: NamespacedCloudProfile, name: aws-shop}\n"
	shopProfile   = awsProfile + `---
apiVersion: core.gardener.cloud/v1beta1
kind: NamespacedCloudProfile
metadata: {name: aws-shop, namespace: garden-shop}
spec:
  parent: {kind: CloudProfile, name: aws}
  machineTypes: [{name: x2.metal, cpu: "128", memory: 2Ti}]
`
)

var profileMoveRules = []*validators.Rule{ruleProfileMove}

var ruleProfileMove = &validators.Rule{
	ID:      "shoot/cloud-profile-move",
	Summary: "A Shoot moves to or from a NamespacedCloudProfile only under the same CloudProfile, and loses nothing that it uses.",
	Refuses: []validators.Example{{
		With: shopProfile, As: validators.AsUpdate, Before: onShopProfile + "spec.provider.workers[0].machine.type: x2.metal",
		Change: "spec.cloudProfile: {kind: CloudProfile, name: aws}", Field: "spec.provider.workers[0].machine.type",
	}},
	Accepts: []validators.Example{{With: shopProfile, As: validators.AsUpdate, Change: onShopProfile + "spec.provider.workers[0].machine.type: x2.metal"}},
}

func (c *check) profileMove() {
	from := profileOf(&c.previous().Spec)
	from.Kind = cmp.Or(from.Kind, constants.CloudProfileReferenceKindCloudProfile)
	isRoot := from.Kind == constants.CloudProfileReferenceKindCloudProfile
	// A move from one CloudProfile to another has its own rule.
	if from.Name == "" || from.Kind == c.profile.Kind && (isRoot || from.Name == c.profile.Name) {
		return
	}
	old, presence := c.findProfile(from)
	switch {
	case presence == validators.Absent:
		c.Forbidden(ruleProfileMove, c.profileAt(), "cannot change, as the garden no longer has the %s %s; restore that first", from.Kind, from.Name)
	case old != nil && old.Root != c.profile.Root, isRoot && from.Name != c.profile.Root:
		c.Forbidden(ruleProfileMove, c.profileAt(), "belongs to the CloudProfile %s; stay with %s or a NamespacedCloudProfile below it",
			c.profile.Root, cmp.Or(valueOf(old).Root, from.Name))
	}

	available := func(at *field.Path, v *landscape.Version) {
		if v != nil && v.Classification(c.today) == v1beta1.ClassificationUnavailable {
			c.Forbidden(ruleProfileMove, at, "in %s, %s %s; change it or stay with %s", c.profile, v.Text, c.whyInactive(v), from.Name)
		}
	}
	lost := func(at *field.Path) {
		c.Forbidden(ruleProfileMove, at, "is not in %s; change it or stay with %s", c.profile, from.Name)
	}
	available(c.specAt.Child("kubernetes", "version"), c.profile.KubernetesVersion(c.shoot.Spec.Kubernetes.Version))
	for i := range c.pools() {
		pool, at := &c.pools()[i], c.poolAt(i)
		available(at.Child("kubernetes", "version"), c.profile.KubernetesVersion(valueOf(pinnedVersion(pool))))
		image := valueOf(pool.Machine.Image)
		if v := c.profile.ImageVersion(image.Name, valueOf(image.Version)); v != nil {
			available(at.Child("machine", "image", "version"), &v.Version)
		} else if old != nil && old.ImageVersion(image.Name, valueOf(image.Version)) != nil {
			lost(at.Child("machine", "image", "version"))
		}
		if c.profile.MachineType(pool.Machine.Type) == nil {
			lost(at.Child("machine", "type"))
		}
		if name := valueOf(pool.Volume).Type; name != nil && c.profile.VolumeType(*name) == nil {
			lost(at.Child("volume", "type"))
		}
	}
}
