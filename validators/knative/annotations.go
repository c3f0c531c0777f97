package knative

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	queuePrefix      = "queue.sidecar." + servingGroup + "/"
	networkingDomain = "networking.knative.dev"
)

var annotationRules = []*validators.Rule{
	rolloutDurationRule, progressDeadlineRule, queueResourcesRule, deprecatedAnnotationRule, networkingAnnotationRule,
}

var rolloutDurationRule = &validators.Rule{
	ID:      "knative/rollout-duration",
	Summary: "The rollout duration is in whole seconds and not negative.",
	Refuses: []example{set("metadata.annotations["+servingGroup+"/rollout-duration]", `"380"`)},
	Accepts: []example{set("metadata.annotations["+servingGroup+"/rollout-duration]", "380s")},
}

var progressDeadlineRule = &validators.Rule{
	ID:      "knative/progress-deadline",
	Summary: "The progress deadline is in whole seconds and not negative.",
	Refuses: []example{annotate(servingGroup+"/progress-deadline", "1500ms")},
	Accepts: []example{annotate(servingGroup+"/progress-deadline", "10m")},
}

var queueResourcesRule = &validators.Rule{
	ID:      "knative/queue-proxy-resources",
	Summary: "The annotations that size the queue-proxy are quantities, or a percentage from 0.1 to 100.",
	Refuses: []example{annotate(queuePrefix+"memory-resource-limit", "200MB"), annotate(queuePrefix+"resource-percentage", "0")},
	Accepts: []example{annotate(queuePrefix+"memory-resource-limit", "200Mi")},
}

var deprecatedAnnotationRule = &validators.Rule{
	ID:      "knative/deprecated-annotation",
	Summary: "The queue-proxy is not sized by a percentage.",
	Warning: true,
	Refuses: []example{annotate(queuePrefix+"resource-percentage", "20")},
	Accepts: []example{annotate(queuePrefix+"cpu-resource-request", "50m")},
}

var networkingAnnotationRule = &validators.Rule{
	ID:      "knative/networking-annotation",
	Summary: "A template has only the networking.knative.dev annotations that Knative knows.",
	Refuses: []example{annotate(networkingDomain+"/visibility", "cluster-local")},
	Accepts: []example{annotate(networkingDomain+"/ingress-class", "kourier.ingress.networking.knative.dev")},
}

// annotation is a key, then any older spelling that Knative reads in its absence.
type annotation []string

func (a annotation) in(annotations map[string]string) (key, value string, found bool) {
	for _, key := range a {
		if value, found := annotations[key]; found {
			return key, value, true
		}
	}
	return a[0], "", false
}

// annotationValue is an annotation that can be judged by its value alone.
type annotationValue struct {
	annotation
	rule  *validators.Rule
	fault func(text string) error
}

func parsedBy[T any](parse parser[T]) func(string) error {
	return func(text string) error {
		_, err := parse(text)
		return err
	}
}

func emptyOr(fault func(string) error) func(string) error {
	return func(text string) error {
		if text == "" {
			return nil
		}
		return fault(text)
	}
}

var (
	optionalSeconds = emptyOr(parsedBy(wholeSecondsFrom(0, forever)))
	queuePercentage = annotation{queuePrefix + "resource-percentage", queuePrefix + "resourcePercentage"}
)

var routeAnnotations = []annotationValue{
	{annotation{servingGroup + "/rollout-duration", servingGroup + "/rolloutDuration"}, rolloutDurationRule, optionalSeconds},
}

var templateAnnotations = []annotationValue{
	{annotation{servingGroup + "/progress-deadline"}, progressDeadlineRule, optionalSeconds},
	{queuePercentage, queueResourcesRule, parsedBy(numberFrom(0.1, 100))},
	{annotation{queuePrefix + "cpu-resource-request"}, queueResourcesRule, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "cpu-resource-limit"}, queueResourcesRule, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "memory-resource-request"}, queueResourcesRule, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "memory-resource-limit"}, queueResourcesRule, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "ephemeral-storage-resource-request"}, queueResourcesRule, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "ephemeral-storage-resource-limit"}, queueResourcesRule, parsedBy(parseQuantity)},
}

// networkingNames follow "networking.knative.dev/".
var networkingNames = []string{
	"certificate-class", "certificate.class", "disable-auto-tls", "disable-external-domain-tls", "disableAutoTLS",
	"http-protocol", "httpOption", "ingress-class", "ingress.class",
}

func (c *check) annotationValues(at *field.Path, annotations map[string]string, table []annotationValue) {
	for _, row := range table {
		if key, value, found := row.in(annotations); found {
			if err := row.fault(value); err != nil {
				c.Invalid(row.rule, at.Key(key), "%s", err)
			}
		}
	}
}

func (c *check) templateAnnotations(at *field.Path, annotations map[string]string) {
	c.autoscaling(at, annotations)
	c.annotationValues(at, annotations, templateAnnotations)
	if key, _, found := queuePercentage.in(annotations); found {
		c.Forbidden(deprecatedAnnotationRule, at.Key(key), "is deprecated; give amounts, as in %scpu-resource-request", queuePrefix)
	}
	for key := range annotations {
		name := strings.TrimPrefix(key, networkingDomain+"/")
		if strings.HasPrefix(key, networkingDomain) && !slices.Contains(networkingNames, name) {
			c.Forbidden(networkingAnnotationRule, at.Key(key), "is not a networking annotation that Knative knows; %s", suggest.Remedy(name, networkingNames))
		}
	}
}
