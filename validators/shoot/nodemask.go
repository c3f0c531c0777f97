package shoot

import (
	"cmp"
	"math/bits"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	nodeMaskPath   = "spec.kubernetes.kubeControllerManager.nodeCIDRMaskSize"
	defaultMaxPods = 110
)

var (
	nodeMaskRules = []*validators.Rule{ruleNodeMask, rulePodsPerNode, ruleTotalNodes}

	ruleNodeMask = &validators.Rule{
		ID:      "shoot/node-mask",
		Summary: "Each node's subnet of the pod network is /16 to /28 in IPv4 and /64 to /124 in IPv6, and never changes.",
		Refuses: []validators.Example{
			{Change: nodeMaskPath + ": 15", Field: nodeMaskPath},
			{Change: nodeMaskPath + "IPv6: 80", Field: nodeMaskPath + "IPv6"},
			{As: validators.AsUpdate, Change: nodeMaskPath + ": 23", Field: nodeMaskPath},
		},
		Accepts: []validators.Example{{Change: nodeMaskPath + ": 23"}, {Before: dualStack, Change: nodeMaskPath + "IPv6: 80"}},
	}
	rulePodsPerNode = &validators.Rule{
		ID:      "shoot/pods-per-node",
		Summary: "A node's subnet of the pod network has an address for each pod of the largest maxPods.",
		Refuses: []validators.Example{
			{Change: nodeMaskPath + ": 26", Field: nodeMaskPath},
			{Change: "spec.provider.workers[0].kubernetes.kubelet.maxPods: 255", Field: nodeMaskPath},
		},
		Accepts: []validators.Example{{Change: "spec.provider.workers[0].kubernetes.kubelet.maxPods: 254"}},
	}
	ruleTotalNodes = &validators.Rule{
		ID:      "shoot/total-nodes",
		Summary: "The pod network has a subnet for every node that the pools may grow to.",
		Profile: validators.Strict,
		Refuses: []validators.Example{
			{Change: "spec.networking.pods: 100.96.0.0/19", Field: "spec.provider.workers"},
			{Change: "spec.networking.pods: 0.0.0.0/0", Field: "spec.networking.pods"},
		},
		Accepts: []validators.Example{{Change: "spec.networking.pods: 100.96.0.0/18"}},
	}
)

func (c *check) nodeMasks(at *field.Path, manager *v1beta1.KubeControllerManagerConfig) {
	if c.shoot.Spec.Networking == nil {
		return
	}
	f, families := c.field(ruleNodeMask, at), c.shoot.Spec.Networking.IPFamilies
	mask, ipv6Mask := manager.NodeCIDRMaskSize, manager.NodeCIDRMaskSizeIPv6
	if v1beta1.IsIPv4SingleStack(families) {
		fields.Between(f.Child("nodeCIDRMaskSize"), mask, 16, 28)
		if ipv6Mask != nil {
			f.Child("nodeCIDRMaskSizeIPv6").Forbidden("needs IPv6 among the ipFamilies; add that, or remove this")
		}
		return
	}
	fields.Between(f.Child("nodeCIDRMaskSizeIPv6"), ipv6Mask, 64, 124)
	if v1beta1.IsIPv6SingleStack(families) {
		fields.Between(f.Child("nodeCIDRMaskSize"), mask, 64, 124)
		if mask != nil && ipv6Mask != nil {
			f.Child("nodeCIDRMaskSize").Forbidden("means the same as nodeCIDRMaskSizeIPv6 in a Shoot with IPv6 alone; keep one")
		}
	}
}

func (c *check) nodeCapacity() {
	networking, manager := c.shoot.Spec.Networking, valueOf(c.shoot.Spec.Kubernetes.KubeControllerManager)
	if networking == nil {
		return
	}
	if manager.NodeCIDRMaskSize != nil {
		c.podsPerNode(*manager.NodeCIDRMaskSize, v1beta1.IsIPv6SingleStack(networking.IPFamilies))
	}
	if !c.workerless() && c.Applies(ruleTotalNodes) && (networking.Pods != nil || !c.awaitsServer()) {
		c.totalNodes(networking, &manager)
	}
}

