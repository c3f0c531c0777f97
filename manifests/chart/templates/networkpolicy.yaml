{{- if include "fieldgate.hasWorkloads" . }}
{{- if .Values.networkPolicy.enabled }}
# Egress is left open: the API server, the only destination, has no portable address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
spec:
  podSelector:
    matchLabels: {{- include "fieldgate.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8443, protocol: TCP}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ .Values.gatekeeper.namespace | quote }}}
          podSelector:
            matchLabels: {gatekeeper.sh/system: "yes"}
        {{- with .Values.networkPolicy.extraClients }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    {{- with .Values.networkPolicy.metricsClients }}
    - ports: [{port: 8080, protocol: TCP}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
{{- end }}
{{- end }}
