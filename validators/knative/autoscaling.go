package knative

import (
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	autoscalingDomain = "autoscaling.knative.dev"
	scaling           = autoscalingDomain + "/"
)

var autoscalingRules = []*validators.Rule{
	autoscalingPlaceRule, autoscalingClassRule, autoscalingMetricRule, autoscalingTargetRule, autoscalingWindowRule,
	scaleBoundsRule, scaleLimitRule, initialScaleRule,
}

var autoscalingPlaceRule = &validators.Rule{
	ID:      "knative/autoscaling-place",
	Summary: "Autoscaling annotations are on the template, not on the Service, Configuration or Route.",
	Refuses: []example{set("metadata.annotations["+scaling+"min-scale]", `"2"`)},
	Accepts: []example{annotate(scaling+"min-scale", "2")},
}

var autoscalingClassRule = &validators.Rule{
	ID:      "knative/autoscaling-class",
	Summary: "An autoscaler class under knative.dev is one of Knative's two.",
	Refuses: []example{annotate(scaling+"class", "keda.autoscaling.knative.dev")},
	Accepts: []example{annotate(scaling+"class", hpaClass), annotate(scaling+"class", "scaler.example.com")},
}

var autoscalingMetricRule = &validators.Rule{
	ID:      "knative/autoscaling-metric",
	Summary: "The metric and its aggregation are ones that the autoscaler class has.",
	Refuses: []example{
		annotate(scaling+"metric", "cpu"),
		after(annotate(scaling+"class", kpaClass).Change, annotate(scaling+"metric-aggregation-algorithm", "median")),
	},
	Accepts: []example{
		annotate(scaling+"metric", "rps"),
		given("autoscaler: {pod-autoscaler-class: "+hpaClass+"}", annotate(scaling+"metric", "cpu")),
	},
}

var autoscalingTargetRule = &validators.Rule{
	ID:      "knative/autoscaling-target",
	Summary: "The target, its utilization, the burst capacity and the panic threshold are numbers in range.",
	Refuses: []example{annotate(scaling+"target", "0"), annotate(scaling+"target-utilization-percentage", "70%")},
	Accepts: []example{annotate(scaling+"target-burst-capacity", "-1")},
}

var autoscalingWindowRule = &validators.Rule{
	ID:      "knative/autoscaling-window",
	Summary: "The stable and panic windows, the scale-down delay and the retention period are in range.",
	Refuses: []example{annotate(scaling+"window", "5s"), annotate(scaling+"scale-down-delay", "2h")},
	Accepts: []example{annotate(scaling+"window", "2m")},
}

var scaleBoundsRule = &validators.Rule{
	ID:      "knative/scale-bounds",
	Summary: "min-scale, activation-scale and max-scale are counts, in that order.",
	Refuses: []example{
		annotate(scaling+"min-scale", "-1"),
		after(annotate(scaling+"min-scale", "5").Change, annotate(scaling+"max-scale", "2")),
		annotate(scaling+"activation-scale", "1"),
	},
	Accepts: []example{after(annotate(scaling+"min-scale", "5").Change, annotate(scaling+"max-scale", "0"))},
}

var scaleLimitRule = &validators.Rule{
	ID:      "knative/scale-limit",
	Summary: "max-scale is within the cluster's max-scale-limit.",
	Refuses: []example{given("autoscaler: {max-scale-limit: 10}", annotate(scaling+"max-scale", "20"))},
	Accepts: []example{given("autoscaler: {max-scale-limit: 10}", annotate(scaling+"max-scale", "10"))},
}

var initialScaleRule = &validators.Rule{
	ID:      "knative/initial-scale",
	Summary: "initial-scale is at least 1, or 0 where the cluster allows it.",
	Refuses: []example{annotate(scaling+"initial-scale", "0")},
	Accepts: []example{given("autoscaler: {allow-zero-initial-scale: true}", annotate(scaling+"initial-scale", "0"))},
}

var (
	classAnnotation       = annotation{scaling + "class"}
	metricAnnotation      = annotation{scaling + "metric"}
	aggregationAnnotation = annotation{scaling + "metric-aggregation-algorithm", scaling + "metricAggregationAlgorithm"}
	minScaleAnnotation    = annotation{scaling + "min-scale", scaling + "minScale"}
	maxScaleAnnotation    = annotation{scaling + "max-scale", scaling + "maxScale"}
	activationAnnotation  = annotation{scaling + "activation-scale"}
	initialAnnotation     = annotation{scaling + "initial-scale", scaling + "initialScale"}
)

