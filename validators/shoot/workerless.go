package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	workerlessRules = []*validators.Rule{ruleWorkerless, ruleWorkerlessChange}

	ruleWorkerless = &validators.Rule{
		ID:      "shoot/workerless",
		Summary: "A Shoot without workers has no settings for nodes, their network or their credentials.",
		Refuses: []validators.Example{
			{Base: workerlessSample, Change: "spec.networking.type: calico", Field: "spec.networking.type"},
			{Base: workerlessSample, Change: "spec.kubernetes.kubelet: {maxPods: 110}", Field: "spec.kubernetes.kubelet"},
		},
		Accepts: []validators.Example{{Base: workerlessSample, Change: "spec.networking.services: 100.64.0.0/13"}},
	}
	ruleWorkerlessChange = &validators.Rule{
		ID:      "shoot/workerless-change",
		Summary: "A Shoot has workers from its creation on, or never.",
		Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.provider.workers: []", Field: "spec.provider.workers"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.provider.workers[1]: null"}},
	}
)

func isWorkerless(shoot *v1beta1.Shoot) bool {
	return len(shoot.Spec.Provider.Workers) == 0
}

func (c *check) workerless() bool {
	return isWorkerless(c.shoot)
}

func (c *check) settingsForWorkers() {
	if !c.workerless() {
		return
	}
	spec, kubernetes := &c.shoot.Spec, &c.shoot.Spec.Kubernetes
	manager, networking := valueOf(kubernetes.KubeControllerManager), valueOf(spec.Networking)
	for path, isSet := range map[string]bool{
		"addons":                 spec.Addons != nil,
		"credentialsBindingName": spec.CredentialsBindingName != nil,
		"secretBindingName":      spec.SecretBindingName != nil,
		"systemComponents":       spec.SystemComponents != nil,

		"kubernetes.clusterAutoscaler":     kubernetes.ClusterAutoscaler != nil,
		"kubernetes.kubeProxy":             kubernetes.KubeProxy != nil,
		"kubernetes.kubeScheduler":         kubernetes.KubeScheduler != nil,
		"kubernetes.kubelet":               kubernetes.Kubelet != nil,
		"kubernetes.verticalPodAutoscaler": kubernetes.VerticalPodAutoscaler != nil,

		"kubernetes.kubeControllerManager.horizontalPodAutoscaler": manager.HorizontalPodAutoscalerConfig != nil,
		"kubernetes.kubeControllerManager.nodeCIDRMaskSize":        manager.NodeCIDRMaskSize != nil,
		"kubernetes.kubeControllerManager.nodeCIDRMaskSizeIPv6":    manager.NodeCIDRMaskSizeIPv6 != nil,
		"kubernetes.kubeControllerManager.nodeMonitorGracePeriod":  manager.NodeMonitorGracePeriod != nil,

		"maintenance.autoRotation.credentials.sshKeypair": autoRotation(spec).SSHKeypair != nil,
		"maintenance.autoUpdate.machineImageVersion":      valueOf(valueOf(spec.Maintenance).AutoUpdate).MachineImageVersion != nil,

		"networking.nodes":          networking.Nodes != nil,
		"networking.pods":           networking.Pods != nil,
		"networking.providerConfig": networking.ProviderConfig != nil,
		"networking.type":           networking.Type != nil,

		"provider.controlPlaneConfig":   spec.Provider.ControlPlaneConfig != nil,
		"provider.infrastructureConfig": spec.Provider.InfrastructureConfig != nil,
		"provider.workersSettings":      spec.Provider.WorkersSettings != nil,
	} {
		if isSet {
			c.Forbidden(ruleWorkerless, c.specAt.Child(path), "is only for a Shoot with workers; remove it")
		}
	}
}

func (c *check) workerlessChanges() {
	switch is, was := c.workerless(), isWorkerless(c.old); {
	case is && !was:
		c.Forbidden(ruleWorkerlessChange, c.poolsAt(), "the last pool cannot be removed; keep at least one")
	case was && !is:
		c.Forbidden(ruleWorkerlessChange, c.poolsAt(), "this Shoot was created without workers and cannot gain any; create a new one")
	}
}
