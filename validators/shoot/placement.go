package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const selectingEU = "spec.seedSelector.matchLabels: {area: eu}\n"

var (
	ruleRegion = &validators.Rule{
		ID:      "shoot/region",
		Summary: "The Shoot has a region, and keeps it.",
		Refuses: examples{set("spec.region", "null"), update("spec.region", "us-east-1")},
		Accepts: examples{set("spec.region", "us-east-1")},
	}
	rulePurpose = &validators.Rule{
		ID:      "shoot/purpose",
		Summary: "The purpose is evaluation, testing, development or production, or infrastructure in the garden namespace.",
		Refuses: examples{set("spec.purpose", "staging"), set("spec.purpose", "infrastructure")},
		Accepts: examples{given("metadata.namespace: garden", set("spec.purpose", "infrastructure"))},
	}
	ruleSeed = &validators.Rule{
		ID:      "shoot/seed",
		Summary: "A seed name is not empty, and a seed selector is a valid label selector.",
		Refuses: examples{set("spec.seedName", `""`), below("[0].values", set("spec.seedSelector.matchExpressions", "[{key: area, operator: In}]"))},
		Accepts: examples{{Change: scheduled + selectingEU}},
	}
	ruleSeedSelectorRemoval = &validators.Rule{
		ID:      "shoot/seed-selector-removal",
		Summary: "A Shoot that has a seed keeps its seed selector.",
		Why:     "Gardener's admission plugin refuses the removal.",
		Profile: validators.Recommended,
		Refuses: examples{given(scheduled+selectingEU, update("spec.seedSelector", "null"))},
		Accepts: examples{given(selectingEU, update("spec.seedSelector", "null"))},
	}
	ruleSeedSelectorChange = &validators.Rule{
		ID:      "shoot/immutable-seed-selector",
		Summary: "A Shoot that has a seed neither gains a seed selector nor changes it.",
		Why:     "Gardener now allows any selector that matches the seed.",
		Profile: validators.Strict,
		Refuses: examples{given(scheduled, update("spec.seedSelector", "{matchLabels: {area: eu}}")), given(scheduled+selectingEU, update("spec.seedSelector", "{matchLabels: {area: us}}"))},
		Accepts: examples{given(selectingEU, update("spec.seedSelector", "{matchLabels: {area: us}}"))},
	}
	ruleSchedulerName = &validators.Rule{
		ID:      "shoot/scheduler-name",
		Summary: "The name of the scheduler that picks the seed is a DNS label, and never changes.",
		Refuses: examples{set("spec.schedulerName", "Cost Aware"), update("spec.schedulerName", "cost-aware")},
		Accepts: examples{set("spec.schedulerName", "cost-aware")},
	}
	ruleTolerations = &validators.Rule{
		ID:      "shoot/tolerations",
		Summary: "Tolerations of seed taints are well formed, and none is covered by an earlier one.",
		Refuses: examples{below("[0].key", set("spec.tolerations", "[{value: gold}]")), below("[1]", set("spec.tolerations", "[{key: tier}, {key: tier, value: gold}]"))},
		Accepts: examples{set("spec.tolerations", "[{key: tier, value: gold}, {key: tier, value: silver}]")},
	}
	ruleAccessRestriction = &validators.Rule{
		ID:      "shoot/access-restriction",
		Summary: "Every access restriction has a name.",
		Why:     "Gardener's admission plugin looks the name up in the CloudProfile's region and in the Seed.",
		Profile: validators.Recommended,
		Refuses: examples{below("[0].name", set("spec.accessRestrictions", `[{options: {support: "false"}}]`))},
		Accepts: examples{set("spec.accessRestrictions", "[{name: eu-access-only}]")},
	}
	ruleExposureClass = &validators.Rule{
		ID:      "shoot/exposure-class",
		Summary: "The name of the exposure class is a DNS name.",
		Refuses: examples{set("spec.exposureClassName", "Internal")},
		Accepts: examples{update("spec.exposureClassName", "internal")},
	}
	ruleExposureClassChange = &validators.Rule{
		ID:      "shoot/immutable-exposure-class",
		Summary: "The exposure class is neither added, changed nor removed.",
		Profile: validators.Strict,
		Refuses: examples{update("spec.exposureClassName", "internal")},
		Accepts: examples{set("spec.exposureClassName", "internal")},
	}
)

