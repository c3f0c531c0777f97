package cloudprofile

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	settingRules = []*validators.Rule{ruleMetadata, ruleType, ruleRegions, ruleSeedSelector, ruleCABundle}

	ruleMetadata = &validators.Rule{
		ID:      "shoot/cloudprofile-metadata",
		Summary: "A CloudProfile's name is a DNS name, and the rest of its metadata is what Kubernetes wants of any object.",
		Refuses: []validators.Example{{Base: sample, Change: "metadata.name: AWS", Field: "metadata.name"}},
		Accepts: []validators.Example{{Base: sample, Change: "metadata.name: aws.china"}},
	}
	ruleType = &validators.Rule{
		ID:      "shoot/cloudprofile-type",
		Summary: "A CloudProfile has a provider type, which can be part of a label's key.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.type: null", Field: "spec.type"},
			{Base: sample, Change: "spec.type: aws china", Field: "spec.type"},
		},
		Accepts: []validators.Example{{Base: sample, Change: "spec.type: openstack"}},
	}
	ruleRegions = &validators.Rule{
		ID:      "shoot/cloudprofile-regions",
		Summary: "A CloudProfile has regions, each with a name of its own, distinct zones and valid labels.",
		Refuses: []validators.Example{
			{Base: sample, Change: "spec.regions: []", Field: "spec.regions"},
			{Base: sample, Change: "spec.regions[0].zones[1].name: eu-west-1a", Field: "spec.regions[0].zones[1].name"},
		},
		Accepts: []validators.Example{{Base: sample, Change: "spec.regions[1].name: eu-north-1"}},
	}
	ruleSeedSelector = &validators.Rule{
		ID:      "shoot/cloudprofile-seed-selector",
		Summary: "A CloudProfile's seed selector is a valid label selector.",
		Refuses: []validators.Example{{Base: sample, Change: "spec.seedSelector.matchExpressions: [{key: area, operator: In}]", Field: "spec.seedSelector.matchExpressions[0].values"}},
		Accepts: []validators.Example{{Base: sample, Change: "spec.seedSelector.matchLabels: {area: eu}"}},
	}
	ruleCABundle = &validators.Rule{
		ID:      "shoot/cloudprofile-ca-bundle",
		Summary: "A CloudProfile's CA bundle starts with a certificate in PEM.",
		Refuses: []validators.Example{{Base: sample, Change: "spec.caBundle: LS0tLS1CRUdJTg==", Field: "spec.caBundle"}},
		Accepts: []validators.Example{{Base: sample}},
	}
)

func (c *check) settings(spec fields.Field) {
	if f := spec.Under(ruleType).Child("type"); c.spec.Type == "" {
		f.Required("must be the type of the provider, such as aws")
	} else if !fields.LabelKey.Fits(constants.LabelExtensionProviderTypePrefix + c.spec.Type) {
		f.Invalid("must be %s, as Gardener makes a label of it", plainName.Description)
	}
	if selector := c.spec.SeedSelector; selector != nil {
		fields.LabelSelector(spec.Under(ruleSeedSelector).Child("seedSelector"), &selector.LabelSelector)
	}
	gardener.CABundle(spec.Under(ruleCABundle).Child("caBundle"), c.spec.CABundle)
	fields.AtLeast(spec.Under(ruleNodeLimit).Child("limits").Child("maxNodesTotal"), nodeLimit(c.spec), 1)
	c.regions(spec.Under(ruleRegions).Child("regions"))
}

func (c *check) regions(list fields.Field) {
	atLeastOne(list, len(c.spec.Regions), "region")
	regions := fields.Seen{}
	for i, region := range c.spec.Regions {
		f, zones := list.Index(i), fields.Seen{}
		if fields.Present(f.Child("name"), region.Name) {
			once(f.Child("name"), region.Name, regions)
		}
		for j, zone := range region.Zones {
			if name := f.Child("zones").Index(j).Child("name"); fields.Present(name, zone.Name) {
				once(name, zone.Name, zones)
			}
		}
		fields.Labels(f.Child("labels"), region.Labels)
	}
}
