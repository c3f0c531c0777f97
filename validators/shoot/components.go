package shoot

import (
	"strconv"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	componentRules = []*validators.Rule{ruleMinAllowed, ruleControllerManager, ruleKubeScheduler, ruleProxyMode, ruleLegacyProxyMode}

	ruleMinAllowed = &validators.Rule{
		ID:      "shoot/control-plane-autoscaling",
		Summary: "The least CPU and memory of etcd, the API server and the cluster autoscaler are no less than Gardener's own.",
		Refuses: []validators.Example{
			{Change: "spec.kubernetes.etcd.main.autoscaling.minAllowed.memory: 100M", Field: "spec.kubernetes.etcd.main.autoscaling.minAllowed.memory"},
			{Change: apiServerPath + ".autoscaling: {}", Field: apiServerPath + ".autoscaling.minAllowed"},
		},
		Accepts: []validators.Example{{Change: "spec.kubernetes.etcd.main.autoscaling.minAllowed: {cpu: 500m, memory: 2Gi}"}},
	}
	ruleControllerManager = &validators.Rule{
		ID:      "shoot/controller-manager",
		Summary: "The controller manager's periods and its horizontal pod autoscaler's settings are in range.",
		Refuses: []validators.Example{{Change: "spec.kubernetes.kubeControllerManager.horizontalPodAutoscaler.syncPeriod: 500ms", Field: "spec.kubernetes.kubeControllerManager.horizontalPodAutoscaler.syncPeriod"}},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeControllerManager.horizontalPodAutoscaler.syncPeriod: 30s"}},
	}
	ruleKubeScheduler = &validators.Rule{
		ID:      "shoot/kube-scheduler",
		Summary: "The scheduler's profile is balanced or bin-packing, and its volume limit a positive number.",
		Refuses: []validators.Example{
			{Change: "spec.kubernetes.kubeScheduler.profile: spread", Field: "spec.kubernetes.kubeScheduler.profile"},
			{Before: on134, Change: `spec.kubernetes.kubeScheduler.kubeMaxPDVols: "0"`, Field: "spec.kubernetes.kubeScheduler.kubeMaxPDVols"},
		},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeScheduler.profile: bin-packing"}},
	}
	ruleProxyMode = &validators.Rule{
		ID:      "shoot/proxy-mode",
		Summary: "kube-proxy runs in IPTables, IPVS or NFTables mode, the last with its gate on.",
		Refuses: []validators.Example{{Change: "spec.kubernetes.kubeProxy.mode: iptables", Field: "spec.kubernetes.kubeProxy.mode"}},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeProxy.mode: NFTables"}},
	}
	ruleLegacyProxyMode = &validators.Rule{
		ID:      "shoot/legacy-proxy-mode",
		Summary: "kube-proxy does not run in NFTables mode, which earlier Gardener releases refused.",
		Profile: validators.Strict,
		Refuses: []validators.Example{{Change: "spec.kubernetes.kubeProxy.mode: NFTables", Field: "spec.kubernetes.kubeProxy.mode"}},
		Accepts: []validators.Example{{Change: "spec.kubernetes.kubeProxy.mode: IPTables"}},
	}
)

// The least that Gardener gives each component.
var (
	mainETCDMinimum          = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("300M")}
	eventsETCDMinimum        = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("60M")}
	apiServerMinimum         = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("20m"), corev1.ResourceMemory: resource.MustParse("200M")}
	clusterAutoscalerMinimum = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("30M")}
)

func (c *check) minAllowed(component *field.Path, autoscaling *v1beta1.ControlPlaneAutoscaling, minimums corev1.ResourceList) {
	if autoscaling == nil {
		return
	}
	list := c.field(ruleMinAllowed, component.Child("autoscaling", "minAllowed"))
	if len(autoscaling.MinAllowed) == 0 {
		list.Required("must give cpu, memory or both")
	}
	for name, amount := range autoscaling.MinAllowed {
		f := list.Member(string(name))
		fields.OneOf(f, &name, corev1.ResourceCPU, corev1.ResourceMemory)
		gardener.Resolution(f, name, amount)
		if minimum, limited := minimums[name]; limited && amount.Cmp(minimum) < 0 {
			f.Invalid("must be %s or more", minimum.String())
		} else {
			gardener.Quantity(f, name, amount)
		}
	}
}

