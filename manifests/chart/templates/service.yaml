{{- if include "fieldgate.hasWorkloads" . }}
apiVersion: v1
kind: Service
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
spec:
  selector: {{- include "fieldgate.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
  endpoints:
    - {port: metrics, path: /metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- end }}
