{{- if include "fieldgate.hasPolicies" . }}
{{- $target := first (.Files.Get "files/templates/gardenlet.yaml" | fromYaml).spec.targets }}
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgateprobe
  annotations:
    metadata.gatekeeper.sh/title: Probe
    description: Shows whether Gatekeeper gets verdicts from fieldgate. It judges none of your objects.
spec:
  crd:
    spec:
      names:
        kind: FieldgateProbe
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              {{- .Files.Get "files/probe.rego" | replace "\t" "  " | trim | nindent 14 }}
            libs: {{- toYaml (first $target.code).source.libs | nindent 14 }}
{{- end }}
