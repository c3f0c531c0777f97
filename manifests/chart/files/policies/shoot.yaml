# Generated from templates/src/shoot by make generate. DO NOT EDIT.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateShoot
metadata:
  name: fieldgate-shoot-audit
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
      - apiGroups: ["core.gardener.cloud"]
        kinds: ["Shoot"]
      - apiGroups: ["seedmanagement.gardener.cloud"]
        kinds: ["ManagedSeedSet"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateShoot
metadata:
  name: fieldgate-shoot-warn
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
      - apiGroups: ["core.gardener.cloud"]
        kinds: ["Shoot"]
      - apiGroups: ["seedmanagement.gardener.cloud"]
        kinds: ["ManagedSeedSet"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateShoot
metadata:
  name: fieldgate-shoot-deny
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
      - apiGroups: ["core.gardener.cloud"]
        kinds: ["Shoot"]
      - apiGroups: ["seedmanagement.gardener.cloud"]
        kinds: ["ManagedSeedSet"]
