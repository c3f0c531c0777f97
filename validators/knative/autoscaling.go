package knative

import (
	"math"
	"strconv"
	"strings"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	autoscalingDomain = "autoscaling.knative.dev"
	scaling           = autoscalingDomain + "/"
)

var autoscalingRules = []*validators.Rule{
	ruleAutoscalingPlace, ruleAutoscalingClass, ruleAutoscalingMetric, ruleAutoscalingTarget, ruleAutoscalingWindow,
	ruleScaleBounds, ruleScaleLimit, ruleInitialScale,
}

var ruleAutoscalingPlace = &validators.Rule{
	ID:      "knative/autoscaling-place",
	Summary: "Autoscaling annotations are on the template, not on the Service, Configuration or Route.",
	Refuses: []validators.Example{
		{Change: "metadata.annotations[autoscaling.knative.dev/min-scale]: '2'", Field: "metadata.annotations[autoscaling.knative.dev/min-scale]"},
	},
	Accepts: []validators.Example{{Change: inAnnotations + "[autoscaling.knative.dev/min-scale]: '2'"}},
}

var ruleAutoscalingClass = &validators.Rule{
	ID:      "knative/autoscaling-class",
	Summary: "An autoscaler class under knative.dev is one of Knative's two.",
	Refuses: []validators.Example{{Change: inAnnotations + "[autoscaling.knative.dev/class]: keda.autoscaling.knative.dev", Field: inAnnotations + "[autoscaling.knative.dev/class]"}},
	Accepts: []validators.Example{{Change: inAnnotations + "[autoscaling.knative.dev/class]: hpa.autoscaling.knative.dev"}, {Change: inAnnotations + "[autoscaling.knative.dev/class]: scaler.example.com"}},
}

var ruleAutoscalingMetric = &validators.Rule{
	ID:      "knative/autoscaling-metric",
	Summary: "The metric and its aggregation are ones that the autoscaler class has.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[autoscaling.knative.dev/metric]: cpu", Field: inAnnotations + "[autoscaling.knative.dev/metric]"},
		{
			Before: inAnnotations + "[autoscaling.knative.dev/class]: kpa.autoscaling.knative.dev",
			Change: inAnnotations + "[autoscaling.knative.dev/metric-aggregation-algorithm]: median",
			Field:  inAnnotations + "[autoscaling.knative.dev/metric-aggregation-algorithm]",
		},
	},
	Accepts: []validators.Example{
		{Change: inAnnotations + "[autoscaling.knative.dev/metric]: rps"},
		{Parameters: "autoscaler: {pod-autoscaler-class: hpa.autoscaling.knative.dev}", Change: inAnnotations + "[autoscaling.knative.dev/metric]: cpu"},
	},
}

var ruleAutoscalingTarget = &validators.Rule{
	ID:      "knative/autoscaling-target",
	Summary: "The target, its utilization, the burst capacity and the panic threshold are numbers in range.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[autoscaling.knative.dev/target]: '0'", Field: inAnnotations + "[autoscaling.knative.dev/target]"},
		{Change: inAnnotations + "[autoscaling.knative.dev/target-utilization-percentage]: 70%", Field: inAnnotations + "[autoscaling.knative.dev/target-utilization-percentage]"},
	},
	Accepts: []validators.Example{{Change: inAnnotations + "[autoscaling.knative.dev/target-burst-capacity]: '-1'"}},
}

var ruleAutoscalingWindow = &validators.Rule{
	ID:      "knative/autoscaling-window",
	Summary: "The stable and panic windows, the scale-down delay and the retention period are in range.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[autoscaling.knative.dev/window]: 5s", Field: inAnnotations + "[autoscaling.knative.dev/window]"},
		{Change: inAnnotations + "[autoscaling.knative.dev/scale-down-delay]: 2h", Field: inAnnotations + "[autoscaling.knative.dev/scale-down-delay]"},
	},
	Accepts: []validators.Example{{Change: inAnnotations + "[autoscaling.knative.dev/window]: 2m"}},
}

var ruleScaleBounds = &validators.Rule{
	ID:      "knative/scale-bounds",
	Summary: "min-scale, activation-scale and max-scale are counts, in that order.",
	Refuses: []validators.Example{
		{Change: inAnnotations + "[autoscaling.knative.dev/min-scale]: '-1'", Field: inAnnotations + "[autoscaling.knative.dev/min-scale]"},
		{Before: inAnnotations + "[autoscaling.knative.dev/min-scale]: '5'", Change: inAnnotations + "[autoscaling.knative.dev/max-scale]: '2'", Field: inAnnotations + "[autoscaling.knative.dev/max-scale]"},
		{Change: inAnnotations + "[autoscaling.knative.dev/activation-scale]: '1'", Field: inAnnotations + "[autoscaling.knative.dev/activation-scale]"},
	},
	Accepts: []validators.Example{{Before: inAnnotations + "[autoscaling.knative.dev/min-scale]: '5'", Change: inAnnotations + "[autoscaling.knative.dev/max-scale]: '0'"}},
}

var ruleScaleLimit = &validators.Rule{
	ID:      "knative/scale-limit",
	Summary: "max-scale is within the cluster's max-scale-limit.",
	Refuses: []validators.Example{{Parameters: "autoscaler: {max-scale-limit: 10}", Change: inAnnotations + "[autoscaling.knative.dev/max-scale]: '20'", Field: inAnnotations + "[autoscaling.knative.dev/max-scale]"}},
	Accepts: []validators.Example{{Parameters: "autoscaler: {max-scale-limit: 10}", Change: inAnnotations + "[autoscaling.knative.dev/max-scale]: '10'"}},
}

