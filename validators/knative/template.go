package knative

import (
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var templateRules = []*validators.Rule{ruleRevisionName, ruleConcurrency, ruleTimeout}

var ruleRevisionName = &validators.Rule{
	ID:      "knative/revision-name",
	Summary: "A template's name can name a Kubernetes Service, and starts with its owner's name and a hyphen.",
	Refuses: []validators.Example{
		{Change: inTemplate + ".name: v2", Field: inTemplate + ".name"},
		{Before: "metadata: {generateName: basket-}", Change: inTemplate + ".name: basket-v2", Field: inTemplate + ".name"},
	},
	Accepts: []validators.Example{{Change: inTemplate + ".name: basket-v2"}},
}

var ruleConcurrency = &validators.Rule{
	ID:      "knative/concurrency",
	Summary: "containerConcurrency is within the limits of config-defaults.",
	Refuses: []validators.Example{
		{Change: inPod + ".containerConcurrency: 1001", Field: inPod + ".containerConcurrency"},
		{Parameters: "defaults: {allow-container-concurrency-zero: false}", Change: inPod + ".containerConcurrency: 0", Field: inPod + ".containerConcurrency"},
	},
	Accepts: []validators.Example{{Change: inPod + ".containerConcurrency: 0"}},
}

var ruleTimeout = &validators.Rule{
	ID:      "knative/timeout",
	Summary: "timeoutSeconds is within the limit of config-defaults.",
	Refuses: []validators.Example{{Change: inPod + ".timeoutSeconds: 900", Field: inPod + ".timeoutSeconds"}},
	Accepts: []validators.Example{{Parameters: "defaults: {max-revision-timeout-seconds: 900}", Change: inPod + ".timeoutSeconds: 900"}},
}

var (
	templateMetadataPath = templatePath.Child("metadata")
	templateSpecPath     = templatePath.Child("spec")

	namePrefix = fields.NewForm(fields.IfShort(func(prefix string) []string { return apivalidation.NameIsDNS1035Label(prefix, true) }),
		"the start of a name that is "+fields.ServiceName.Description)
)

func (c *check) template(t *revisionTemplate, owner validators.Metadata) {
	at := c.at(templateMetadataPath)
	c.revisionName(at.Under(ruleRevisionName), &t.Metadata, owner)
	metadata.Template(at.Under(ruleLabelSyntax), &t.Metadata)
	c.templateAnnotations(at.Child("annotations"), t.Metadata.Annotations)
	c.revisionSpec(c.at(templateSpecPath), &t.Spec)
}

func (c *check) revisionName(at fields.Field, meta *metav1.ObjectMeta, owner validators.Metadata) {
	fields.EmptyOr(at.Child("generateName"), meta.GenerateName, namePrefix)
	if meta.Name == "" {
		return
	}
	name := at.Child("name")
	fields.Is(name, meta.Name, fields.ServiceName)
	if prefix := owner.Meta.Name + "-"; owner.NameGenerated {
		name.Forbidden("cannot be set while the %s's own name is generated", c.Kind.Kind)
	} else if !strings.HasPrefix(meta.Name, prefix) {
		name.Invalid("must start with %q, the %s's name and a hyphen", prefix, c.Kind.Kind)
	}
}

func (c *check) revisionSpec(at fields.Field, spec *revisionSpec) {
	c.pod(at, &spec.PodSpec)
	if spec.ContainerConcurrency != nil {
		c.concurrency(at.Child("containerConcurrency"), *spec.ContainerConcurrency)
	}
	if timeout, most := spec.TimeoutSeconds, c.defaults.maxTimeout; timeout != nil && (*timeout < 0 || *timeout > most) {
		at.Under(ruleTimeout).Child("timeoutSeconds").Invalid("must be from 0 to %d, the max-revision-timeout-seconds in %s", most, DefaultsConfigMap)
	}
}

func (c *check) concurrency(at fields.Field, value int64) {
	at = at.Under(ruleConcurrency)
	if most := c.defaults.maxConcurrency; value < 0 || value > most {
		at.Invalid("must be from 0 to %d, the container-concurrency-max-limit in %s", most, DefaultsConfigMap)
	} else if value == 0 && !c.defaults.allowZeroConcurrency {
		at.Invalid("must be at least 1 while allow-container-concurrency-zero is false in %s", DefaultsConfigMap)
	}
}
