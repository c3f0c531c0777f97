{{- if and (eq .Values.tls.mode "builtin") (include "fieldgate.hasPolicies" .) }}
# fieldgate fills it in.
apiVersion: v1
kind: Secret
{{ include "fieldgate.metadata" (list $ .Values.tls.secretName) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ .Values.tls.secretName | quote }}]
    verbs: [list, watch, patch]
---
{{ include "fieldgate.binding" (list $ "Role" "fieldgate") }}
{{- else if and (eq .Values.tls.mode "certManager") (include "fieldgate.hasWorkloads" .) }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
spec:
  secretName: {{ .Values.tls.secretName | quote }}
  commonName: fieldgate
  dnsNames: [{{ include "fieldgate.host" . | quote }}]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  issuerRef: {{- .Values.tls.certManager.issuerRef | default (dict "name" "fieldgate") | toYaml | nindent 4 }}
{{- if not .Values.tls.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "fieldgate.metadata" (list $ "fieldgate") }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
