package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	ruleWorkerless = &validators.Rule{
		ID:      "shoot/workerless",
		Summary: "A Shoot without workers has no settings for nodes, their network or their credentials.",
		Refuses: examples{on(workerlessSample, set("spec.networking.type", "calico")), on(workerlessSample, set("spec.kubernetes.kubelet", "{maxPods: 110}"))},
		Accepts: examples{on(workerlessSample, set("spec.networking.services", "100.64.0.0/13"))},
	}
	ruleWorkerlessChange = &validators.Rule{
		ID:      "shoot/workerless-change",
		Summary: "A Shoot has workers from its creation on, or never.",
		Refuses: examples{update("spec.provider.workers", "[]")},
		Accepts: examples{update("spec.provider.workers[1]", "null")},
	}
)

func isWorkerless(shoot *v1beta1.Shoot) bool {
	return len(shoot.Spec.Provider.Workers) == 0
}

func (c *check) workerless() bool {
	return isWorkerless(c.shoot)
}

// needsWorkers reports a field that is set in a Shoot without workers, and says whether it did.
func (c *check) needsWorkers(parent *field.Path, name string, isSet bool) bool {
	refused := isSet && c.workerless()
	if refused {
		c.Forbidden(ruleWorkerless, parent.Child(name), "is only for a Shoot with workers; remove it")
	}
	return refused
}

func (c *check) nodeComponentsOfWorkerless(at *field.Path) {
	kubernetes := &c.shoot.Spec.Kubernetes
	c.needsWorkers(at, "clusterAutoscaler", kubernetes.ClusterAutoscaler != nil)
	c.needsWorkers(at, "kubeProxy", kubernetes.KubeProxy != nil)
	c.needsWorkers(at, "kubeScheduler", kubernetes.KubeScheduler != nil)
	c.needsWorkers(at, "kubelet", kubernetes.Kubelet != nil)
	c.needsWorkers(at, "verticalPodAutoscaler", kubernetes.VerticalPodAutoscaler != nil)
}

func (c *check) switchesWorkerless() bool {
	switch {
	case c.workerless() == isWorkerless(c.old):
		return false
	case c.workerless():
		c.Forbidden(ruleWorkerlessChange, c.poolsAt(), "the last pool cannot be removed; keep at least one")
	default:
		c.Forbidden(ruleWorkerlessChange, c.poolsAt(), "this Shoot was created without workers and cannot gain any; create a new one")
	}
	return true
}
