apiVersion: v1
kind: ServiceAccount
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
{{- if include "fieldgate.hasPolicies" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "fieldgate.clusterMetadata" (list $ "fieldgate") }}
rules:
  - apiGroups: [externaldata.gatekeeper.sh]
    resources: [providers]
    resourceNames: [fieldgate]
    verbs: [list, watch, patch]
  {{- if or (not .Values.gatekeeper.clientCA) (and .Values.statusWebhook.enabled .Values.statusWebhook.injectCA) }}
  # Its caBundle is the CA of Gatekeeper's client certificate.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [{{ .Values.gatekeeper.webhookConfiguration | quote }}]
    verbs: [list, watch]
  {{- end }}
  {{- if include "fieldgate.followsCRDs" . }}
  - apiGroups: [constraints.gatekeeper.sh]
    resources: [fieldgatecustomresource]
    resourceNames: [fieldgate-customresource-audit]
    verbs: [list, watch, patch]
  {{- end }}
  {{- if and .Values.statusWebhook.enabled .Values.statusWebhook.injectCA }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [fieldgate-status]
    verbs: [list, watch, patch]
  {{- end }}
  {{- if .Values.validators.customresource.enabled }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  {{- end }}
  {{- if and .Values.validators.shoot.enabled .Values.validators.shoot.watchLandscape }}
  - apiGroups: [core.gardener.cloud]
    resources: [cloudprofiles, namespacedcloudprofiles, seeds, projects]
    verbs: [get, list, watch]
  {{- end }}
  {{- if .Values.validators.knative.enabled }}
  # Not a Role, because Knative's namespace may not exist.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [config-autoscaler, config-defaults, config-features]
    verbs: [list, watch]
  {{- end }}
---
{{ include "fieldgate.binding" (list $ "ClusterRole" "fieldgate") }}
{{- if .Values.validators.customresource.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "fieldgate.metadata" (list $ "fieldgate-candidates") }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [fieldgate-candidates]
    verbs: [list, watch]
  # The ConfigMaps that it leads to are named by their content.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "fieldgate.metadata" (list $ "fieldgate-candidates") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fieldgate-candidates}
subjects:
  - {kind: ServiceAccount, name: fieldgate, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
{{- end }}
