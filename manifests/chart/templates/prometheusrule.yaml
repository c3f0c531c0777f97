{{- if include "fieldgate.hasWorkloads" . }}
{{- if (.Values.prometheusRule).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: fieldgate
      rules:
        - alert: FieldgateRefusesRequests
          expr: sum(rate(fieldgate_refused_requests_total[5m])) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: fieldgate answers requests without a verdict, which denies writes where it is enforced.
        - alert: FieldgateLeavesObjectsUnchecked
          expr: sum(rate(fieldgate_reviews_total{result="unchecked"}[5m])) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: fieldgate cannot judge some objects. fieldgate report names them, and the cause.
        - alert: FieldgateCertificateExpires
          expr: min(fieldgate_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: fieldgate's certificate expires within a week.
        - alert: FieldgateJudgesByStaleObjects
          expr: max(fieldgate_related_objects_age_seconds) > 60
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: fieldgate cannot follow the API server, and judges by the CRDs and settings that it last read.
{{- end }}
{{- end }}
