package shoot

import (
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const cacheSecret = "{name: cache, resourceRef: {apiVersion: v1, kind: Secret, name: cache}}"

var (
	referenceRules = []*validators.Rule{ruleExtensions, ruleResources}

	ruleExtensions = &validators.Rule{
		ID:      "shoot/extensions",
		Summary: "Each extension has a type of its own.",
		Refuses: []validators.Example{
			{Change: "spec.extensions[1].type: shoot-cert-service", Field: "spec.extensions[1].type"},
			{Change: "spec.extensions[0].type: null", Field: "spec.extensions[0].type"},
		},
		Accepts: []validators.Example{{Change: "spec.extensions[1].type: shoot-dns-service"}},
	}
	ruleResources = &validators.Rule{
		ID:      "shoot/resources",
		Summary: "Resources have unique names, and refer to a Secret, ConfigMap or WorkloadIdentity.",
		Refuses: []validators.Example{
			{Change: "spec.resources[0]: {name: cache, resourceRef: {apiVersion: v1, kind: Service, name: cache}}", Field: "spec.resources[0].resourceRef"},
			{Change: "spec.resources: [" + cacheSecret + ", " + cacheSecret + "]", Field: "spec.resources[1].name"},
		},
		Accepts: []validators.Example{{Change: "spec.resources[0]: " + cacheSecret}},
	}
)

func (c *check) references() {
	gardener.Extensions(c.field(ruleExtensions, c.specAt.Child("extensions")), c.shoot.Spec.Extensions)
	gardener.Resources(c.field(ruleResources, c.specAt.Child("resources")), c.shoot.Spec.Resources)
}
