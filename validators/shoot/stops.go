package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
)

// stopsAt says whether a new finding of the rule leaves unjudged what Gardener then leaves
// unjudged. The other profiles go on, and so does a review that exempts or waives the rule.
func (c *check) stopsAt(rule *validators.Rule) bool {
	return c.Profile == validators.Upstream && c.Enforces(rule)
}

// stopsAtPart is stopsAt for a part that the rule forbids as a whole. A part that is as
// it was is judged, since its finding may be preexisting and must then hide no other.
func stopsAtPart[T any](c *check, rule *validators.Rule, part func(*v1beta1.ShootSpec) *T) bool {
	return c.stopsAt(rule) && (c.old == nil || !sameContent(part(&c.shoot.Spec), part(&c.old.Spec)))
}

// judgesForWorkers says whether to look into a part that only a Shoot with workers may have.
func judgesForWorkers[T any](c *check, part func(*v1beta1.ShootSpec) *T) bool {
	return !c.workerless() || !stopsAtPart(c, ruleWorkerless, part)
}

func addonsOf(s *v1beta1.ShootSpec) *v1beta1.Addons                     { return s.Addons }
func systemComponentsOf(s *v1beta1.ShootSpec) *v1beta1.SystemComponents { return s.SystemComponents }
func kubeletOf(s *v1beta1.ShootSpec) *v1beta1.KubeletConfig             { return s.Kubernetes.Kubelet }
func schedulerOf(s *v1beta1.ShootSpec) *v1beta1.KubeSchedulerConfig {
	return s.Kubernetes.KubeScheduler
}
func proxyOf(s *v1beta1.ShootSpec) *v1beta1.KubeProxyConfig { return s.Kubernetes.KubeProxy }

func clusterAutoscalerOf(s *v1beta1.ShootSpec) *v1beta1.ClusterAutoscaler {
	return s.Kubernetes.ClusterAutoscaler
}

func podAutoscalerOf(s *v1beta1.ShootSpec) *v1beta1.VerticalPodAutoscaler {
	return s.Kubernetes.VerticalPodAutoscaler
}