func (c *check) podsPerNode(mask int32, ipv6 bool) {
	var pods, addressBits int32 = 0, 32
	if ipv6 {
		addressBits = 128
	}
	if !c.workerless() {
		pods = valueOf(valueOf(c.shoot.Spec.Kubernetes.Kubelet).MaxPods)
	}
	for i := range c.pools() {
		if kubelet := valueOf(c.pools()[i].Kubernetes).Kubelet; kubelet != nil && kubelet.MaxPods != nil {
			pods = max(pods, *kubelet.MaxPods)
		}
	}
	pods = cmp.Or(pods, defaultMaxPods)
	// A subnet's first and last addresses are not for pods.
	neededBits := int32(bits.Len64(uint64(max(int64(pods)+1, 0))))
	if max(addressBits-mask, 0) < neededBits {
		c.Invalid(rulePodsPerNode, c.specAt.Child("kubernetes", "kubeControllerManager", "nodeCIDRMaskSize"),
			"/%d is too small for %d pods on a node; use %d or less, or lower maxPods", mask, pods, addressBits-neededBits)
	}
}

func (c *check) totalNodes(networking *v1beta1.Networking, manager *v1beta1.KubeControllerManagerConfig) {
	if networking.Pods == nil && v1beta1.IsIPv6SingleStack(networking.IPFamilies) {
		return
	}
	pods := gardener.ParseNetwork(c.field(ruleTotalNodes, c.specAt.Child("networking", "pods")), cmp.Or(valueOf(networking.Pods), v1beta1.DefaultPodNetworkCIDR))
	mask := cmp.Or(valueOf(manager.NodeCIDRMaskSize), 24)
	switch {
	case !pods.Prefix.IsValid():
		return
	case pods.Prefix.Bits() == 0:
		pods.At.Invalid("cannot be the whole address space; use a prefix length above 0")
		return
	case v1beta1.IsIPv6SingleStack(networking.IPFamilies):
		mask = cmp.Or(valueOf(manager.NodeCIDRMaskSizeIPv6), valueOf(manager.NodeCIDRMaskSize), 64)
	case pods.Family() == v1beta1.IPFamilyIPv6:
		mask = cmp.Or(valueOf(manager.NodeCIDRMaskSizeIPv6), 64)
	}
	var nodes int64
	for i := range c.pools() {
		nodes += int64(c.pools()[i].Maximum)
	}
	if room := int64(1) << min(max(int64(mask)-int64(pods.Prefix.Bits()), 0), 62); nodes > room {
		c.Invalid(ruleTotalNodes, c.poolsAt(), "the pools may grow to %d nodes, and %s has a /%d for only %d; lower their maximums", nodes, pods.Prefix, mask, room)
	}
}

func (c *check) nodeMaskChanges() {
	manager, old := valueOf(c.shoot.Spec.Kubernetes.KubeControllerManager), valueOf(c.old.Spec.Kubernetes.KubeControllerManager)
	f := c.field(ruleNodeMask, c.specAt.Child("kubernetes", "kubeControllerManager"))
	fields.Unchanged(f.Child("nodeCIDRMaskSize"), manager.NodeCIDRMaskSize, old.NodeCIDRMaskSize)
	// The update that adds IPv6 may choose its mask.
	if families := valueOf(c.old.Spec.Networking).IPFamilies; old.NodeCIDRMaskSizeIPv6 != nil || v1beta1.IsDualStack(families) || v1beta1.IsIPv6SingleStack(families) {
		fields.Unchanged(f.Child("nodeCIDRMaskSizeIPv6"), manager.NodeCIDRMaskSizeIPv6, old.NodeCIDRMaskSizeIPv6)
	}
}
