package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const selectingEU = "spec.seedSelector.matchLabels: {area: eu}\n"

var (
	placementRules = []*validators.Rule{ruleRegion, rulePurpose, ruleSeed, ruleSeedSelectorRemoval, ruleSeedSelectorChange, ruleSchedulerName, ruleTolerations, ruleAccessRestriction, ruleExposureClass, ruleExposureClassChange}

	ruleRegion = &validators.Rule{
		ID:      "shoot/region",
		Summary: "The Shoot has a region, and keeps it.",
		Refuses: []validators.Example{
			{Change: "spec.region: null", Field: "spec.region"},
			{As: validators.AsUpdate, Change: "spec.region: us-east-1", Field: "spec.region"},
		},
		Accepts: []validators.Example{{Change: "spec.region: us-east-1"}},
	}
	rulePurpose = &validators.Rule{
		ID:      "shoot/purpose",
		Summary: "The purpose is evaluation, testing, development or production, or infrastructure in the garden namespace.",
		Refuses: []validators.Example{{Change: "spec.purpose: staging", Field: "spec.purpose"}, {Change: "spec.purpose: infrastructure", Field: "spec.purpose"}},
		Accepts: []validators.Example{{Before: "metadata.namespace: garden", Change: "spec.purpose: infrastructure"}},
	}
	ruleSeed = &validators.Rule{
		ID:      "shoot/seed",
		Summary: "A seed name is not empty, and a seed selector is a valid label selector.",
		Refuses: []validators.Example{
			{Change: `spec.seedName: ""`, Field: "spec.seedName"},
			{Change: "spec.seedSelector.matchExpressions: [{key: area, operator: In}]", Field: "spec.seedSelector.matchExpressions[0].values"},
		},
		Accepts: []validators.Example{{Change: scheduled + selectingEU}},
	}
	ruleSeedSelectorRemoval = &validators.Rule{
		ID:      "shoot/seed-selector-removal",
		Summary: "A Shoot that has a seed keeps its seed selector.",
		Why:     "Gardener's admission plugin refuses the removal.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{As: validators.AsUpdate, Before: scheduled + selectingEU, Change: "spec.seedSelector: null", Field: "spec.seedSelector"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: selectingEU, Change: "spec.seedSelector: null"}},
	}
	ruleSeedSelectorChange = &validators.Rule{
		ID:      "shoot/immutable-seed-selector",
		Summary: "A Shoot that has a seed neither gains a seed selector nor changes it.",
		Why:     "Gardener now allows any selector that matches the seed.",
		Profile: validators.Strict,
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: scheduled, Change: "spec.seedSelector: {matchLabels: {area: eu}}", Field: "spec.seedSelector"},
			{As: validators.AsUpdate, Before: scheduled + selectingEU, Change: "spec.seedSelector: {matchLabels: {area: us}}", Field: "spec.seedSelector"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: selectingEU, Change: "spec.seedSelector: {matchLabels: {area: us}}"}},
	}
	ruleSchedulerName = &validators.Rule{
		ID:      "shoot/scheduler-name",
		Summary: "The name of the scheduler that picks the seed is a DNS label, and never changes.",
		Refuses: []validators.Example{
			{Change: "spec.schedulerName: Cost Aware", Field: "spec.schedulerName"},
			{As: validators.AsUpdate, Change: "spec.schedulerName: cost-aware", Field: "spec.schedulerName"},
		},
		Accepts: []validators.Example{{Change: "spec.schedulerName: cost-aware"}},
	}
	ruleTolerations = &validators.Rule{
		ID:      "shoot/tolerations",
		Summary: "Tolerations of seed taints are well formed, and none is covered by an earlier one.",
		Refuses: []validators.Example{
			{Change: "spec.tolerations: [{value: gold}]", Field: "spec.tolerations[0].key"},
			{Change: "spec.tolerations: [{key: tier}, {key: tier, value: gold}]", Field: "spec.tolerations[1]"},
		},
		Accepts: []validators.Example{{Change: "spec.tolerations: [{key: tier, value: gold}, {key: tier, value: silver}]"}},
	}
	ruleAccessRestriction = &validators.Rule{
		ID:      "shoot/access-restriction",
		Summary: "Every access restriction has a name.",
		Why:     "Gardener's admission plugin looks the name up in the CloudProfile's region and in the Seed.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{Change: `spec.accessRestrictions: [{options: {support: "false"}}]`, Field: "spec.accessRestrictions[0].name"}},
		Accepts: []validators.Example{{Change: "spec.accessRestrictions: [{name: eu-access-only}]"}},
	}
	ruleExposureClass = &validators.Rule{
		ID:      "shoot/exposure-class",
		Summary: "The name of the exposure class is a DNS name.",
		Refuses: []validators.Example{{Change: "spec.exposureClassName: Internal", Field: "spec.exposureClassName"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.exposureClassName: internal"}},
	}
	ruleExposureClassChange = &validators.Rule{
		ID:      "shoot/immutable-exposure-class",
		Summary: "The exposure class is neither added, changed nor removed.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.exposureClassName: internal", Field: "spec.exposureClassName"}},
		Accepts: []validators.Example{{Change: "spec.exposureClassName: internal"}},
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
	fields.OneOf(c.field(rulePurpose, c.specAt).Child("purpose"), spec.Purpose, purposes...)

	if spec.SeedName != nil && *spec.SeedName == "" {
		c.Invalid(ruleSeed, c.specAt.Child("seedName"), "is empty; name a seed, or leave the field out")
	}
	if spec.SeedSelector != nil {
		fields.LabelSelector(c.field(ruleSeed, c.specAt.Child("seedSelector")), &spec.SeedSelector.LabelSelector)
	}
	if spec.SchedulerName != nil {
		fields.Is(c.field(ruleSchedulerName, c.specAt.Child("schedulerName")), *spec.SchedulerName, fields.DNSLabel)
	}
	if spec.ExposureClassName != nil {
		fields.Is(c.field(ruleExposureClass, c.specAt.Child("exposureClassName")), *spec.ExposureClassName, fields.Subdomain)
	}
	for i, restriction := range spec.AccessRestrictions {
		if restriction.Name == "" {
			c.Required(ruleAccessRestriction, c.specAt.Child("accessRestrictions").Index(i).Child("name"), "must be a restriction that the region offers")
		}
	}
	c.tolerations()
}

