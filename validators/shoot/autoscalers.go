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
	autoscalerRules = []*validators.Rule{ruleClusterAutoscaler, ruleLegacyExpander, ruleAutoscalerTaints, rulePodAutoscaler}

	ruleClusterAutoscaler = &validators.Rule{
		ID:      "shoot/cluster-autoscaler",
		Summary: "The cluster autoscaler's expanders are known, and its times, counts and thresholds in range, also where a pool overrides them.",
		Refuses: []validators.Example{
			{Change: clusterAutoscalerPath + ".expander: cheapest", Field: clusterAutoscalerPath + ".expander"},
			{Change: clusterAutoscalerPath + ".scaleDownUtilizationThreshold: 50", Field: clusterAutoscalerPath + ".scaleDownUtilizationThreshold"},
			{Change: "spec.provider.workers[0].clusterAutoscaler.scaleDownUnneededTime: -5m", Field: "spec.provider.workers[0].clusterAutoscaler.scaleDownUnneededTime"},
		},
		Accepts: []validators.Example{{Change: clusterAutoscalerPath + `.expander: "priority,least-waste"`}},
	}
	ruleLegacyExpander = &validators.Rule{
		ID:      "shoot/legacy-expander",
		Summary: "The cluster autoscaler does not use the least-nodes expander, which earlier Gardener releases refused.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{Change: clusterAutoscalerPath + ".expander: least-nodes", Field: clusterAutoscalerPath + ".expander"}},
		Accepts: []validators.Example{{Change: clusterAutoscalerPath + ".expander: most-pods"}},
	}
	ruleAutoscalerTaints = &validators.Rule{
		ID:      "shoot/autoscaler-taints",
		Summary: "The cluster autoscaler's lists of taints hold unique taint keys, and not Gardener's own.",
		Refuses: []validators.Example{{Change: clusterAutoscalerPath + ".startupTaints: [warming, warming]", Field: clusterAutoscalerPath + ".startupTaints[1]"}},
		Accepts: []validators.Example{{Change: clusterAutoscalerPath + ".startupTaints: [example.com/warming]"}},
	}
	rulePodAutoscaler = &validators.Rule{
		ID:      "shoot/vertical-pod-autoscaler",
		Summary: "The vertical pod autoscaler's gates are known, and its times, fractions and ceilings in range.",
		Refuses: []validators.Example{
			{Change: podAutoscalerPath + ".targetCPUPercentile: 90", Field: podAutoscalerPath + ".targetCPUPercentile"},
			{Change: podAutoscalerPath + ".maxAllowed.memory: 100m", Field: podAutoscalerPath + ".maxAllowed.memory"},
		},
		Accepts: []validators.Example{{Change: podAutoscalerPath + ".targetCPUPercentile: 0.9"}},
	}
)

func (c *check) clusterAutoscaler(at *field.Path) {
	a := c.shoot.Spec.Kubernetes.ClusterAutoscaler
	if a == nil {
		return
	}
	f := c.field(ruleClusterAutoscaler, at)
	fields.DurationAtLeast(f.Child("initialNodeGroupBackoffDuration"), a.InitialNodeGroupBackoffDuration, 0)
	fields.DurationAtLeast(f.Child("maxBinpackingTime"), a.MaxBinpackingTime, 0)
	fields.DurationAtLeast(f.Child("maxNodeGroupBackoffDuration"), a.MaxNodeGroupBackoffDuration, 0)
	fields.DurationAtLeast(f.Child("maxNodeProvisionTime"), a.MaxNodeProvisionTime, 0)
	fields.DurationAtLeast(f.Child("newPodScaleUpDelay"), a.NewPodScaleUpDelay, 0)
	fields.DurationAtLeast(f.Child("nodeGroupBackoffResetTimeout"), a.NodeGroupBackoffResetTimeout, 0)
	fields.DurationAtLeast(f.Child("scaleDownDelayAfterAdd"), a.ScaleDownDelayAfterAdd, 0)
	fields.DurationAtLeast(f.Child("scaleDownDelayAfterDelete"), a.ScaleDownDelayAfterDelete, 0)
	fields.DurationAtLeast(f.Child("scaleDownDelayAfterFailure"), a.ScaleDownDelayAfterFailure, 0)
	fields.DurationAtLeast(f.Child("scaleDownUnneededTime"), a.ScaleDownUnneededTime, 0)
	fields.DurationAtLeast(f.Child("scanInterval"), a.ScanInterval, 0)
	fields.AtLeast(f.Child("maxDrainParallelism"), a.MaxDrainParallelism, 0)
	fields.AtLeast(f.Child("maxGracefulTerminationSeconds"), a.MaxGracefulTerminationSeconds, 0)
	fields.AtLeast(f.Child("maxScaleDownParallelism"), a.MaxScaleDownParallelism, 0)
	fields.AtLeast(f.Child("verbosity"), a.Verbosity, 0)
	fields.Between(f.Child("scaleDownUtilizationThreshold"), a.ScaleDownUtilizationThreshold, 0, 1)
	if a.Expander != nil {
		for expander := range strings.SplitSeq(string(*a.Expander), ",") {
			c.StopIfLate()
			fields.OneOf(f.Child("expander").About(expander), &expander, "least-nodes", "least-waste", "most-pods", "priority", "random")
			if expander == "least-nodes" {
				c.NotSupported(ruleLegacyExpander, at.Child("expander"), "use least-waste, most-pods, priority or random")
			}
		}
	}
	c.minAllowed(at, a.Autoscaling, clusterAutoscalerMinimum)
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
	seen := fields.Seen{}
	for i, key := range keys {
		f := c.field(ruleAutoscalerTaints, at).Index(i)
		taintKey(f, key)
		if seen.Repeats(key) {
			f.Duplicate("is already listed; name each taint once")
		}
	}
}

