package shoot

import (
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const cacheSecret = "{name: cache, resourceRef: {apiVersion: v1, kind: Secret, name: cache}}"

var (
	ruleExtensions = &validators.Rule{
		ID:      "shoot/extensions",
		Summary: "Each extension has a type of its own.",
		Refuses: examples{set("spec.extensions[1].type", "shoot-cert-service"), set("spec.extensions[0].type", "null")},
		Accepts: examples{set("spec.extensions[1].type", "shoot-dns-service")},
	}
	ruleResources = &validators.Rule{
		ID:      "shoot/resources",
		Summary: "Resources have unique names, and refer to a Secret, ConfigMap or WorkloadIdentity.",
		Refuses: examples{
			below(".resourceRef", set("spec.resources[0]", "{name: cache, resourceRef: {apiVersion: v1, kind: Service, name: cache}}")),
			below("[1].name", set("spec.resources", "["+cacheSecret+", "+cacheSecret+"]")),
		},
		Accepts: examples{set("spec.resources[0]", cacheSecret)},
	}
)

func (c *check) references() {
	gardener.Extensions(fields.At(c.Check, ruleExtensions, c.specAt.Child("extensions")), c.shoot.Spec.Extensions)
	gardener.Resources(fields.At(c.Check, ruleResources, c.specAt.Child("resources")), c.shoot.Spec.Resources)
}
