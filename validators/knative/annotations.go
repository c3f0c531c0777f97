package knative

import (
	"slices"
	"strings"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	queuePrefix      = "queue.sidecar." + servingGroup + "/"
	networkingDomain = "networking.knative.dev"
)

var annotationRules = []*validators.Rule{
	ruleRolloutDuration, ruleProgressDeadline, ruleQueueResources, ruleDeprecatedAnnotation, ruleNetworkingAnnotation,
}

var ruleRolloutDuration = &validators.Rule{
	ID:      "knative/rollout-duration",
	Summary: "The rollout duration is in whole seconds and not negative.",
	Refuses: []validators.Example{
		{Change: "metadata.annotations[serving.knative.dev/rollout-duration]: '380'", Field: "metadata.annotations[serving.knative.dev/rollout-duration]"},
	},
	Accepts: []validators.Example{{Change: "metadata.annotations[serving.knative.dev/rollout-duration]: 380s"}},
}

var ruleProgressDeadline = &validators.Rule{
	ID:      "knative/progress-deadline",
	Summary: "The progress deadline is in whole seconds and not negative.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[serving.knative.dev/progress-deadline]: 1500ms", Field: inAnnotations + "[serving.knative.dev/progress-deadline]"},
	},
	Accepts: []validators.Example{{Change: inAnnotations + "[serving.knative.dev/progress-deadline]: 10m"}},
}

var ruleQueueResources = &validators.Rule{
	ID:      "knative/queue-proxy-resources",
	Summary: "The annotations that size the queue-proxy are quantities, or a percentage from 0.1 to 100.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[queue.sidecar.serving.knative.dev/memory-resource-limit]: 200MB", Field: inAnnotations + "[queue.sidecar.serving.knative.dev/memory-resource-limit]"},
		{Change: inAnnotations + "[queue.sidecar.serving.knative.dev/resource-percentage]: '0'", Field: inAnnotations + "[queue.sidecar.serving.knative.dev/resource-percentage]"},
	},
	Accepts: []validators.Example{{Change: inAnnotations + "[queue.sidecar.serving.knative.dev/memory-resource-limit]: 200Mi"}},
}

var ruleDeprecatedAnnotation = &validators.Rule{
	ID:      "knative/deprecated-annotation",
	Summary: "The queue-proxy is not sized by a percentage.",
	Warning: true,
	Refuses: []validators.Example{{Change: inAnnotations + "[queue.sidecar.serving.knative.dev/resource-percentage]: '20'", Field: inAnnotations + "[queue.sidecar.serving.knative.dev/resource-percentage]"}},
	Accepts: []validators.Example{{Change: inAnnotations + "[queue.sidecar.serving.knative.dev/cpu-resource-request]: 50m"}},
}

var ruleNetworkingAnnotation = &validators.Rule{
	ID:      "knative/networking-annotation",
	Summary: "A template has only the networking.knative.dev annotations that Knative knows.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[networking.knative.dev/visibility]: cluster-local", Field: inAnnotations + "[networking.knative.dev/visibility]"},
	},
	Accepts: []validators.Example{{Change: inAnnotations + "[networking.knative.dev/ingress-class]: kourier.ingress.networking.knative.dev"}},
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
	{annotation{servingGroup + "/rollout-duration", servingGroup + "/rolloutDuration"}, ruleRolloutDuration, optionalSeconds},
}

var templateAnnotations = []annotationValue{
	{annotation{servingGroup + "/progress-deadline"}, ruleProgressDeadline, optionalSeconds},
	{queuePercentage, ruleQueueResources, parsedBy(numberFrom(0.1, 100))},
	{annotation{queuePrefix + "cpu-resource-request"}, ruleQueueResources, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "cpu-resource-limit"}, ruleQueueResources, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "memory-resource-request"}, ruleQueueResources, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "memory-resource-limit"}, ruleQueueResources, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "ephemeral-storage-resource-request"}, ruleQueueResources, parsedBy(parseQuantity)},
	{annotation{queuePrefix + "ephemeral-storage-resource-limit"}, ruleQueueResources, parsedBy(parseQuantity)},
}

// networkingNames follow "networking.knative.dev/".
var networkingNames = []string{
	"certificate-class", "certificate.class", "disable-auto-tls", "disable-external-domain-tls", "disableAutoTLS",
	"http-protocol", "httpOption", "ingress-class", "ingress.class",
}

func checkAnnotationValues(at fields.Field, annotations map[string]string, table []annotationValue) {
	for _, row := range table {
		if key, value, found := row.in(annotations); found {
			if err := row.fault(value); err != nil {
				at.Key(key).Under(row.rule).Invalid("%s", err)
			}
		}
	}
}

func (c *check) templateAnnotations(at fields.Field, annotations map[string]string) {
	c.autoscaling(at, annotations)
	checkAnnotationValues(at, annotations, templateAnnotations)
	if key, _, found := queuePercentage.in(annotations); found {
		at.Key(key).Under(ruleDeprecatedAnnotation).Forbidden("is deprecated; give amounts, as in %scpu-resource-request", queuePrefix)
	}
	for key := range annotations {
		name := strings.TrimPrefix(key, networkingDomain+"/")
		if strings.HasPrefix(key, networkingDomain) && !slices.Contains(networkingNames, name) {
			at.Key(key).Under(ruleNetworkingAnnotation).Forbidden("is not a networking annotation that Knative knows; %s", suggest.Remedy(name, networkingNames))
		}
	}
}
