{{- if include "fieldgate.hasWorkloads" . }}
# A Job applies these: their CRDs exist only once Gatekeeper has read the templates.
apiVersion: v1
kind: ConfigMap
{{ include "fieldgate.metadata" (list $ "fieldgate-constraints") }}
data:
  constraints.yaml: |
    {{- include "fieldgate.constraints" . | trim | nindent 4 }}
  probe.yaml: |
    {{- .Files.Get "files/probe.yaml" | trim | nindent 4 }}
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "fieldgate.metadata" (list $ "fieldgate-constraints") }}
{{- if include "fieldgate.hasPolicies" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "fieldgate.clusterMetadata" (list $ "fieldgate-constraints") }}
rules:
  - apiGroups: [constraints.gatekeeper.sh]
    # Also those of validators that are off, whose constraints must be pruned.
    resources:
      {{- range $path, $_ := .Files.Glob "files/templates/*.yaml" }}
      - fieldgate{{ base $path | trimSuffix ".yaml" }}
      {{- end }}
      - fieldgateprobe
    verbs: [get, list, create, patch, delete]
  - apiGroups: [externaldata.gatekeeper.sh]
    resources: [providers]
    resourceNames: [fieldgate]
    verbs: [get]
---
{{ include "fieldgate.binding" (list $ "ClusterRole" "fieldgate-constraints") }}
{{- end }}
