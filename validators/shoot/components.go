package shoot

import (
	"strconv"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	ruleMinAllowed = &validators.Rule{
		ID:      "shoot/control-plane-autoscaling",
		Summary: "The least CPU and memory of etcd, the API server and the cluster autoscaler are no less than Gardener's own.",
		Refuses: examples{set("spec.kubernetes.etcd.main.autoscaling.minAllowed.memory", "100M"), below(".minAllowed", set(apiServerPath+".autoscaling", "{}"))},
		Accepts: examples{set("spec.kubernetes.etcd.main.autoscaling.minAllowed", "{cpu: 500m, memory: 2Gi}")},
	}
	ruleControllerManager = &validators.Rule{
		ID:      "shoot/controller-manager",
		Summary: "The controller manager's periods and its horizontal pod autoscaler's settings are in range.",
		Refuses: examples{set("spec.kubernetes.kubeControllerManager.horizontalPodAutoscaler.syncPeriod", "500ms")},
		Accepts: examples{set("spec.kubernetes.kubeControllerManager.horizontalPodAutoscaler.syncPeriod", "30s")},
	}
	ruleKubeScheduler = &validators.Rule{
		ID:      "shoot/kube-scheduler",
		Summary: "The scheduler's profile is balanced or bin-packing, and its volume limit a positive number.",
		Refuses: examples{set("spec.kubernetes.kubeScheduler.profile", "spread"), given(on134, set("spec.kubernetes.kubeScheduler.kubeMaxPDVols", `"0"`))},
		Accepts: examples{set("spec.kubernetes.kubeScheduler.profile", "bin-packing")},
	}
	ruleProxyMode = &validators.Rule{
		ID:      "shoot/proxy-mode",
		Summary: "kube-proxy runs in IPTables, IPVS or NFTables mode, the last with its gate on.",
		Refuses: examples{set("spec.kubernetes.kubeProxy.mode", "iptables")},
		Accepts: examples{set("spec.kubernetes.kubeProxy.mode", "NFTables")},
	}
	ruleLegacyProxyMode = &validators.Rule{
		ID:      "shoot/legacy-proxy-mode",
		Summary: "kube-proxy does not run in NFTables mode, which earlier Gardener releases refused.",
		Profile: validators.Strict,
		Refuses: examples{set("spec.kubernetes.kubeProxy.mode", "NFTables")},
		Accepts: examples{set("spec.kubernetes.kubeProxy.mode", "IPTables")},
	}
)

// The least that Gardener gives each component.
var (
	mainETCDFloor          = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("300M")}
	eventsETCDFloor        = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("60M")}
	apiServerFloor         = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("20m"), corev1.ResourceMemory: resource.MustParse("200M")}
	clusterAutoscalerFloor = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("30M")}
)

func (c *check) minAllowed(component *field.Path, autoscaling *v1beta1.ControlPlaneAutoscaling, floor corev1.ResourceList) {
	if autoscaling == nil {
		return
	}
	list := component.Child("autoscaling", "minAllowed")
	if len(autoscaling.MinAllowed) == 0 {
		c.Required(ruleMinAllowed, list, "must give cpu, memory or both")
	}
	for name, amount := range autoscaling.MinAllowed {
		at := fieldpath.Member(list, string(name))
		gardener.OneOf(c.Check, ruleMinAllowed, at, name, corev1.ResourceCPU, corev1.ResourceMemory)
		gardener.Resolution(fields.At(c.Check, ruleMinAllowed, at), name, amount)
		if least, limited := floor[name]; limited && amount.Cmp(least) < 0 {
			text := floor[name]
			c.Invalid(ruleMinAllowed, at, "must be %s or more", text.String())
		} else {
			gardener.Quantity(fields.At(c.Check, ruleMinAllowed, at), name, amount)
		}
	}
}

func (c *check) etcd(at *field.Path) {
	if etcd := c.shoot.Spec.Kubernetes.ETCD; etcd != nil {
		c.minAllowed(at.Child("main"), valueOf(etcd.Main).Autoscaling, mainETCDFloor)
		c.minAllowed(at.Child("events"), valueOf(etcd.Events).Autoscaling, eventsETCDFloor)
	}
}

