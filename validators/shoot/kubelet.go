package shoot

import (
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const kubeletPath = "spec.kubernetes.kubelet"

var (
	ruleKubelet = &validators.Rule{
		ID:      "shoot/kubelet",
		Summary: "The kubelet's CPU policy is known, and its limits and reservations are in range.",
		Refuses: examples{set(kubeletPath+".podPidsLimit", "50"), set("spec.provider.workers[0].kubernetes.kubelet.cpuManagerPolicy", "pinned")},
		Accepts: examples{set(kubeletPath+".podPidsLimit", "4096")},
	}
	ruleSwap = &validators.Rule{
		ID:      "shoot/kubelet-swap",
		Summary: "Swap is configured only with failSwapOn off and the NodeSwap gate on.",
		Refuses: examples{set(kubeletPath+".memorySwap", "{swapBehavior: LimitedSwap}")},
		Accepts: examples{set(kubeletPath, "{failSwapOn: false, featureGates: {NodeSwap: true}, memorySwap: {swapBehavior: LimitedSwap}}")},
	}
)

// sharedKubelet judges spec.kubernetes.kubelet in every version that will run it.
// What exists in the oldest and the newest exists in all between.
func (c *check) sharedKubelet(at *field.Path) {
	config := c.shoot.Spec.Kubernetes.Kubelet
	if config == nil || c.workerless() {
		return
	}
	var pinned, versions []version
	atControlPlaneVersion := c.version.text != "" || c.version.pending
	for i := range c.pools() {
		if own := c.pools()[i].Kubernetes; own == nil || own.Kubelet != nil {
			continue
		} else if own.Version == nil {
			atControlPlaneVersion = true
		} else if v := c.versionOf(*own.Version); v.wellFormed {
			pinned = append(pinned, v)
		}
	}
	if atControlPlaneVersion {
		versions = append(versions, c.version)
	}
	if len(pinned) > 0 {
		byAge := func(a, b version) int { return a.number.Compare(b.number) }
		versions = append(versions, slices.MinFunc(pinned, byAge), slices.MaxFunc(pinned, byAge))
	}
	if len(versions) > 0 {
		c.kubelet(at, config, versions...)
	}
}

func (c *check) kubelet(at *field.Path, k *v1beta1.KubeletConfig, versions ...version) {
	c.featureGates(at, k.FeatureGates, versions...)
	c.evictions(at, k)
	c.imageCollection(at, k)
	c.imagePulls(at, k)
	c.imageVerification(at, k, versions)
	c.swap(at, k)

	s := c.section(ruleKubelet, at)
	oneOf(s, "cpuManagerPolicy", k.CPUManagerPolicy, "none", "static")
	atLeast(s, "maxPods", k.MaxPods, 0)
	atLeast(s, "podPidsLimit", k.PodPIDsLimit, 100)
	atLeast(s, "containerLogMaxFiles", k.ContainerLogMaxFiles, 2)
	s.amount("containerLogMaxSize", k.ContainerLogMaxSize)
	s.lastsBetween("streamingConnectionIdleTimeout", k.StreamingConnectionIdleTimeout, 30*time.Second, 4*time.Hour)
	if reserved := k.KubeReserved; reserved != nil {
		s := s.child("kubeReserved")
		s.amount("cpu", reserved.CPU)
		s.amount("memory", reserved.Memory)
		s.amount("ephemeralStorage", reserved.EphemeralStorage)
		s.amount("pid", reserved.PID)
	}
}

func (c *check) swap(at *field.Path, k *v1beta1.KubeletConfig) {
	if k.MemorySwap == nil {
		return
	}
	s := c.section(ruleSwap, at)
	if valueOf(k.FailSwapOn) {
		s.forbidden("memorySwap", "needs failSwapOn: false")
	}
	if k.MemorySwap.SwapBehavior != nil && !k.FeatureGates["NodeSwap"] {
		s.forbidden("memorySwap", "needs NodeSwap: true among this kubelet's featureGates")
	}
	oneOf(s.child("memorySwap"), "swapBehavior", k.MemorySwap.SwapBehavior, v1beta1.NoSwap, v1beta1.LimitedSwap)
}