func (c *check) placement() {
	spec := &c.shoot.Spec
	if spec.Region == "" {
		c.Required(ruleRegion, c.specAt.Child("region"), "must be one of the CloudProfile's regions")
	}
	purposes := []v1beta1.ShootPurpose{v1beta1.ShootPurposeEvaluation, v1beta1.ShootPurposeTesting, v1beta1.ShootPurposeDevelopment, v1beta1.ShootPurposeProduction}
	if c.inTemplate || c.shoot.Namespace == constants.GardenNamespace || !c.namespaceKnown() {
		purposes = append(purposes, v1beta1.ShootPurposeInfrastructure)
	}
	oneOf(c.section(rulePurpose, c.specAt), "purpose", spec.Purpose, purposes...)

	if spec.SeedName != nil && *spec.SeedName == "" {
		c.Invalid(ruleSeed, c.specAt.Child("seedName"), "is empty; name a seed, or leave the field out")
	}
	if spec.SeedSelector != nil {
		gardener.LibraryErrors(c.Check, ruleSeed, metav1validation.ValidateLabelSelector(
			&spec.SeedSelector.LabelSelector, metav1validation.LabelSelectorValidationOptions{}, c.specAt.Child("seedSelector"))...)
	}
	if spec.SchedulerName != nil {
		gardener.DNSLabel(c.Check, ruleSchedulerName, c.specAt.Child("schedulerName"), *spec.SchedulerName)
	}
	if spec.ExposureClassName != nil {
		gardener.DNSSubdomain(c.Check, ruleExposureClass, c.specAt.Child("exposureClassName"), *spec.ExposureClassName)
	}
	for i, restriction := range spec.AccessRestrictions {
		if restriction.Name == "" {
			c.Required(ruleAccessRestriction, c.specAt.Child("accessRestrictions").Index(i).Child("name"), "must be a restriction that the region offers")
		}
	}
	c.tolerations()
}

func (c *check) tolerations() {
	seen := gardener.Seen{}
	for i, toleration := range c.shoot.Spec.Tolerations {
		at, id := c.specAt.Child("tolerations").Index(i), toleration.Key
		if toleration.Key == "" {
			c.Required(ruleTolerations, at.Child("key"), "must be the key of a seed's taint")
		} else {
			gardener.QualifiedName(c.Check, ruleTolerations, at.Child("key"), toleration.Key)
		}
		if toleration.Value != nil {
			c.labelValue(ruleTolerations, at.Child("value"), *toleration.Value)
			id += "=" + *toleration.Value
		}
		if _, anyValue := seen[toleration.Key]; seen.Repeats(id) || anyValue {
			c.Duplicate(ruleTolerations, at, "an earlier toleration covers this one; remove it")
		}
	}
}

func (c *check) placementChanges() {
	spec, old := &c.shoot.Spec, &c.old.Spec
	unchanged(c.section(ruleRegion, c.specAt), "region", spec.Region, old.Region)
	unchanged(c.section(ruleExposureClassChange, c.specAt), "exposureClassName", spec.ExposureClassName, old.ExposureClassName)

	switch at := c.specAt.Child("seedSelector"); {
	case spec.SeedName == nil || same(spec.SeedSelector, old.SeedSelector):
	case old.SeedSelector == nil:
		c.Forbidden(ruleSeedSelectorChange, at, "the Shoot has its seed already; leave the selector unset")
	case spec.SeedSelector != nil:
		c.Invalid(ruleSeedSelectorChange, at, "the Shoot has its seed already; keep the selector as it was")
	case !c.inTemplate:
		c.Invalid(ruleSeedSelectorRemoval, at, "cannot be removed from a Shoot that has a seed; keep one that matches the seed")
	}
}

func (c *check) schedulerNameChanges() {
	name, old := c.shoot.Spec.SchedulerName, c.old.Spec.SchedulerName
	if spellsOutDefault := old == nil && valueOf(name) == constants.DefaultSchedulerName; !spellsOutDefault {
		unchanged(c.section(ruleSchedulerName, c.specAt), "schedulerName", name, old)
	}
}
