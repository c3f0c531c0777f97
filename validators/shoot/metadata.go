package shoot

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var (
	metadataRules = []*validators.Rule{ruleName, ruleMetadata}

	ruleName = &validators.Rule{
		ID:      "shoot/name",
		Summary: "The name is a DNS label without a double hyphen.",
		Why:     "Gardener joins the project's name and the Shoot's with two hyphens.",
		Refuses: []validators.Example{
			{Change: "metadata.name: orders--eu", Field: "metadata.name"},
			{Change: "metadata.name: orders.eu", Field: "metadata.name"},
			{Before: "metadata.name: null", Change: "metadata.generateName: orders--", Field: "metadata.generateName"},
		},
		Accepts: []validators.Example{{Change: "metadata.name: orders-eu"}, {Before: "metadata.name: null", Change: "metadata.generateName: orders-"}},
	}
	ruleMetadata = &validators.Rule{
		ID:      "shoot/metadata",
		Summary: "The rest of the metadata is what Kubernetes wants of any namespaced object.",
		Refuses: []validators.Example{
			{Change: "metadata.labels: {team: check out}", Field: "metadata.labels"},
			{Change: "metadata.namespace: Garden", Field: "metadata.namespace"},
			{As: validators.AsUpdate, Change: "metadata.namespace: garden-other", Field: "metadata.namespace"},
		},
		Accepts: []validators.Example{{Change: "metadata.labels: {example.com/team: checkout}"}, {Change: "metadata.namespace: null"}},
	}
)

var shootName = fields.NewForm(func(name string) []string {
	if strings.Contains(name, "--") {
		return []string{"has a double hyphen"}
	}
	return content.IsDNS1123Label(name)
}, "1 to 63 lower-case letters, digits and single inner hyphens")

func (c *check) metadata() {
	gardener.Name(c.Check, ruleName, c.meta, shootName, fields.DNSLabel)
	metadata.Contents(c.Check, ruleMetadata, c.meta)
}
