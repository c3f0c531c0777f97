# Generated from templates/src/gardenlet by make generate. DO NOT EDIT.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateGardenlet
metadata:
  name: fieldgate-gardenlet-audit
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
      - apiGroups: ["seedmanagement.gardener.cloud"]
        kinds: ["Gardenlet", "ManagedSeed", "ManagedSeedSet"]
      - apiGroups: [""]
        kinds: ["ConfigMap"]
      - apiGroups: ["gardenlet.config.gardener.cloud"]
        kinds: ["GardenletConfiguration"]
      - apiGroups: ["core.gardener.cloud"]
        kinds: ["Seed"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateGardenlet
metadata:
  name: fieldgate-gardenlet-warn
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
      - apiGroups: ["seedmanagement.gardener.cloud"]
        kinds: ["Gardenlet", "ManagedSeed", "ManagedSeedSet"]
      - apiGroups: [""]
        kinds: ["ConfigMap"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateGardenlet
metadata:
  name: fieldgate-gardenlet-deny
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
      - apiGroups: ["seedmanagement.gardener.cloud"]
        kinds: ["Gardenlet", "ManagedSeed", "ManagedSeedSet"]
      - apiGroups: [""]
        kinds: ["ConfigMap"]
