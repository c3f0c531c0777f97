{{- if include "fieldgate.hasPolicies" . }}
{{- with .Values.statusWebhook }}
{{- if .enabled }}
{{- if not .resources }}
{{- fail "statusWebhook.enabled needs statusWebhook.resources, such as {group: core.gardener.cloud, resource: shoots}" }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "fieldgate.clusterMetadata" (list $ "fieldgate-status") }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  - name: status.fieldgate.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Exact
    failurePolicy: {{ .failurePolicy }}
    timeoutSeconds: {{ .timeoutSeconds }}
    clientConfig:
      {{- if $.Values.gatekeeper.url }}
      url: {{ $.Values.gatekeeper.url | quote }}
      {{- else if include "fieldgate.isRemote" $ }}
      {{- fail "with remote.part, statusWebhook needs gatekeeper.url" }}
      {{- else }}
      service:
        namespace: {{ $.Values.gatekeeper.namespace | quote }}
        name: {{ $.Values.gatekeeper.service.name | quote }}
        port: {{ $.Values.gatekeeper.service.port }}
        path: /v1/admit
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - {key: fieldgate.dev/enforce, operator: In, values: [warn, deny]}
        - {key: admission.gatekeeper.sh/ignore, operator: DoesNotExist}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: {{ include "fieldgate.excludedNamespaces" $ }}}
    rules:
      {{- range .resources }}
      - apiGroups: [{{ quote .group }}]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [{{ .resource }}/status]
        # A namespace selector lets every cluster-scoped object through.
        scope: Namespaced
      {{- end }}
{{- end }}
{{- end }}
{{- end }}