var ruleInitialScale = &validators.Rule{
	ID:      "knative/initial-scale",
	Summary: "initial-scale is at least 1, or 0 where the cluster allows it.",
	Refuses: []validators.Example{{Change: inAnnotations + "[autoscaling.knative.dev/initial-scale]: '0'", Field: inAnnotations + "[autoscaling.knative.dev/initial-scale]"}},
	Accepts: []validators.Example{{Parameters: "autoscaler: {allow-zero-initial-scale: true}", Change: inAnnotations + "[autoscaling.knative.dev/initial-scale]: '0'"}},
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
	{annotation{scaling + "target"}, ruleAutoscalingTarget, parsedBy(numberFrom(minTarget, math.Inf(1)))},
	{annotation{scaling + "target-utilization-percentage", scaling + "targetUtilizationPercentage"}, ruleAutoscalingTarget, parsedBy(numberFrom(1, 100))},
	{annotation{scaling + "target-burst-capacity", scaling + "targetBurstCapacity"}, ruleAutoscalingTarget, parsedBy(parseBurstCapacity)},
	{annotation{scaling + "panic-threshold-percentage", scaling + "panicThresholdPercentage"}, ruleAutoscalingTarget, parsedBy(numberFrom(110, 1000))},
	{annotation{scaling + "panic-window-percentage", scaling + "panicWindowPercentage"}, ruleAutoscalingWindow, parsedBy(numberFrom(1, 100))},
	{annotation{scaling + "window"}, ruleAutoscalingWindow, parsedBy(wholeSecondsFrom(minWindow, maxWindow))},
	{annotation{scaling + "scale-down-delay", scaling + "scaleDownDelay"}, ruleAutoscalingWindow, parsedBy(wholeSecondsFrom(0, maxWindow))},
	{annotation{scaling + "scale-to-zero-pod-retention-period", scaling + "scaleToZeroPodRetentionPeriod"}, ruleAutoscalingWindow, parsedBy(durationFrom(0, maxWindow))},
	{minScaleAnnotation, ruleScaleBounds, parsedBy(parseCount)},
	{maxScaleAnnotation, ruleScaleBounds, parsedBy(parseCount)},
}

func checkNoAutoscaling(at fields.Field, annotations map[string]string) {
	for key := range annotations {
		if strings.HasPrefix(key, autoscalingDomain) {
			at.Key(key).Under(ruleAutoscalingPlace).Forbidden("has no effect here; move it to spec.template.metadata.annotations")
		}
	}
}

func (c *check) autoscaling(at fields.Field, annotations map[string]string) {
	checkAnnotationValues(at, annotations, autoscalingAnnotations)
	c.classAndMetric(at, annotations)
	c.scaleBounds(at, annotations)
	c.initialScale(at, annotations)
}

func (c *check) classAndMetric(at fields.Field, annotations map[string]string) {
	key, class, hasClass := classAnnotation.in(annotations)
	if strings.HasSuffix(class, ".knative.dev") && class != kpaClass && class != hpaClass {
		at.Key(key).Under(ruleAutoscalingClass).NotSupported("must be %s, %s or a class outside knative.dev", kpaClass, hpaClass)
	}
	// Knative looks at the aggregation only when the class is spelt out.
	if key, algorithm, _ := aggregationAnnotation.in(annotations); class == kpaClass && algorithm != "" {
		fields.OneOf(at.Key(key).Under(ruleAutoscalingMetric), &algorithm, "linear", "weighted-exponential", "weightedExponential")
	}

	if !hasClass {
		class = c.autoscaler.class
	}
	switch key, metric, found := metricAnnotation.in(annotations); {
	case !found:
	case class == kpaClass && metric != "concurrency" && metric != "rps":
		at.Key(key).Under(ruleAutoscalingMetric).NotSupported("must be concurrency or rps; other metrics need the class %s", hpaClass)
	case class == hpaClass && metric == "":
		at.Key(key).Under(ruleAutoscalingMetric).Invalid("must name a metric, such as cpu or memory")
	}
}

func (c *check) scaleBounds(at fields.Field, annotations map[string]string) {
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
		at.Key(minKey).Under(ruleScaleBounds).Invalid("must be at most the max-scale of %d", most)
		at.Key(maxKey).Under(ruleScaleBounds).Invalid("must be at least the min-scale of %d, or 0 for no limit", least)
	}
	if limit := c.autoscaler.maxScaleLimit; hasMax && limit != 0 && (most == 0 || most > limit) {
		at.Key(maxKey).Under(ruleScaleLimit).Invalid("must be from 1 to %d, the max-scale-limit in %s", limit, AutoscalerConfigMap)
	}
	key, activation, hasActivation := count(activationAnnotation)
	tooLow, tooHigh := activation < max(2, least), most != 0 && activation > most
	if hasActivation && (tooLow || tooHigh) {
		at.Key(key).Under(ruleScaleBounds).Invalid("must be a whole number of at least 2, from min-scale to max-scale")
	}
}

func (c *check) initialScale(at fields.Field, annotations map[string]string) {
	key, text, found := initialAnnotation.in(annotations)
	if !found {
		return
	}
	if scale, err := strconv.ParseInt(text, 10, 64); err != nil || scale < 0 {
		at.Key(key).Under(ruleInitialScale).Invalid("must be a whole number that is not negative")
	} else if scale == 0 && !c.autoscaler.allowZeroInitialScale {
		at.Key(key).Under(ruleInitialScale).Invalid("must be at least 1 unless allow-zero-initial-scale is true in %s", AutoscalerConfigMap)
	}
}
