package shoot

import (
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	clusterAutoscalerPath = "spec.kubernetes.clusterAutoscaler"
	podAutoscalerPath     = "spec.kubernetes.verticalPodAutoscaler"
)

var (
	ruleClusterAutoscaler = &validators.Rule{
		ID:      "shoot/cluster-autoscaler",
		Summary: "The cluster autoscaler's expanders are known, and its times, counts and thresholds in range, also where a pool overrides them.",
		Refuses: examples{
			set(clusterAutoscalerPath+".expander", "cheapest"),
			set(clusterAutoscalerPath+".scaleDownUtilizationThreshold", "50"),
			set("spec.provider.workers[0].clusterAutoscaler.scaleDownUnneededTime", "-5m"),
		},
		Accepts: examples{set(clusterAutoscalerPath+".expander", `"priority,least-waste"`)},
	}
	ruleLegacyExpander = &validators.Rule{
		ID:      "shoot/legacy-expander",
		Summary: "The cluster autoscaler does not use the least-nodes expander, which earlier Gardener releases refused.",
		Profile: validators.Strict,
		Refuses: examples{set(clusterAutoscalerPath+".expander", "least-nodes")},
		Accepts: examples{set(clusterAutoscalerPath+".expander", "most-pods")},
	}
	ruleAutoscalerTaints = &validators.Rule{
		ID:      "shoot/autoscaler-taints",
		Summary: "The cluster autoscaler's lists of taints hold unique taint keys, and not Gardener's own.",
		Refuses: examples{below("[1]", set(clusterAutoscalerPath+".startupTaints", "[warming, warming]"))},
		Accepts: examples{set(clusterAutoscalerPath+".startupTaints", "[example.com/warming]")},
	}
	rulePodAutoscaler = &validators.Rule{
		ID:      "shoot/vertical-pod-autoscaler",
		Summary: "The vertical pod autoscaler's gates are known, and its times, fractions and ceilings in range.",
		Refuses: examples{set(podAutoscalerPath+".targetCPUPercentile", "90"), set(podAutoscalerPath+".maxAllowed.memory", "100m")},
		Accepts: examples{set(podAutoscalerPath+".targetCPUPercentile", "0.9")},
	}
)

func (c *check) clusterAutoscaler(at *field.Path) {
	a := c.shoot.Spec.Kubernetes.ClusterAutoscaler
	if a == nil {
		return
	}
	s := c.section(ruleClusterAutoscaler, at)
	s.lastsAtLeast("initialNodeGroupBackoffDuration", a.InitialNodeGroupBackoffDuration, 0)
	s.lastsAtLeast("maxBinpackingTime", a.MaxBinpackingTime, 0)
	s.lastsAtLeast("maxNodeGroupBackoffDuration", a.MaxNodeGroupBackoffDuration, 0)
	s.lastsAtLeast("maxNodeProvisionTime", a.MaxNodeProvisionTime, 0)
	s.lastsAtLeast("newPodScaleUpDelay", a.NewPodScaleUpDelay, 0)
	s.lastsAtLeast("nodeGroupBackoffResetTimeout", a.NodeGroupBackoffResetTimeout, 0)
	s.lastsAtLeast("scaleDownDelayAfterAdd", a.ScaleDownDelayAfterAdd, 0)
	s.lastsAtLeast("scaleDownDelayAfterDelete", a.ScaleDownDelayAfterDelete, 0)
	s.lastsAtLeast("scaleDownDelayAfterFailure", a.ScaleDownDelayAfterFailure, 0)
	s.lastsAtLeast("scaleDownUnneededTime", a.ScaleDownUnneededTime, 0)
	s.lastsAtLeast("scanInterval", a.ScanInterval, 0)
	atLeast(s, "maxDrainParallelism", a.MaxDrainParallelism, 0)
	atLeast(s, "maxGracefulTerminationSeconds", a.MaxGracefulTerminationSeconds, 0)
	atLeast(s, "maxScaleDownParallelism", a.MaxScaleDownParallelism, 0)
	atLeast(s, "verbosity", a.Verbosity, 0)
	between(s, "scaleDownUtilizationThreshold", a.ScaleDownUtilizationThreshold, 0, 1)
	if a.Expander != nil {
		for expander := range strings.SplitSeq(string(*a.Expander), ",") {
			oneOf(s, "expander", &expander, "least-nodes", "least-waste", "most-pods", "priority", "random")
			if expander == "least-nodes" {
				c.NotSupported(ruleLegacyExpander, at.Child("expander"), "use least-waste, most-pods, priority or random")
			}
		}
	}
	c.minAllowed(at, a.Autoscaling, clusterAutoscalerFloor)
	c.autoscalerTaints(at, "startupTaints", a.StartupTaints, ruleAutoscalerTaints, entry{added: 29})
	c.autoscalerTaints(at, "statusTaints", a.StatusTaints, ruleAutoscalerTaints, entry{added: 29})
	c.autoscalerTaints(at, "ignoreTaints", a.IgnoreTaints, ruleRemovedField, entry{added: 14, removed: 32})
}

