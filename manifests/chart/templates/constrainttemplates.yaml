{{- if include "fieldgate.hasPolicies" . }}
{{- range $name, $validator := .Values.validators }}
{{- if $validator.enabled }}
---
{{ $.Files.Get (printf "files/templates/%s.yaml" $name) }}
{{- end }}
{{- end }}
{{- end }}
