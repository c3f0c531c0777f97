# Generated from templates/src/customresource by make generate. DO NOT EDIT.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateCustomResource
metadata:
  name: fieldgate-customresource-audit
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    kinds:
      - apiGroups: ["*"]
        kinds: ["*"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateCustomResource
metadata:
  name: fieldgate-customresource-warn
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: warn
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    scope: Namespaced
    namespaceSelector:
      matchLabels:
        fieldgate.dev/enforce: warn
    kinds:
      - apiGroups: ["gateway.networking.k8s.io"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateCustomResource
metadata:
  name: fieldgate-customresource-deny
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
      - apiGroups: ["gateway.networking.k8s.io"]