func (c *check) autoscalerTaints(autoscaler *field.Path, name string, keys []string, whenAbsent *validators.Rule, option entry) {
	if keys == nil {
		return
	}
	at := autoscaler.Child(name)
	if c.version.malformed() {
		c.cannotJudge(at)
	} else if absence := option.absence(c.version); absence != "" {
		c.Forbidden(whenAbsent, at, "%s", absence)
	}
	seen := gardener.Seen{}
	for i, key := range keys {
		c.taintKey(ruleAutoscalerTaints, at.Index(i), key)
		if seen.Repeats(key) {
			c.Duplicate(ruleAutoscalerTaints, at.Index(i), "is already listed; name each taint once")
		}
	}
}

func (c *check) poolAutoscaler(pool *field.Path, a *v1beta1.ClusterAutoscalerOptions) {
	if a == nil {
		return
	}
	s := c.section(ruleClusterAutoscaler, pool.Child("clusterAutoscaler"))
	between(s, "scaleDownUtilizationThreshold", a.ScaleDownUtilizationThreshold, 0, 1)
	between(s, "scaleDownGpuUtilizationThreshold", a.ScaleDownGpuUtilizationThreshold, 0, 1)
	s.lastsAtLeast("scaleDownUnneededTime", a.ScaleDownUnneededTime, 0)
	s.lastsAtLeast("scaleDownUnreadyTime", a.ScaleDownUnreadyTime, 0)
	s.lastsAtLeast("maxNodeProvisionTime", a.MaxNodeProvisionTime, 0)
}

func (c *check) verticalPodAutoscaler(at *field.Path) {
	a := c.shoot.Spec.Kubernetes.VerticalPodAutoscaler
	if a == nil {
		return
	}
	s := c.section(rulePodAutoscaler, at)
	s.lastsAtLeast("cpuHistogramDecayHalfLife", a.CPUHistogramDecayHalfLife, 0)
	s.lastsAtLeast("evictAfterOOMThreshold", a.EvictAfterOOMThreshold, 0)
	s.lastsAtLeast("memoryAggregationInterval", a.MemoryAggregationInterval, 0)
	s.lastsAtLeast("memoryHistogramDecayHalfLife", a.MemoryHistogramDecayHalfLife, 0)
	s.lastsAtLeast("recommenderInterval", a.RecommenderInterval, 0)
	s.lastsAtLeast("updaterInterval", a.UpdaterInterval, 0)
	atLeast(s, "evictionRateBurst", a.EvictionRateBurst, 0)
	atLeast(s, "memoryAggregationIntervalCount", a.MemoryAggregationIntervalCount, 0)
	atLeast(s, "recommenderUpdateWorkerCount", a.RecommenderUpdateWorkerCount, 1)
	between(s, "targetCPUPercentile", a.TargetCPUPercentile, 0, 1)
	between(s, "targetMemoryPercentile", a.TargetMemoryPercentile, 0, 1)
	between(s, "recommendationLowerBoundCPUPercentile", a.RecommendationLowerBoundCPUPercentile, 0, 1)
	between(s, "recommendationUpperBoundCPUPercentile", a.RecommendationUpperBoundCPUPercentile, 0, 1)
	between(s, "recommendationLowerBoundMemoryPercentile", a.RecommendationLowerBoundMemoryPercentile, 0, 1)
	between(s, "recommendationUpperBoundMemoryPercentile", a.RecommendationUpperBoundMemoryPercentile, 0, 1)
	s.fraction("evictionTolerance", a.EvictionTolerance)
	s.fraction("recommendationMarginFraction", a.RecommendationMarginFraction)
	gardener.VPAFeatureGates(fields.At(c.Check, rulePodAutoscaler, at.Child("featureGates")), a.FeatureGates)
	gardener.VPAMaxAllowed(fields.At(c.Check, rulePodAutoscaler, at.Child("maxAllowed")), a.MaxAllowed)
}

func (s section) fraction(name string, value *float64) {
	if value != nil && (*value < 0 || *value >= 1) {
		s.invalid(name, "must be 0 or more, and less than 1")
	}
}