func (c *check) etcd(at *field.Path) {
	if etcd := c.shoot.Spec.Kubernetes.ETCD; etcd != nil {
		c.minAllowed(at.Child("main"), valueOf(etcd.Main).Autoscaling, mainETCDMinimum)
		c.minAllowed(at.Child("events"), valueOf(etcd.Events).Autoscaling, eventsETCDMinimum)
	}
}

func (c *check) controllerManager(at *field.Path) {
	manager := c.shoot.Spec.Kubernetes.KubeControllerManager
	if manager == nil {
		return
	}
	c.featureGates(at, manager.FeatureGates, c.version)
	c.nodeMasks(at, manager)
	f := c.field(ruleControllerManager, at)
	fields.PositiveDuration(f.Child("nodeMonitorGracePeriod"), manager.NodeMonitorGracePeriod)
	if autoscaler := manager.HorizontalPodAutoscalerConfig; autoscaler != nil {
		f := f.Child("horizontalPodAutoscaler")
		fields.DurationAtLeast(f.Child("syncPeriod"), autoscaler.SyncPeriod, time.Second)
		fields.DurationAtLeast(f.Child("downscaleStabilization"), autoscaler.DownscaleStabilization, time.Second)
		fields.DurationAtLeast(f.Child("cpuInitializationPeriod"), autoscaler.CPUInitializationPeriod, time.Second)
		fields.PositiveDuration(f.Child("initialReadinessDelay"), autoscaler.InitialReadinessDelay)
		if autoscaler.Tolerance != nil && *autoscaler.Tolerance <= 0 {
			f.Child("tolerance").Invalid("must be more than 0")
		}
	}
}

func (c *check) scheduler(at *field.Path) {
	scheduler := c.shoot.Spec.Kubernetes.KubeScheduler
	if scheduler == nil {
		return
	}
	c.featureGates(at, scheduler.FeatureGates, c.version)
	f := c.field(ruleKubeScheduler, at)
	fields.OneOf(f.Child("profile"), scheduler.Profile, v1beta1.SchedulingProfileBalanced, v1beta1.SchedulingProfileBinPacking)
	if limit := scheduler.KubeMaxPDVols; limit != nil {
		c.removedIn(at.Child("kubeMaxPDVols"), 35, "remove it, since CSI drivers report their own limits")
		if volumes, err := strconv.Atoi(*limit); err != nil || volumes < 1 {
			f.Child("kubeMaxPDVols").Invalid("must be a whole number of 1 or more, in quotes")
		}
	}
}

func runsIPVS(shoot *v1beta1.Shoot) bool {
	proxy := valueOf(shoot.Spec.Kubernetes.KubeProxy)
	return valueOf(proxy.Enabled) && valueOf(proxy.Mode) == v1beta1.ProxyModeIPVS
}

func (c *check) proxy(at *field.Path) {
	proxy := c.shoot.Spec.Kubernetes.KubeProxy
	if proxy == nil {
		return
	}
	c.featureGates(at, proxy.FeatureGates, c.version)
	f := c.field(ruleProxyMode, at).Child("mode")
	fields.OneOf(f, proxy.Mode, v1beta1.ProxyModeIPTables, v1beta1.ProxyModeIPVS, v1beta1.ProxyModeNFTables)
	// Gardener gives the mode no default in a Shoot without workers.
	if proxy.Mode == nil && !c.workerless() {
		f.Required("must be IPTables, IPVS or NFTables")
	}
	if valueOf(proxy.Mode) == v1beta1.ProxyModeNFTables {
		f.Under(ruleLegacyProxyMode).NotSupported("use IPTables")
		if isTurnedOff(proxy.FeatureGates, "NFTablesProxyMode") {
			f.Invalid("NFTables needs the gate NFTablesProxyMode; turn that on, or use IPTables")
		}
	}
	if switched := c.old != nil && !runsIPVS(c.old); runsIPVS(c.shoot) && (switched || c.version.since(35)) {
		f.Under(ruleDeprecated).Invalid("Kubernetes 1.35 deprecates IPVS; use IPTables or NFTables")
	}
}
