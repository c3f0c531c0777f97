package shoot

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	admissionRules = slices.Concat(
		[]*validators.Rule{ruleNotFound, ruleInternalConfig, ruleHibernationPossible},
		offerRules, offeredMachineRules, offeredImageRules, profileMoveRules, projectRules, seedRules, seedDomainRules, migrationRules,
	)

	ruleNotFound = &validators.Rule{
		ID:      "shoot/not-found",
		Summary: "The Shoot's CloudProfile, Seed and Project exist.",
		Why:     "Only a cluster can tell that one does not. Among files, the checks that need it are left out.",
		Refuses: []validators.Example{
			{With: awsProfile, Change: "spec.cloudProfile.name: azure", Field: "spec.cloudProfile.name"},
			{With: euSeed, Change: "spec.seedName: aws-us1", Field: "spec.seedName"},
			{With: shopProject, Change: "metadata.namespace: garden-other", Field: "metadata.namespace"},
		},
		Accepts: []validators.Example{{With: euSeed, Change: scheduled}},
	}
	ruleInternalConfig = &validators.Rule{
		ID:      "shoot/internal-api-version",
		Summary: "No provider configuration is written in an extension's internal API version.",
		Why:     "Gardener's admission plugin refuses it.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{
			Change: "spec.provider.infrastructureConfig.apiVersion: aws.provider.extensions.gardener.cloud/__internal",
			Field:  "spec.provider.infrastructureConfig",
		}},
		Accepts: []validators.Example{{Change: "spec.provider.infrastructureConfig.apiVersion: aws.provider.extensions.gardener.cloud/v1"}},
	}
	ruleHibernationPossible = &validators.Rule{
		ID:      "shoot/hibernation-possible",
		Summary: "A Shoot is not hibernated while its status says that it could not wake up.",
		Why:     "Gardener's admission plugin refuses it. The usual cause is a webhook in the Shoot that would block its own start.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{
			As: validators.AsUpdate, Before: reconciled + `status.constraints: [{type: HibernationPossible, status: "False"}]`,
			Change: "spec.hibernation.enabled: true", Field: "spec.hibernation.enabled",
		}},
		Accepts: []validators.Example{{
			As: validators.AsUpdate, Before: reconciled + `status.constraints: [{type: HibernationPossible, status: "True"}]`, Change: "spec.hibernation.enabled: true",
		}},
	}
)

// admission holds what Gardener's admission plugins decide. Most of it holds only
// for a value that is new, so a Shoot keeps what its CloudProfile no longer offers.
func (c *check) admission() {
	c.oneProfileField()
	c.namedObjects()
	c.providerConfigs()
	c.membership()
	if c.Operation == validators.Update {
		c.hibernationPossible()
		c.seedNameChanges()
		c.changesDuringMigration()
	}
	if c.profile != nil {
		c.offers()
		c.profileMove()
		c.liveMigration()
	}
	if c.seed != nil {
		c.onSeed()
		c.seedDomains()
		c.migration()
	}
}

// previous is the old Shoot, and an empty one on create, in which every value is new.
func (c *check) previous() *v1beta1.Shoot {
	return cmp.Or(c.old, noShoot)
}

var noShoot = &v1beta1.Shoot{}

// admitting is the view for what admission refuses without looking at another object.
// Those rules are recommended ones, since the upstream profile alone stands for Gardener's
// validation. Given the CloudProfile, it stands for admission too.
func (c *check) admitting() *validators.Check {
	if c.profile == nil {
		return c.Check
	}
	return c.withRecommended()
}

func (c *check) withRecommended() *validators.Check {
	if c.Profile != validators.Upstream {
		return c.Check
	}
	view := *c.Check
	view.Profile = validators.Recommended
	return &view
}