func (c *check) poolAutoscaler(pool *field.Path, a *v1beta1.ClusterAutoscalerOptions) {
	if a == nil {
		return
	}
	f := c.field(ruleClusterAutoscaler, pool.Child("clusterAutoscaler"))
	fields.Between(f.Child("scaleDownUtilizationThreshold"), a.ScaleDownUtilizationThreshold, 0, 1)
	fields.Between(f.Child("scaleDownGpuUtilizationThreshold"), a.ScaleDownGpuUtilizationThreshold, 0, 1)
	fields.DurationAtLeast(f.Child("scaleDownUnneededTime"), a.ScaleDownUnneededTime, 0)
	fields.DurationAtLeast(f.Child("scaleDownUnreadyTime"), a.ScaleDownUnreadyTime, 0)
	fields.DurationAtLeast(f.Child("maxNodeProvisionTime"), a.MaxNodeProvisionTime, 0)
}

func (c *check) verticalPodAutoscaler(at *field.Path) {
	a := c.shoot.Spec.Kubernetes.VerticalPodAutoscaler
	if a == nil {
		return
	}
	f := c.field(rulePodAutoscaler, at)
	fields.DurationAtLeast(f.Child("cpuHistogramDecayHalfLife"), a.CPUHistogramDecayHalfLife, 0)
	fields.DurationAtLeast(f.Child("evictAfterOOMThreshold"), a.EvictAfterOOMThreshold, 0)
	fields.DurationAtLeast(f.Child("memoryAggregationInterval"), a.MemoryAggregationInterval, 0)
	fields.DurationAtLeast(f.Child("memoryHistogramDecayHalfLife"), a.MemoryHistogramDecayHalfLife, 0)
	fields.DurationAtLeast(f.Child("recommenderInterval"), a.RecommenderInterval, 0)
	fields.DurationAtLeast(f.Child("updaterInterval"), a.UpdaterInterval, 0)
	fields.AtLeast(f.Child("evictionRateBurst"), a.EvictionRateBurst, 0)
	fields.AtLeast(f.Child("memoryAggregationIntervalCount"), a.MemoryAggregationIntervalCount, 0)
	fields.AtLeast(f.Child("recommenderUpdateWorkerCount"), a.RecommenderUpdateWorkerCount, 1)
	fields.Between(f.Child("targetCPUPercentile"), a.TargetCPUPercentile, 0, 1)
	fields.Between(f.Child("targetMemoryPercentile"), a.TargetMemoryPercentile, 0, 1)
	fields.Between(f.Child("recommendationLowerBoundCPUPercentile"), a.RecommendationLowerBoundCPUPercentile, 0, 1)
	fields.Between(f.Child("recommendationUpperBoundCPUPercentile"), a.RecommendationUpperBoundCPUPercentile, 0, 1)
	fields.Between(f.Child("recommendationLowerBoundMemoryPercentile"), a.RecommendationLowerBoundMemoryPercentile, 0, 1)
	fields.Between(f.Child("recommendationUpperBoundMemoryPercentile"), a.RecommendationUpperBoundMemoryPercentile, 0, 1)
	fraction(f.Child("evictionTolerance"), a.EvictionTolerance)
	fraction(f.Child("recommendationMarginFraction"), a.RecommendationMarginFraction)
	gardener.VPAFeatureGates(c.field(rulePodAutoscaler, at.Child("featureGates")), a.FeatureGates)
	gardener.VPAMaxAllowed(c.field(rulePodAutoscaler, at.Child("maxAllowed")), a.MaxAllowed)
}

func fraction(f fields.Field, value *float64) {
	if value != nil && (*value < 0 || *value >= 1) {
		f.Invalid("must be 0 or more, and less than 1")
	}
}