func (c *check) tolerations() {
	seen := fields.Seen{}
	for i, toleration := range c.shoot.Spec.Tolerations {
		f := c.field(ruleTolerations, c.specAt).Child("tolerations").Index(i)
		requiredName(f.Child("key"), toleration.Key, fields.LabelKey, "must be the key of a seed's taint")
		if toleration.Value != nil {
			fields.Is(f.Child("value"), *toleration.Value, fields.LabelValue)
		}
		if _, anyValue := seen[toleration.Key]; seen.Repeats(tolerationID(toleration)) || anyValue {
			f.Duplicate("an earlier toleration covers this one; remove it")
		}
	}
}

func (c *check) placementChanges() {
	spec, old := &c.shoot.Spec, &c.old.Spec
	fields.Unchanged(c.field(ruleRegion, c.specAt).Child("region"), spec.Region, old.Region)
	fields.Unchanged(c.field(ruleExposureClassChange, c.specAt).Child("exposureClassName"), spec.ExposureClassName, old.ExposureClassName)

	switch at := c.specAt.Child("seedSelector"); {
	case spec.SeedName == nil || fields.Same(spec.SeedSelector, old.SeedSelector):
	case old.SeedSelector == nil:
		c.Forbidden(ruleSeedSelectorChange, at, "the Shoot has its seed already; leave the selector unset")
	case spec.SeedSelector != nil:
		c.Invalid(ruleSeedSelectorChange, at, "the Shoot has its seed already; keep the selector as it was")
	case !c.inTemplate:
		c.admitting().Invalid(ruleSeedSelectorRemoval, at, "cannot be removed from a Shoot that has a seed; keep one that matches the seed")
	}
}

func (c *check) schedulerNameChanges() {
	name, old := c.shoot.Spec.SchedulerName, c.old.Spec.SchedulerName
	if spellsOutDefault := old == nil && valueOf(name) == constants.DefaultSchedulerName; !spellsOutDefault {
		fields.Unchanged(c.field(ruleSchedulerName, c.specAt).Child("schedulerName"), name, old)
	}
}