func (c *check) controllerManager(at *field.Path) {
	manager := c.shoot.Spec.Kubernetes.KubeControllerManager
	if manager == nil {
		return
	}
	c.featureGates(at, manager.FeatureGates, c.version)
	if c.workerless() {
		c.needsWorkers(at, "nodeCIDRMaskSize", manager.NodeCIDRMaskSize != nil)
		c.needsWorkers(at, "nodeCIDRMaskSizeIPv6", manager.NodeCIDRMaskSizeIPv6 != nil)
		c.needsWorkers(at, "nodeMonitorGracePeriod", manager.NodeMonitorGracePeriod != nil)
		c.needsWorkers(at, "horizontalPodAutoscaler", manager.HorizontalPodAutoscalerConfig != nil)
		return
	}
	c.nodeMasks(at, manager)
	s := c.section(ruleControllerManager, at)
	s.lastsAtAll("nodeMonitorGracePeriod", manager.NodeMonitorGracePeriod)
	if autoscaler := manager.HorizontalPodAutoscalerConfig; autoscaler != nil {
		s := s.child("horizontalPodAutoscaler")
		s.lastsAtLeast("syncPeriod", autoscaler.SyncPeriod, time.Second)
		s.lastsAtLeast("downscaleStabilization", autoscaler.DownscaleStabilization, time.Second)
		s.lastsAtLeast("cpuInitializationPeriod", autoscaler.CPUInitializationPeriod, time.Second)
		s.lastsAtAll("initialReadinessDelay", autoscaler.InitialReadinessDelay)
		if autoscaler.Tolerance != nil && *autoscaler.Tolerance <= 0 {
			s.invalid("tolerance", "must be more than 0")
		}
	}
}

func (c *check) scheduler(at *field.Path) {
	scheduler := c.shoot.Spec.Kubernetes.KubeScheduler
	if scheduler == nil {
		return
	}
	c.featureGates(at, scheduler.FeatureGates, c.version)
	s := c.section(ruleKubeScheduler, at)
	oneOf(s, "profile", scheduler.Profile, v1beta1.SchedulingProfileBalanced, v1beta1.SchedulingProfileBinPacking)
	if limit := scheduler.KubeMaxPDVols; limit != nil && !c.withdrawn(at.Child("kubeMaxPDVols"), 35, "remove it, since CSI drivers report their own limits") {
		if volumes, err := strconv.Atoi(*limit); err != nil || volumes < 1 {
			s.invalid("kubeMaxPDVols", "must be a whole number of 1 or more, in quotes")
		}
	}
}

func runsIPVS(shoot *v1beta1.Shoot) bool {
	if shoot == nil {
		return false
	}
	proxy := valueOf(shoot.Spec.Kubernetes.KubeProxy)
	return valueOf(proxy.Enabled) && valueOf(proxy.Mode) == v1beta1.ProxyModeIPVS
}

func (c *check) proxy(at *field.Path) {
	proxy := c.shoot.Spec.Kubernetes.KubeProxy
	if proxy == nil {
		return
	}
	c.featureGates(at, proxy.FeatureGates, c.version)
	s := c.section(ruleProxyMode, at)
	oneOf(s, "mode", proxy.Mode, v1beta1.ProxyModeIPTables, v1beta1.ProxyModeIPVS, v1beta1.ProxyModeNFTables)
	switch {
	case proxy.Mode == nil:
		s.required("mode", "must be IPTables, IPVS or NFTables")
	case *proxy.Mode == v1beta1.ProxyModeNFTables && isTurnedOff(proxy.FeatureGates, "NFTablesProxyMode"):
		s.invalid("mode", "NFTables needs the gate NFTablesProxyMode; turn that on, or use IPTables")
	case *proxy.Mode == v1beta1.ProxyModeNFTables:
		c.NotSupported(ruleLegacyProxyMode, at.Child("mode"), "use IPTables")
	case runsIPVS(c.shoot) && (c.version.since(35) || (c.old != nil && !runsIPVS(c.old))):
		c.Invalid(ruleDeprecated, at.Child("mode"), "Kubernetes 1.35 deprecates IPVS; use IPTables or NFTables")
	}
}
