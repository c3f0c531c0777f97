# Generated from templates/src/knative by make generate. DO NOT EDIT.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKnative
metadata:
  name: fieldgate-knative-audit
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
  parameters:
    reportWarnings: true
    exempt: ["knative/insecure-default"]
  match:
    kinds:
      - apiGroups: ["serving.knative.dev"]
        kinds: ["Service", "Configuration", "Revision", "Route"]
      - apiGroups: ["autoscaling.internal.knative.dev"]
        kinds: ["PodAutoscaler"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKnative
metadata:
  name: fieldgate-knative-warn
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: warn
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: true
    exempt: ["knative/insecure-default"]
  match:
    scope: Namespaced
    namespaceSelector:
      matchLabels:
        fieldgate.dev/enforce: warn
    kinds:
      - apiGroups: ["serving.knative.dev"]
        kinds: ["Service", "Configuration", "Revision", "Route"]
      - apiGroups: ["autoscaling.internal.knative.dev"]
        kinds: ["PodAutoscaler"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKnative
metadata:
  name: fieldgate-knative-deny
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: deny
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: false
  match:
    scope: Namespaced
    namespaceSelector:
      matchLabels:
        fieldgate.dev/enforce: deny
    kinds:
      - apiGroups: ["serving.knative.dev"]
        kinds: ["Service", "Configuration", "Revision", "Route"]
      - apiGroups: ["autoscaling.internal.knative.dev"]
        kinds: ["PodAutoscaler"]
