package shoot

import (
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const kubeletPath = "spec.kubernetes.kubelet"

var (
	kubeletRules = []*validators.Rule{ruleKubelet, ruleSwap}

	ruleKubelet = &validators.Rule{
		ID:      "shoot/kubelet",
		Summary: "The kubelet's CPU policy is known, and its limits and reservations are in range.",
		Refuses: []validators.Example{
			{Change: kubeletPath + ".podPidsLimit: 50", Field: kubeletPath + ".podPidsLimit"},
			{Change: "spec.provider.workers[0].kubernetes.kubelet.cpuManagerPolicy: pinned", Field: "spec.provider.workers[0].kubernetes.kubelet.cpuManagerPolicy"},
		},
		Accepts: []validators.Example{{Change: kubeletPath + ".podPidsLimit: 4096"}},
	}
	ruleSwap = &validators.Rule{
		ID:      "shoot/kubelet-swap",
		Summary: "Swap is configured only with failSwapOn off and the NodeSwap gate on.",
		Refuses: []validators.Example{{Change: kubeletPath + ".memorySwap: {swapBehavior: LimitedSwap}", Field: kubeletPath + ".memorySwap"}},
		Accepts: []validators.Example{{Change: kubeletPath + ": {failSwapOn: false, featureGates: {NodeSwap: true}, memorySwap: {swapBehavior: LimitedSwap}}"}},
	}
)

// sharedKubelet judges spec.kubernetes.kubelet in every version that will run it.
// What exists in the oldest and the newest exists in all between.
func (c *check) sharedKubelet(at *field.Path) {
	config := c.shoot.Spec.Kubernetes.Kubelet
	if config == nil {
		return
	}
	var ofPools []version
	for i := range c.pools() {
		c.StopIfLate()
		if own := valueOf(c.pools()[i].Kubernetes); own.Kubelet == nil && own.Version != nil {
			if v := c.versionOf(*own.Version); v.wellFormed {
				ofPools = append(ofPools, v)
			}
		}
	}
	if len(ofPools) == 0 {
		c.kubelet(at, config, c.version)
		return
	}
	byAge := func(a, b version) int { return a.number.Compare(b.number) }
	c.kubelet(at, config, c.version, slices.MinFunc(ofPools, byAge), slices.MaxFunc(ofPools, byAge))
}

func (c *check) kubelet(at *field.Path, k *v1beta1.KubeletConfig, versions ...version) {
	c.featureGates(at, k.FeatureGates, versions...)
	c.evictions(at, k)
	c.imageCollection(at, k)
	c.imagePulls(at, k)
	c.imageVerification(at, k, versions)
	c.swap(at, k)

	f := c.field(ruleKubelet, at)
	fields.OneOf(f.Child("cpuManagerPolicy"), k.CPUManagerPolicy, "none", "static")
	fields.AtLeast(f.Child("maxPods"), k.MaxPods, 0)
	fields.AtLeast(f.Child("podPidsLimit"), k.PodPIDsLimit, 100)
	fields.AtLeast(f.Child("containerLogMaxFiles"), k.ContainerLogMaxFiles, 2)
	fields.NonNegativeQuantity(f.Child("containerLogMaxSize"), k.ContainerLogMaxSize)
	fields.DurationBetween(f.Child("streamingConnectionIdleTimeout"), k.StreamingConnectionIdleTimeout, 30*time.Second, 4*time.Hour)
	if reserved := k.KubeReserved; reserved != nil {
		f := f.Child("kubeReserved")
		fields.NonNegativeQuantity(f.Child("cpu"), reserved.CPU)
		fields.NonNegativeQuantity(f.Child("memory"), reserved.Memory)
		fields.NonNegativeQuantity(f.Child("ephemeralStorage"), reserved.EphemeralStorage)
		fields.NonNegativeQuantity(f.Child("pid"), reserved.PID)
	}
}

func (c *check) swap(at *field.Path, k *v1beta1.KubeletConfig) {
	if k.MemorySwap == nil {
		return
	}
	f := c.field(ruleSwap, at)
	if valueOf(k.FailSwapOn) {
		f.Child("memorySwap").Forbidden("needs failSwapOn: false")
	}
	if k.MemorySwap.SwapBehavior != nil && !k.FeatureGates["NodeSwap"] {
		f.Child("memorySwap").Forbidden("needs NodeSwap: true among this kubelet's featureGates")
	}
	fields.OneOf(f.Child("memorySwap").Child("swapBehavior"), k.MemorySwap.SwapBehavior, v1beta1.NoSwap, v1beta1.LimitedSwap)
}
