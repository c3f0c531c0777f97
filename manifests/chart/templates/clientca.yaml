{{- if include "fieldgate.hasWorkloads" . }}
{{- if .Values.gatekeeper.clientCA }}
apiVersion: v1
kind: ConfigMap
{{ include "fieldgate.metadata" (list $ "fieldgate-client-ca") }}
data:
  ca.crt: {{ .Values.gatekeeper.clientCA | quote }}
{{- end }}
{{- end }}
