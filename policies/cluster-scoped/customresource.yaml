# Generated from templates/src/customresource by make generate. DO NOT EDIT.
# A cluster-scoped object opts in by carrying the label itself.
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateCustomResource
metadata:
  name: fieldgate-customresource-warn-cluster
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: warn
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    scope: Cluster
    labelSelector:
      matchLabels:
        fieldgate.dev/enforce: warn
    kinds:
      - apiGroups: ["gateway.networking.k8s.io"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateCustomResource
metadata:
  name: fieldgate-customresource-deny-cluster
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: deny
      enforcementPoints:
        - name: validation.gatekeeper.sh
  parameters:
    reportWarnings: false
  match:
    scope: Cluster
    labelSelector:
      matchLabels:
        fieldgate.dev/enforce: deny
    kinds:
      - apiGroups: ["gateway.networking.k8s.io"]
