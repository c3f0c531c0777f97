{{- if include "fieldgate.hasWorkloads" . }}
{{ include "fieldgate.job" (list $ "apply" "post-install,post-upgrade,post-rollback") }}
{{- end }}
