# Generated from templates/src/eviction by make generate. DO NOT EDIT.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateEviction
metadata:
  name: fieldgate-eviction-audit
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
      - apiGroups: ["lifecycle.k8s.io"]
        kinds: ["Eviction", "EvictionRequest"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateEviction
metadata:
  name: fieldgate-eviction-warn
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
      - apiGroups: ["lifecycle.k8s.io"]
        kinds: ["Eviction", "EvictionRequest"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateEviction
metadata:
  name: fieldgate-eviction-deny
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
      - apiGroups: ["lifecycle.k8s.io"]
        kinds: ["Eviction", "EvictionRequest"]
