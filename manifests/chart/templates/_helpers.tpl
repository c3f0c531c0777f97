{{/* Names are fixed: the templates call the Provider "fieldgate", so a cluster has one release. */}}

{{- define "fieldgate.labels" -}}
app.kubernetes.io/name: fieldgate
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "fieldgate.selector" -}}
app.kubernetes.io/name: fieldgate
app.kubernetes.io/component: provider
{{- end }}

{{/* The metadata of a namespaced object. Takes (list $ NAME). */}}
{{- define "fieldgate.metadata" -}}
{{- $ := first . -}}
metadata:
  name: {{ last . }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "fieldgate.labels" $ | nindent 4 }}
{{- end }}

{{/* The metadata of a cluster-scoped object. Takes (list $ NAME). */}}
{{- define "fieldgate.clusterMetadata" -}}
metadata:
  name: {{ last . }}
  labels: {{- include "fieldgate.labels" (first .) | nindent 4 }}
{{- end }}

{{/* Binds a role to the ServiceAccount of the same name. Takes (list $ KIND NAME). */}}
{{- define "fieldgate.binding" -}}
{{- $ := first . }}{{ $kind := index . 1 }}{{ $name := last . -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ include (eq $kind "Role" | ternary "fieldgate.metadata" "fieldgate.clusterMetadata") (list $ $name) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}

{{- define "fieldgate.url" -}}
{{ .Values.provider.url | default (printf "https://fieldgate.%s.svc/validate" .Release.Namespace) }}
{{- end }}

{{- define "fieldgate.host" -}}
{{ (include "fieldgate.url" . | urlParse).hostname }}
{{- end }}

{{- define "fieldgate.excludedNamespaces" -}}
{{ concat (list .Release.Namespace .Values.gatekeeper.namespace) .Values.excludedNamespaces | uniq | toJson }}
{{- end }}

{{/* What the provider's pods and the Jobs' have in common. */}}
{{- define "fieldgate.pod" -}}
{{- range $field, $value := dict "securityContext" .Values.podSecurityContext | merge (pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName") }}
{{- if $value }}
{{- dict $field $value | toYaml }}
{{ end }}
{{- end -}}
enableServiceLinks: false
{{- end }}

{{- define "fieldgate.container" -}}
{{- with .Values.image -}}
image: {{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* Not empty if the release holds what Gatekeeper reads, and the rights. See remote.part. */}}
{{- define "fieldgate.hasPolicies" -}}
{{ if ne (toString (.Values.remote).part) "workloads" }}true{{ end }}
{{- end }}

{{/* Not empty if the release holds the pods. */}}
{{- define "fieldgate.hasWorkloads" -}}
{{ if ne (toString (.Values.remote).part) "policies" }}true{{ end }}
{{- end }}

{{/* Not empty if the pods run outside the cluster that they judge. */}}
{{- define "fieldgate.isRemote" -}}
{{ if (.Values.remote).part }}true{{ end }}
{{- end }}
