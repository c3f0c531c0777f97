package knative

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var templateRules = []*validators.Rule{revisionNameRule, concurrencyRule, timeoutRule}

var revisionNameRule = &validators.Rule{
	ID:      "knative/revision-name",
	Summary: "A template's name can name a Kubernetes Service, and starts with its owner's name and a hyphen.",
	Refuses: []example{set(inTemplate+".name", "v2"), after("metadata: {generateName: basket-}", set(inTemplate+".name", "basket-v2"))},
	Accepts: []example{set(inTemplate+".name", "basket-v2")},
}

var concurrencyRule = &validators.Rule{
	ID:      "knative/concurrency",
	Summary: "containerConcurrency is within the limits of config-defaults.",
	Refuses: []example{
		set(inPod+".containerConcurrency", "1001"),
		given("defaults: {allow-container-concurrency-zero: false}", set(inPod+".containerConcurrency", "0")),
	},
	Accepts: []example{set(inPod+".containerConcurrency", "0")},
}

var timeoutRule = &validators.Rule{
	ID:      "knative/timeout",
	Summary: "timeoutSeconds is within the limit of config-defaults.",
	Refuses: []example{set(inPod+".timeoutSeconds", "900")},
	Accepts: []example{given("defaults: {max-revision-timeout-seconds: 900}", set(inPod+".timeoutSeconds", "900"))},
}

var templateMetadataPath = templatePath.Child("metadata")

func (c *check) template(t *revisionTemplate, owner *metav1.ObjectMeta) {
	c.revisionName(&t.Metadata, owner)
	c.metadataSyntax(templateMetadataPath, &t.Metadata)
	c.templateAnnotations(templateMetadataPath.Child("annotations"), t.Metadata.Annotations)
	c.revisionSpec(templatePath.Child("spec"), &t.Spec)
}

func (c *check) revisionName(meta, owner *metav1.ObjectMeta) {
	c.names(revisionNameRule, templateMetadataPath, meta)
	switch at := templateMetadataPath.Child("name"); {
	case meta.Name == "":
	case owner.Name == "" && owner.GenerateName != "":
		c.Forbidden(revisionNameRule, at, "cannot be set while the %s's own name is generated", c.Kind.Kind)
	case !strings.HasPrefix(meta.Name, owner.Name+"-"):
		c.Invalid(revisionNameRule, at, "must start with %q, the %s's name and a hyphen", owner.Name+"-", c.Kind.Kind)
	}
}

func (c *check) revisionSpec(at *field.Path, spec *revisionSpec) {
	c.pod(at, &spec.PodSpec)
	if spec.ContainerConcurrency != nil {
		c.concurrency(at.Child("containerConcurrency"), *spec.ContainerConcurrency)
	}
	if timeout := spec.TimeoutSeconds; timeout != nil && (*timeout < 0 || *timeout > c.defaults.maxTimeout) {
		c.Invalid(timeoutRule, at.Child("timeoutSeconds"), "must be from 0 to %d, the max-revision-timeout-seconds in %s",
			c.defaults.maxTimeout, DefaultsConfigMap)
	}
}

func (c *check) concurrency(at *field.Path, value int64) {
	if value < 0 || value > c.defaults.maxConcurrency {
		c.Invalid(concurrencyRule, at, "must be from 0 to %d, the container-concurrency-max-limit in %s", c.defaults.maxConcurrency, DefaultsConfigMap)
	} else if value == 0 && !c.defaults.allowZeroConcurrency {
		c.Invalid(concurrencyRule, at, "must be at least 1 while allow-container-concurrency-zero is false in %s", DefaultsConfigMap)
	}
}
