package shoot

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	ruleName = &validators.Rule{
		ID:      "shoot/name",
		Summary: "The name is a DNS label without a double hyphen.",
		Why:     "Gardener joins the project's name and the Shoot's with two hyphens.",
		Refuses: examples{set("metadata.name", "orders--eu"), set("metadata.name", "orders.eu"), given("metadata.name: null", set("metadata.generateName", "orders--"))},
		Accepts: examples{set("metadata.name", "orders-eu"), given("metadata.name: null", set("metadata.generateName", "orders-"))},
	}
	ruleMetadata = &validators.Rule{
		ID:      "shoot/metadata",
		Summary: "The rest of the metadata is what Kubernetes wants of any namespaced object.",
		Refuses: examples{set("metadata.labels", "{team: check out}"), set("metadata.namespace", "null"), update("metadata.namespace", "garden-other")},
		Accepts: examples{set("metadata.labels", "{example.com/team: checkout}"), as(validators.AsManifest, set("metadata.namespace", "null"))},
	}
)

func (c *check) metadata() {
	meta := c.shoot.ObjectMeta
	if !c.namespaceKnown() {
		meta.Namespace = "unknown"
	}
	errs := apivalidation.ValidateObjectMeta(&meta, true, shootNameFaults, c.metaAt)
	if c.Operation == validators.Update {
		meta = c.shoot.ObjectMeta
		// An old object that never had a resourceVersion leaves none to repeat.
		if c.old.ResourceVersion == "" {
			meta.ResourceVersion = "unknown"
		}
		errs = append(errs, apivalidation.ValidateObjectMetaUpdate(&meta, &c.old.ObjectMeta, c.metaAt)...)
	}
	for _, err := range errs {
		rule := ruleMetadata
		if err.Field == "metadata.name" || err.Field == "metadata.generateName" {
			rule, err.BadValue = ruleName, nil
			if c.nameGenerated {
				err.Field = "metadata.generateName"
			}
		}
		gardener.LibraryErrors(c.Check, rule, err)
	}
}

func shootNameFaults(name string, isPrefix bool) []string {
	if len(apivalidation.NameIsDNSLabel(name, isPrefix)) > 0 || (!isPrefix && strings.Contains(name, "--")) {
		return []string{"must be at most 63 lower-case letters, digits and single inner hyphens"}
	}
	return nil
}

func (c *check) labels(rule *validators.Rule, at *field.Path, labels map[string]string) {
	gardener.LibraryErrors(c.Check, rule, metav1validation.ValidateLabels(labels, at)...)
}

func (c *check) annotations(rule *validators.Rule, at *field.Path, annotations map[string]string) {
	gardener.LibraryErrors(c.Check, rule, apivalidation.ValidateAnnotations(annotations, at)...)
}

func (c *check) labelValue(rule *validators.Rule, at *field.Path, value string) {
	if len(content.IsLabelValue(value)) > 0 {
		c.Invalid(rule, at, "must be at most 63 letters, digits and inner '-', '_' or '.'")
	}
}
