# Generated from templates/src/kubernetes by make generate. DO NOT EDIT.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKubernetes
metadata:
  name: fieldgate-kubernetes-audit
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    kinds:
      - apiGroups: ["apps"]
        kinds: ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"]
      - apiGroups: [""]
        kinds: ["ConfigMap", "Endpoints", "LimitRange", "PersistentVolumeClaim", "Pod", "PodTemplate", "ReplicationController", "ResourceQuota", "Service", "ServiceAccount"]
      - apiGroups: ["autoscaling"]
        kinds: ["HorizontalPodAutoscaler"]
      - apiGroups: ["batch"]
        kinds: ["CronJob", "Job"]
      - apiGroups: ["discovery.k8s.io"]
        kinds: ["EndpointSlice"]
      - apiGroups: ["networking.k8s.io"]
        kinds: ["Ingress", "NetworkPolicy"]
      - apiGroups: ["policy"]
        kinds: ["PodDisruptionBudget"]
      - apiGroups: ["rbac.authorization.k8s.io"]
        kinds: ["Role", "RoleBinding"]
      - apiGroups: ["resource.k8s.io"]
        kinds: ["ResourceClaim", "ResourceClaimTemplate"]
      - apiGroups: ["scheduling.k8s.io"]
        kinds: ["CompositePodGroup", "PodGroup", "Workload"]
      - apiGroups: [""]
        kinds: ["Namespace", "Node", "PersistentVolume"]
      - apiGroups: ["admissionregistration.k8s.io"]
        kinds: ["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"]
      - apiGroups: ["apiextensions.k8s.io"]
        kinds: ["CustomResourceDefinition"]
      - apiGroups: ["apiregistration.k8s.io"]
        kinds: ["APIService"]
      - apiGroups: ["certificates.k8s.io"]
        kinds: ["CertificateSigningRequest", "ClusterTrustBundle"]
      - apiGroups: ["flowcontrol.apiserver.k8s.io"]
        kinds: ["FlowSchema", "PriorityLevelConfiguration"]
      - apiGroups: ["networking.k8s.io"]
        kinds: ["IngressClass", "ServiceCIDR"]
      - apiGroups: ["node.k8s.io"]
        kinds: ["RuntimeClass"]
      - apiGroups: ["rbac.authorization.k8s.io"]
        kinds: ["ClusterRole", "ClusterRoleBinding"]
      - apiGroups: ["resource.k8s.io"]
        kinds: ["DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest"]
      - apiGroups: ["scheduling.k8s.io"]
        kinds: ["PriorityClass"]
      - apiGroups: ["storage.k8s.io"]
        kinds: ["CSIDriver", "StorageClass", "VolumeAttributesClass"]
      - apiGroups: ["storagemigration.k8s.io"]
        kinds: ["StorageVersionMigration"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKubernetes
metadata:
  name: fieldgate-kubernetes-warn
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: warn
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    scope: Namespaced
    namespaceSelector:
      matchLabels:
        fieldgate.dev/enforce: warn
    kinds:
      - apiGroups: ["apps"]
        kinds: ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"]
      - apiGroups: [""]
        kinds: ["ConfigMap", "Endpoints", "LimitRange", "PersistentVolumeClaim", "Pod", "PodTemplate", "ReplicationController", "ResourceQuota", "Service", "ServiceAccount"]
      - apiGroups: ["autoscaling"]
        kinds: ["HorizontalPodAutoscaler"]
      - apiGroups: ["batch"]
        kinds: ["CronJob", "Job"]
      - apiGroups: ["discovery.k8s.io"]
        kinds: ["EndpointSlice"]
      - apiGroups: ["networking.k8s.io"]
        kinds: ["Ingress", "NetworkPolicy"]
      - apiGroups: ["policy"]
        kinds: ["PodDisruptionBudget"]
      - apiGroups: ["rbac.authorization.k8s.io"]
        kinds: ["Role", "RoleBinding"]
      - apiGroups: ["resource.k8s.io"]
        kinds: ["ResourceClaim", "ResourceClaimTemplate"]
      - apiGroups: ["scheduling.k8s.io"]
        kinds: ["CompositePodGroup", "PodGroup", "Workload"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKubernetes
metadata:
  name: fieldgate-kubernetes-deny
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: deny
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: false
  match:
    scope: Namespaced
    namespaceSelector:
      matchLabels:
        fieldgate.dev/enforce: deny
    kinds:
      - apiGroups: ["apps"]
        kinds: ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"]
      - apiGroups: [""]
        kinds: ["ConfigMap", "Endpoints", "LimitRange", "PersistentVolumeClaim", "Pod", "PodTemplate", "ReplicationController", "ResourceQuota", "Service", "ServiceAccount"]
      - apiGroups: ["autoscaling"]
        kinds: ["HorizontalPodAutoscaler"]
      - apiGroups: ["batch"]
        kinds: ["CronJob", "Job"]
      - apiGroups: ["discovery.k8s.io"]
        kinds: ["EndpointSlice"]
      - apiGroups: ["networking.k8s.io"]
        kinds: ["Ingress", "NetworkPolicy"]
      - apiGroups: ["policy"]
        kinds: ["PodDisruptionBudget"]
      - apiGroups: ["rbac.authorization.k8s.io"]
        kinds: ["Role", "RoleBinding"]
      - apiGroups: ["resource.k8s.io"]
        kinds: ["ResourceClaim", "ResourceClaimTemplate"]
      - apiGroups: ["scheduling.k8s.io"]
        kinds: ["CompositePodGroup", "PodGroup", "Workload"]
# A cluster-scoped object opts in by carrying the label itself.
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKubernetes
metadata:
  name: fieldgate-kubernetes-warn-cluster
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: warn
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    scope: Cluster
    labelSelector:
      matchLabels:
        fieldgate.dev/enforce: warn
    kinds:
      - apiGroups: [""]
        kinds: ["Namespace", "Node", "PersistentVolume"]
      - apiGroups: ["admissionregistration.k8s.io"]
        kinds: ["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"]
      - apiGroups: ["apiextensions.k8s.io"]
        kinds: ["CustomResourceDefinition"]
      - apiGroups: ["apiregistration.k8s.io"]
        kinds: ["APIService"]
      - apiGroups: ["certificates.k8s.io"]
        kinds: ["CertificateSigningRequest", "ClusterTrustBundle"]
      - apiGroups: ["flowcontrol.apiserver.k8s.io"]
        kinds: ["FlowSchema", "PriorityLevelConfiguration"]
      - apiGroups: ["networking.k8s.io"]
        kinds: ["IngressClass", "ServiceCIDR"]
      - apiGroups: ["node.k8s.io"]
        kinds: ["RuntimeClass"]
      - apiGroups: ["rbac.authorization.k8s.io"]
        kinds: ["ClusterRole", "ClusterRoleBinding"]
      - apiGroups: ["resource.k8s.io"]
        kinds: ["DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest"]
      - apiGroups: ["scheduling.k8s.io"]
        kinds: ["PriorityClass"]
      - apiGroups: ["storage.k8s.io"]
        kinds: ["CSIDriver", "StorageClass", "VolumeAttributesClass"]
      - apiGroups: ["storagemigration.k8s.io"]
        kinds: ["StorageVersionMigration"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKubernetes
metadata:
  name: fieldgate-kubernetes-deny-cluster
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: deny
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: false
  match:
    scope: Cluster
    labelSelector:
      matchLabels:
        fieldgate.dev/enforce: deny
    kinds:
      - apiGroups: [""]
        kinds: ["Namespace", "Node", "PersistentVolume"]
      - apiGroups: ["admissionregistration.k8s.io"]
        kinds: ["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"]
      - apiGroups: ["apiextensions.k8s.io"]
        kinds: ["CustomResourceDefinition"]
      - apiGroups: ["apiregistration.k8s.io"]
        kinds: ["APIService"]
      - apiGroups: ["certificates.k8s.io"]
        kinds: ["CertificateSigningRequest", "ClusterTrustBundle"]
      - apiGroups: ["flowcontrol.apiserver.k8s.io"]
        kinds: ["FlowSchema", "PriorityLevelConfiguration"]
      - apiGroups: ["networking.k8s.io"]
        kinds: ["IngressClass", "ServiceCIDR"]
      - apiGroups: ["node.k8s.io"]
        kinds: ["RuntimeClass"]
      - apiGroups: ["rbac.authorization.k8s.io"]
        kinds: ["ClusterRole", "ClusterRoleBinding"]
      - apiGroups: ["resource.k8s.io"]
        kinds: ["DeviceClass", "DeviceTaintRule", "ResourcePoolStatusRequest"]
      - apiGroups: ["scheduling.k8s.io"]
        kinds: ["PriorityClass"]
      - apiGroups: ["storage.k8s.io"]
        kinds: ["CSIDriver", "StorageClass", "VolumeAttributesClass"]
      - apiGroups: ["storagemigration.k8s.io"]
        kinds: ["StorageVersionMigration"]