var autoscalingAnnotations = []annotationValue{
	{annotation{scaling + "target"}, autoscalingTargetRule, parsedBy(numberFrom(minTarget, math.Inf(1)))},
	{annotation{scaling + "target-utilization-percentage", scaling + "targetUtilizationPercentage"}, autoscalingTargetRule, parsedBy(numberFrom(1, 100))},
	{annotation{scaling + "target-burst-capacity", scaling + "targetBurstCapacity"}, autoscalingTargetRule, parsedBy(parseBurstCapacity)},
	{annotation{scaling + "panic-threshold-percentage", scaling + "panicThresholdPercentage"}, autoscalingTargetRule, parsedBy(numberFrom(110, 1000))},
	{annotation{scaling + "panic-window-percentage", scaling + "panicWindowPercentage"}, autoscalingWindowRule, parsedBy(numberFrom(1, 100))},
	{annotation{scaling + "window"}, autoscalingWindowRule, parsedBy(wholeSecondsFrom(minWindow, maxWindow))},
	{annotation{scaling + "scale-down-delay", scaling + "scaleDownDelay"}, autoscalingWindowRule, parsedBy(wholeSecondsFrom(0, maxWindow))},
	{annotation{scaling + "scale-to-zero-pod-retention-period", scaling + "scaleToZeroPodRetentionPeriod"}, autoscalingWindowRule, parsedBy(durationFrom(0, maxWindow))},
	{minScaleAnnotation, scaleBoundsRule, parsedBy(parseCount)},
	{maxScaleAnnotation, scaleBoundsRule, parsedBy(parseCount)},
}

func (c *check) noAutoscaling(annotations map[string]string) {
	for key := range annotations {
		if strings.HasPrefix(key, autoscalingDomain) {
			c.Forbidden(autoscalingPlaceRule, annotationsPath.Key(key), "has no effect here; move it to spec.template.metadata.annotations")
		}
	}
}

func (c *check) autoscaling(at *field.Path, annotations map[string]string) {
	c.annotationValues(at, annotations, autoscalingAnnotations)
	c.classAndMetric(at, annotations)
	c.scaleBounds(at, annotations)
	c.initialScale(at, annotations)
}

func (c *check) classAndMetric(at *field.Path, annotations map[string]string) {
	key, class, hasClass := classAnnotation.in(annotations)
	if strings.HasSuffix(class, ".knative.dev") && class != kpaClass && class != hpaClass {
		c.NotSupported(autoscalingClassRule, at.Key(key), "must be %s, %s or a class outside knative.dev", kpaClass, hpaClass)
	}
	// Knative looks at the aggregation only when the class is spelt out.
	if key, algorithm, _ := aggregationAnnotation.in(annotations); class == kpaClass {
		switch algorithm {
		case "", "linear", "weighted-exponential", "weightedExponential":
		default:
			c.NotSupported(autoscalingMetricRule, at.Key(key), "must be linear or weighted-exponential")
		}
	}

	if !hasClass {
		class = c.autoscaler.class
	}
	switch key, metric, found := metricAnnotation.in(annotations); {
	case !found:
	case class == kpaClass && metric != "concurrency" && metric != "rps":
		c.NotSupported(autoscalingMetricRule, at.Key(key), "must be concurrency or rps; other metrics need the class %s", hpaClass)
	case class == hpaClass && metric == "":
		c.Invalid(autoscalingMetricRule, at.Key(key), "must name a metric, such as cpu or memory")
	}
}

func (c *check) scaleBounds(at *field.Path, annotations map[string]string) {
	// A malformed count is reported already, and reads as 0: no bound.
	count := func(a annotation) (string, int64, bool) {
		key, text, found := a.in(annotations)
		if !found {
			return key, 0, false
		}
		value, _ := parseCount(text)
		return key, value, true
	}
	minKey, least, _ := count(minScaleAnnotation)
	maxKey, most, hasMax := count(maxScaleAnnotation)

	if most != 0 && most < least {
		c.Invalid(scaleBoundsRule, at.Key(minKey), "must be at most the max-scale of %d", most)
		c.Invalid(scaleBoundsRule, at.Key(maxKey), "must be at least the min-scale of %d, or 0 for no limit", least)
	}
	if limit := c.autoscaler.maxScaleLimit; hasMax && limit != 0 && (most == 0 || most > limit) {
		c.Invalid(scaleLimitRule, at.Key(maxKey), "must be from 1 to %d, the max-scale-limit in %s", limit, AutoscalerConfigMap)
	}
	if key, activation, found := count(activationAnnotation); found && (activation < max(2, least) || (most != 0 && activation > most)) {
		c.Invalid(scaleBoundsRule, at.Key(key), "must be a whole number of at least 2, from min-scale to max-scale")
	}
}

func (c *check) initialScale(at *field.Path, annotations map[string]string) {
	key, text, found := initialAnnotation.in(annotations)
	if !found {
		return
	}
	if scale, err := strconv.ParseInt(text, 10, 64); err != nil || scale < 0 {
		c.Invalid(initialScaleRule, at.Key(key), "must be a whole number that is not negative")
	} else if scale == 0 && !c.autoscaler.allowZeroInitialScale {
		c.Invalid(initialScaleRule, at.Key(key), "must be at least 1 unless allow-zero-initial-scale is true in %s", AutoscalerConfigMap)
	}
}
