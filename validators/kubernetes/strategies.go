package kubernetes

import (
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apiserverinternal/storageversion"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/certificates"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/certificates/podcertificaterequest"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/coordination/leasecandidate"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/event"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/core/serviceaccount"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/ipaddress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/devicetaintrule"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/resource/resourcepoolstatusrequest"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/compositepodgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/podgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/scheduling/workload"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csinode"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattachment"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
	"k8s.io/kubernetes/pkg/registry/storagemigration/storagemigration"
	"k8s.io/utils/clock"
)

// strategies are the API server's own code for the writes of one kind.
type strategies struct {
	main rest.RESTCreateUpdateStrategy
	// status is nil for a kind that has none.
	status rest.RESTUpdateStrategy
	others subresources
}

type subresources map[string]rest.RESTUpdateStrategy

// storedKinds has the kinds that kube-apiserver stores, by group. It leaves out those of
// lifecycle.k8s.io, which the eviction validator judges.
var storedKinds = sync.OnceValue(func() map[string]map[string]strategies {
	policies := validatingadmissionpolicy.NewStrategy(nil, unusedResolver)
	podCertificates := podcertificaterequest.NewStrategy()
	claims := resourceclaim.NewStrategy(adminNamespaces{}, allowAll)
	podGroups, compositeGroups := podgroup.NewStrategy(), compositepodgroup.NewStrategy()
	return map[string]map[string]strategies{
		"": {
			"ConfigMap":             {main: configmap.Strategy},
			"Endpoints":             {main: endpoint.Strategy},
			"Event":                 {main: event.Strategy},
			"LimitRange":            {main: limitrange.Strategy},
			"Namespace":             {main: namespace.Strategy, status: namespace.StatusStrategy, others: subresources{"finalize": namespace.FinalizeStrategy}},
			"Node":                  {main: node.Strategy, status: node.StatusStrategy},
			"PersistentVolume":      {main: persistentvolume.Strategy, status: persistentvolume.StatusStrategy},
			"PersistentVolumeClaim": {main: persistentvolumeclaim.Strategy, status: persistentvolumeclaim.StatusStrategy},
			"Pod": {main: pod.Strategy, status: pod.StatusStrategy, others: subresources{
				"ephemeralcontainers": pod.EphemeralContainersStrategy, "resize": pod.ResizeStrategy,
			}},
			"PodTemplate":           {main: podtemplate.Strategy},
			"ReplicationController": {main: replicationcontroller.Strategy, status: replicationcontroller.StatusStrategy},
			"ResourceQuota":         {main: resourcequota.Strategy, status: resourcequota.StatusStrategy},
			"Secret":                {main: secret.Strategy},
			"Service":               {main: service.Strategy, status: service.StatusStrategy},
			"ServiceAccount":        {main: serviceaccount.Strategy},
		},
		"admissionregistration.k8s.io": {
			"MutatingAdmissionPolicy":          {main: mutatingadmissionpolicy.NewStrategy(nil, unusedResolver)},
			"MutatingAdmissionPolicyBinding":   {main: mutatingadmissionpolicybinding.NewStrategy(nil, nil, unusedResolver)},
			"MutatingWebhookConfiguration":     {main: mutatingwebhookconfiguration.Strategy},
			"ValidatingAdmissionPolicy":        {main: policies, status: validatingadmissionpolicy.NewStatusStrategy(policies)},
			"ValidatingAdmissionPolicyBinding": {main: validatingadmissionpolicybinding.NewStrategy(nil, nil, unusedResolver)},
			"ValidatingWebhookConfiguration":   {main: validatingwebhookconfiguration.Strategy},
		},
		"apiextensions.k8s.io": {
			"CustomResourceDefinition": {
				main: customresourcedefinition.NewStrategy(extensionScheme), status: customresourcedefinition.NewStatusStrategy(extensionScheme),
			},
		},
		"apiregistration.k8s.io": {
			"APIService": {main: apiservice.NewStrategy(extensionScheme), status: apiservice.NewStatusStrategy(extensionScheme)},
		},
		"apps": {
			"ControllerRevision": {main: controllerrevision.Strategy},
			"DaemonSet":          {main: daemonset.Strategy, status: daemonset.StatusStrategy},
			"Deployment":         {main: deployment.Strategy, status: deployment.StatusStrategy},
			"ReplicaSet":         {main: replicaset.Strategy, status: replicaset.StatusStrategy},
			"StatefulSet":        {main: statefulset.Strategy, status: statefulset.StatusStrategy},
		},
		"autoscaling": {
			"HorizontalPodAutoscaler": {main: horizontalpodautoscaler.Strategy, status: horizontalpodautoscaler.StatusStrategy},
		},
		"batch": {
			"CronJob": {main: cronjob.Strategy, status: cronjob.StatusStrategy},
			"Job":     {main: job.Strategy, status: job.StatusStrategy},
		},
		"certificates.k8s.io": {
			"CertificateSigningRequest": {main: certificates.Strategy, status: certificates.StatusStrategy, others: subresources{
				"approval": certificates.ApprovalStrategy,
			}},
			"ClusterTrustBundle":    {main: clustertrustbundle.Strategy},
			"PodCertificateRequest": {main: podCertificates, status: podcertificaterequest.NewStatusStrategy(podCertificates, allowAll, clock.RealClock{})},
		},
		"coordination.k8s.io": {
			"Lease":          {main: lease.Strategy},
			"LeaseCandidate": {main: leasecandidate.Strategy},
		},
		"discovery.k8s.io": {
			"EndpointSlice": {main: endpointslice.Strategy},
		},
		"events.k8s.io": {
			"Event": {main: event.Strategy},
		},
		"flowcontrol.apiserver.k8s.io": {
			"FlowSchema":                 {main: flowschema.Strategy, status: flowschema.StatusStrategy},
			"PriorityLevelConfiguration": {main: prioritylevelconfiguration.Strategy, status: prioritylevelconfiguration.StatusStrategy},
		},
		"internal.apiserver.k8s.io": {
			"StorageVersion": {main: storageversion.Strategy, status: storageversion.StatusStrategy},
		},
		"networking.k8s.io": {
			"IPAddress":     {main: ipaddress.Strategy},
			"Ingress":       {main: ingress.Strategy, status: ingress.StatusStrategy},
			"IngressClass":  {main: ingressclass.Strategy},
			"NetworkPolicy": {main: networkpolicy.Strategy},
			"ServiceCIDR":   {main: servicecidr.Strategy, status: servicecidr.StatusStrategy},
		},
		"node.k8s.io": {
			"RuntimeClass": {main: runtimeclass.Strategy},
		},
		"policy": {
			"PodDisruptionBudget": {main: poddisruptionbudget.Strategy, status: poddisruptionbudget.StatusStrategy},
		},
		"rbac.authorization.k8s.io": {
			"ClusterRole":        {main: clusterrole.Strategy},
			"ClusterRoleBinding": {main: clusterrolebinding.Strategy},
			"Role":               {main: role.Strategy},
			"RoleBinding":        {main: rolebinding.Strategy},
		},
		"resource.k8s.io": {
			"DeviceClass":               {main: deviceclass.Strategy},
			"DeviceTaintRule":           {main: devicetaintrule.Strategy, status: devicetaintrule.StatusStrategy},
			"ResourceClaim":             {main: claims, status: resourceclaim.NewStatusStrategy(claims)},
			"ResourceClaimTemplate":     {main: resourceclaimtemplate.NewStrategy(adminNamespaces{})},
			"ResourcePoolStatusRequest": {main: resourcepoolstatusrequest.Strategy, status: resourcepoolstatusrequest.StatusStrategy},
			"ResourceSlice":             {main: resourceslice.Strategy},
		},
		"scheduling.k8s.io": {
			"CompositePodGroup": {main: compositeGroups, status: compositepodgroup.NewStatusStrategy(compositeGroups)},
			"PodGroup":          {main: podGroups, status: podgroup.NewStatusStrategy(podGroups)},
			"PriorityClass":     {main: priorityclass.Strategy},
			"Workload":          {main: workload.Strategy},
		},
		"storage.k8s.io": {
			"CSIDriver":             {main: csidriver.Strategy},
			"CSINode":               {main: csinode.Strategy, status: csinode.StatusStrategy},
			"CSIStorageCapacity":    {main: csistoragecapacity.Strategy},
			"StorageClass":          {main: storageclass.Strategy},
			"VolumeAttachment":      {main: volumeattachment.Strategy, status: volumeattachment.StatusStrategy},
			"VolumeAttributesClass": {main: volumeattributesclass.Strategy},
		},
		"storagemigration.k8s.io": {
			"StorageVersionMigration": {main: storagemigration.Strategy, status: storagemigration.StatusStrategy},
		},
	}
})
