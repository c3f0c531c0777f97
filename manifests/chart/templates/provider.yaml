{{- include "fieldgate.preflight" . }}
{{- if include "fieldgate.hasPolicies" . }}
{{- /* An upgrade keeps the caBundle that the pods have written. */}}
{{- $live := lookup "externaldata.gatekeeper.sh/v1beta1" "Provider" "" "fieldgate" }}
apiVersion: externaldata.gatekeeper.sh/v1beta1
kind: Provider
{{ include "fieldgate.clusterMetadata" (list $ "fieldgate") }}
spec:
  url: {{ include "fieldgate.url" . }}
  timeout: 1
  # Gatekeeper refuses a Provider without a caBundle. The first one is an expired
  # certificate that nobody has the key to; fieldgate replaces it.
  caBundle: {{ dig "spec" "caBundle" (.Files.Get "files/placeholder.crt" | b64enc) $live }}
{{- end }}
