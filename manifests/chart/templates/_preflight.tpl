{{/* Refuses a first install that cannot work. helm template sees no cluster, and passes. */}}
{{- define "fieldgate.preflight" -}}
{{- if and .Release.IsInstall (ne (toString .Values.gatekeeper.preflight) "false") }}
  {{- if include "fieldgate.hasWorkloads" . }}{{ include "fieldgate.checkGatekeeperPods" . }}{{ end }}
  {{- if and (include "fieldgate.hasPolicies" .) (lookup "v1" "Namespace" "" "default") }}
    {{- include "fieldgate.checkGatekeeperCRDs" . }}
    {{- if not .Values.gatekeeper.clientCA }}{{ include "fieldgate.checkGatekeeperWebhook" . }}{{ end }}
    {{- if and (include "fieldgate.hasWorkloads" .) (not (.Capabilities.APIVersions.Has "apps/v1")) }}
      {{- fail "This cluster serves no Deployments, so fieldgate must run in another: see remote.part in the values, and docs/garden.md" }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "fieldgate.checkGatekeeperCRDs" -}}
{{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "providers.externaldata.gatekeeper.sh" }}
{{- if not $crd }}
  {{- fail "Gatekeeper is not installed: the cluster lacks its CRD providers.externaldata.gatekeeper.sh" }}
{{- end }}
{{- range $crd.spec.versions }}
  {{- if and .storage (not (dig "schema" "openAPIV3Schema" "properties" "status" "" .)) }}
    {{- fail "fieldgate needs Gatekeeper 3.22 or later, and this cluster's CRDs are those of 3.20 or earlier: upgrade Gatekeeper and its CRDs" }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "fieldgate.checkGatekeeperPods" -}}
{{- if .Capabilities.APIVersions.Has "apps/v1" }}
{{- range (lookup "apps/v1" "Deployment" .Values.gatekeeper.namespace "").items }}
{{- if dig "metadata" "labels" "gatekeeper.sh/system" "" . }}
  {{- $container := first .spec.template.spec.containers }}
  {{- $version := regexFind ":v?3\\.[0-9]+\\.[0-9]+" $container.image | trimPrefix ":" }}
  {{- if and $version (semverCompare "<3.22.0" $version) }}
    {{- fail (printf "fieldgate needs Gatekeeper 3.22 or later, and %s runs %s, which leaks a connection for each call" .metadata.name $version) }}
  {{- end }}
  {{- if has "--enable-external-data=false" ($container.args | default list) }}
    {{- fail (printf "%s has external data turned off. Set enableExternalData=true in Gatekeeper's chart, and then remove tls.crt from its Secret gatekeeper-webhook-server-cert, so that it makes a certificate that is good for clients" .metadata.name) }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "fieldgate.checkGatekeeperWebhook" -}}
{{- $gatekeeper := .Values.gatekeeper }}
{{- $configuration := lookup "admissionregistration.k8s.io/v1" "ValidatingWebhookConfiguration" "" $gatekeeper.webhookConfiguration }}
{{- if not $configuration }}
  {{- fail (printf "There is no ValidatingWebhookConfiguration %s to take Gatekeeper's CA from. Give its name as gatekeeper.webhookConfiguration or, for a Gatekeeper that only audits, the CA as gatekeeper.clientCA" $gatekeeper.webhookConfiguration) }}
{{- end }}
{{- range $configuration.webhooks }}
  {{- $service := .clientConfig.service | default dict }}
  {{- if and (eq (toString $service.path) "/v1/admit") (ne $service.namespace $gatekeeper.namespace) (not $gatekeeper.clientName) }}
    {{- fail (printf "Gatekeeper runs in the namespace %s, not %s: set gatekeeper.namespace" $service.namespace $gatekeeper.namespace) }}
  {{- end }}
{{- end }}
{{- end }}
