package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
)

const secretBound = on133 + "spec.credentialsBindingName: null\nspec.secretBindingName: shop-aws\n"

var (
	ruleCloudProfile = &validators.Rule{
		ID:      "shoot/cloud-profile",
		Summary: "The Shoot names a CloudProfile or a NamespacedCloudProfile.",
		Refuses: examples{set("spec.cloudProfile.name", "null"), set("spec.cloudProfile.kind", "Profile")},
		Accepts: examples{set("spec.cloudProfile.kind", "NamespacedCloudProfile"), set("spec.cloudProfile.kind", "null")},
	}
	ruleCloudProfileChange = &validators.Rule{
		ID:      "shoot/cloud-profile-change",
		Summary: "A Shoot does not move from one CloudProfile to another.",
		Why:     "Gardener's admission plugin allows a move only between a CloudProfile and the NamespacedCloudProfiles below it.",
		Profile: validators.Recommended,
		Refuses: examples{update("spec.cloudProfile.name", "aws-china")},
		Accepts: examples{update("spec.cloudProfile", "{kind: NamespacedCloudProfile, name: aws-shop}")},
	}
	ruleBinding = &validators.Rule{
		ID:      "shoot/credentials-binding",
		Summary: "A hosted Shoot with workers has exactly one binding to provider credentials.",
		Refuses: examples{naming("spec.secretBindingName", set("spec.credentialsBindingName", "null")), given(on133, set("spec.secretBindingName", "shop-aws"))},
		Accepts: examples{{Change: secretBound}},
	}
	ruleBindingChange = &validators.Rule{
		ID:      "shoot/credentials-binding-change",
		Summary: "A credentials binding is never removed, and a secret binding only gives way to one.",
		Refuses: examples{update("spec.credentialsBindingName", "null"), given(secretBound, update("spec.secretBindingName", "other"))},
		Accepts: examples{
			update("spec.credentialsBindingName", "other"),
			{As: validators.AsUpdate, Before: secretBound, Change: "spec.secretBindingName: null\nspec.credentialsBindingName: shop-aws"},
		},
	}
)

func profileOf(spec *v1beta1.ShootSpec) v1beta1.CloudProfileReference {
	if spec.CloudProfile != nil {
		return *spec.CloudProfile
	}
	return v1beta1.CloudProfileReference{Kind: constants.CloudProfileReferenceKindCloudProfile, Name: valueOf(spec.CloudProfileName)}
}

func (c *check) cloudProfile() {
	spec := &c.shoot.Spec
	if valueOf(spec.CloudProfileName) != "" {
		c.withdrawn(c.specAt.Child("cloudProfileName"), 34, "use cloudProfile.name")
	}
	s := c.section(ruleCloudProfile, c.specAt.Child("cloudProfile"))
	if profile := profileOf(spec); profile.Name == "" {
		s.required("name", "must name the CloudProfile, such as aws")
	} else {
		oneOf(s, "kind", &profile.Kind, constants.CloudProfileReferenceKindCloudProfile, constants.CloudProfileReferenceKindNamespacedCloudProfile)
	}
}

func (c *check) cloudProfileChanges() {
	profile, old := profileOf(&c.shoot.Spec), profileOf(&c.old.Spec)
	isRoot := func(p v1beta1.CloudProfileReference) bool {
		return p.Name != "" && p.Kind != constants.CloudProfileReferenceKindNamespacedCloudProfile
	}
	if c.inTemplate || !isRoot(profile) || !isRoot(old) {
		return
	}
	if s := c.section(ruleCloudProfileChange, c.specAt); c.shoot.Spec.CloudProfile == nil {
		unchanged(s, "cloudProfileName", profile.Name, old.Name)
	} else {
		unchanged(s.child("cloudProfile"), "name", profile.Name, old.Name)
	}
}

// hasInfrastructure says that Gardener manages the machines.
func hasInfrastructure(shoot *v1beta1.Shoot) bool {
	return shoot.Spec.CredentialsBindingName != nil || shoot.Spec.SecretBindingName != nil
}

func (c *check) bindings() {
	spec := &c.shoot.Spec
	if c.workerless() {
		c.needsWorkers(c.specAt, "secretBindingName", spec.SecretBindingName != nil)
		c.needsWorkers(c.specAt, "credentialsBindingName", spec.CredentialsBindingName != nil)
		return
	}
	if c.selfHosted() {
		return
	}
	s := c.section(ruleBinding, c.specAt)
	bySecret, byCredentials := valueOf(spec.SecretBindingName) != "", valueOf(spec.CredentialsBindingName) != ""
	if !bySecret && !byCredentials {
		s.required("secretBindingName", "workers need provider credentials; set credentialsBindingName, or this field before Kubernetes 1.34")
	}
	if bySecret && !c.withdrawn(c.specAt.Child("secretBindingName"), 34, "use credentialsBindingName") && byCredentials {
		s.forbidden("secretBindingName", "cannot stand beside credentialsBindingName; keep only that one")
	}
}

func (c *check) bindingChanges() {
	spec, old, s := &c.shoot.Spec, &c.old.Spec, c.section(ruleBindingChange, c.specAt)
	byCredentials := valueOf(spec.CredentialsBindingName) != ""
	if old.CredentialsBindingName != nil && !byCredentials {
		s.forbidden("credentialsBindingName", "cannot be removed; keep it, or name another binding")
	}
	if migrated := byCredentials && spec.SecretBindingName == nil; !migrated {
		unchanged(s, "secretBindingName", spec.SecretBindingName, old.SecretBindingName)
	}
}