func (c *check) namedObjects() {
	if ref := profileOf(&c.shoot.Spec); c.profile == nil {
		if _, presence := c.findProfile(ref); presence == validators.Absent {
			c.Report(ruleNotFound, field.ErrorTypeNotFound, c.profileAt(), "the garden has no %s %.80q that can be used; name one that it has", ref.Kind, ref.Name)
		}
	}
	if _, presence := c.findSeed(c.shoot.Spec.SeedName); presence == validators.Absent {
		c.Report(ruleNotFound, field.ErrorTypeNotFound, c.specAt.Child("seedName"), "the garden has no Seed %.80q; name one that it has", *c.shoot.Spec.SeedName)
	}
}

func (c *check) profileAt() *field.Path {
	if c.shoot.Spec.CloudProfile == nil {
		return c.specAt.Child("cloudProfileName")
	}
	return c.specAt.Child("cloudProfile", "name")
}

func (c *check) providerConfigs() {
	spec, f := &c.shoot.Spec, fields.At(c.admitting(), ruleInternalConfig, c.specAt)
	provider := f.Child("provider")
	externalVersion(provider.Child("infrastructureConfig"), spec.Provider.InfrastructureConfig)
	externalVersion(provider.Child("controlPlaneConfig"), spec.Provider.ControlPlaneConfig)
	externalVersion(f.Child("networking").Child("providerConfig"), valueOf(spec.Networking).ProviderConfig)
	for i := range c.pools() {
		pool, f := &c.pools()[i], provider.Child("workers").Index(i)
		externalVersion(f.Child("providerConfig"), pool.ProviderConfig)
		if config := valueOf(pool.Machine.Image).ProviderConfig; config != nil {
			externalVersion(f.Child("machine").Child("image").Child("providerConfig"), config)
		}
		for j, added := range valueOf(pool.CRI).ContainerRuntimes {
			externalVersion(f.Child("cri").Child("containerRuntimes").Index(j).Child("providerConfig"), added.ProviderConfig)
		}
	}
}

func externalVersion(f fields.Field, config *runtime.RawExtension) {
	var head runtime.TypeMeta
	if config == nil || !bytes.Contains(config.Raw, []byte(runtime.APIVersionInternal)) || utiljson.Unmarshal(config.Raw, &head) != nil {
		return
	}
	if head.GroupVersionKind().Version == runtime.APIVersionInternal {
		f.Invalid("has the version %s, which is for the extension's own use; give one that it publishes, such as v1alpha1", runtime.APIVersionInternal)
	}
}

func (c *check) hibernationPossible() {
	constraints := c.shoot.Status.Constraints
	i := slices.IndexFunc(constraints, func(constraint v1beta1.Condition) bool { return constraint.Type == v1beta1.ShootHibernationPossible })
	if i >= 0 && constraints[i].Status != v1beta1.ConditionTrue && wantsHibernation(c.shoot) && !wantsHibernation(c.old) {
		c.admitting().Forbidden(ruleHibernationPossible, c.specAt.Child("hibernation", "enabled"),
			"must wait until the constraint %s is True; status.constraints[%d] says why it is %.20q", v1beta1.ShootHibernationPossible, i, constraints[i].Status)
	}
}

const maxChoices = 8

// choices ends a refusal with what would be accepted.
func choices(offered []string) string {
	switch {
	case len(offered) == 0:
		return "there is none to choose"
	case len(offered) > maxChoices:
		return fmt.Sprintf("use %s or one of %d more", strings.Join(offered[:maxChoices], ", "), len(offered)-maxChoices)
	default:
		return "use " + fields.List(offered, "or")
	}
}

// choicesFor starts with the choice that a name may be a misspelling of.
func choicesFor(name string, offered []string) string {
	if nearest, isClose := suggest.Nearest(name, offered); isClose && len(offered) > maxChoices {
		offered = slices.Insert(slices.DeleteFunc(offered, func(other string) bool { return other == nearest }), 0, nearest)
	}
	return choices(offered)
}

// namesOf lists the names that pick gives and wants kept.
func namesOf[T any](items []T, pick func(T) (name string, keep bool)) []string {
	names := make([]string, 0, len(items))
	for _, item := range items {
		if name, keep := pick(item); keep {
			names = append(names, name)
		}
	}
	return names
}
