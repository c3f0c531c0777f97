{{- if include "fieldgate.hasWorkloads" . }}
{{ include "fieldgate.job" (list $ "remove" "pre-delete") }}
{{- end }}
