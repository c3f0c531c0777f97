package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const secretBound = on133 + "spec.credentialsBindingName: null\nspec.secretBindingName: shop-aws\n"

var (
	cloudProfileRules = []*validators.Rule{ruleCloudProfile, ruleOneProfileField, ruleCloudProfileChange, ruleBinding, ruleBindingChange}

	ruleCloudProfile = &validators.Rule{
		ID:      "shoot/cloud-profile",
		Summary: "The Shoot names a CloudProfile or a NamespacedCloudProfile.",
		Refuses: []validators.Example{
			{Change: "spec.cloudProfile.name: null", Field: "spec.cloudProfile.name"},
			{Change: "spec.cloudProfile.kind: Profile", Field: "spec.cloudProfile.kind"},
		},
		Accepts: []validators.Example{{Change: "spec.cloudProfile.kind: NamespacedCloudProfile"}, {Change: "spec.cloudProfile.kind: null"}},
	}
	ruleOneProfileField = &validators.Rule{
		ID:      "shoot/cloud-profile-twice",
		Summary: "The manifest of a new Shoot has cloudProfile or cloudProfileName, not both.",
		Why:     "Gardener's admission plugin refuses both, and later fills in the other one itself.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{As: validators.AsManifest, Before: on133, Change: "spec.cloudProfileName: aws", Field: "spec.cloudProfileName"}},
		Accepts: []validators.Example{{As: validators.AsManifest, Before: on133, Change: "spec.cloudProfile: null\nspec.cloudProfileName: aws"}},
	}
	ruleCloudProfileChange = &validators.Rule{
		ID:      "shoot/cloud-profile-change",
		Summary: "A Shoot does not move from one CloudProfile to another.",
		Why:     "Gardener's admission plugin allows a move only between a CloudProfile and the NamespacedCloudProfiles below it.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.cloudProfile.name: aws-china", Field: "spec.cloudProfile.name"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.cloudProfile: {kind: NamespacedCloudProfile, name: aws-shop}"}},
	}
	ruleBinding = &validators.Rule{
		ID:      "shoot/credentials-binding",
		Summary: "A hosted Shoot with workers has exactly one binding to provider credentials.",
		Refuses: []validators.Example{
			{Change: "spec.credentialsBindingName: null", Field: "spec.secretBindingName"},
			{Before: on133, Change: "spec.secretBindingName: shop-aws", Field: "spec.secretBindingName"},
		},
		Accepts: []validators.Example{{Change: secretBound}},
	}
	ruleBindingChange = &validators.Rule{
		ID:      "shoot/credentials-binding-change",
		Summary: "A credentials binding is never removed, and a secret binding only gives way to one.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Change: "spec.credentialsBindingName: null", Field: "spec.credentialsBindingName"},
			{As: validators.AsUpdate, Before: secretBound, Change: "spec.secretBindingName: other", Field: "spec.secretBindingName"},
		},
		Accepts: []validators.Example{
			{As: validators.AsUpdate, Change: "spec.credentialsBindingName: other"},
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
		c.removedIn(c.specAt.Child("cloudProfileName"), 34, "use cloudProfile.name")
	}
	f, profile := c.field(ruleCloudProfile, c.specAt.Child("cloudProfile")), profileOf(spec)
	if profile.Name == "" {
		f.Child("name").Required("must name the CloudProfile, such as aws")
	}
	fields.OneOf(f.Child("kind"), &profile.Kind, constants.CloudProfileReferenceKindCloudProfile, constants.CloudProfileReferenceKindNamespacedCloudProfile)
}

func (c *check) oneProfileField() {
	if spec := &c.shoot.Spec; c.Manifest && c.old == nil && spec.CloudProfile != nil && valueOf(spec.CloudProfileName) != "" {
		c.admitting().Forbidden(ruleOneProfileField, c.specAt.Child("cloudProfileName"), "cannot stand beside cloudProfile in a new Shoot; keep only that one")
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
	if f := fields.At(c.admitting(), ruleCloudProfileChange, c.specAt); c.shoot.Spec.CloudProfile == nil {
		fields.Unchanged(f.Child("cloudProfileName"), profile.Name, old.Name)
	} else {
		fields.Unchanged(f.Child("cloudProfile").Child("name"), profile.Name, old.Name)
	}
}

// hasInfrastructure says that Gardener manages the machines.
func hasInfrastructure(shoot *v1beta1.Shoot) bool {
	return shoot.Spec.CredentialsBindingName != nil || shoot.Spec.SecretBindingName != nil
}

func (c *check) bindings() {
	if c.selfHosted() {
		return
	}
	f := c.field(ruleBinding, c.specAt).Child("secretBindingName")
	bySecret, byCredentials := valueOf(c.shoot.Spec.SecretBindingName) != "", valueOf(c.shoot.Spec.CredentialsBindingName) != ""
	if bySecret {
		c.removedIn(f.Path(), 34, "use credentialsBindingName")
	}
	if bySecret && byCredentials {
		f.Forbidden("cannot stand beside credentialsBindingName; keep only that one")
	}
	if !bySecret && !byCredentials && !c.workerless() {
		f.Required("workers need provider credentials; set credentialsBindingName, or this field before Kubernetes 1.34")
	}
}

func (c *check) bindingChanges() {
	spec, old, f := &c.shoot.Spec, &c.old.Spec, c.field(ruleBindingChange, c.specAt)
	byCredentials := valueOf(spec.CredentialsBindingName) != ""
	if old.CredentialsBindingName != nil && !byCredentials {
		f.Child("credentialsBindingName").Forbidden("cannot be removed; keep it, or name another binding")
	}
	if migrated := byCredentials && spec.SecretBindingName == nil; !migrated {
		fields.Unchanged(f.Child("secretBindingName"), spec.SecretBindingName, old.SecretBindingName)
	}
}
