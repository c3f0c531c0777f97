# Generated from templates/src/gardenlet by make generate. DO NOT EDIT.
# A cluster-scoped object opts in by carrying the label itself.
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateGardenlet
metadata:
  name: fieldgate-gardenlet-warn-cluster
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
      - apiGroups: ["gardenlet.config.gardener.cloud"]
        kinds: ["GardenletConfiguration"]
      - apiGroups: ["core.gardener.cloud"]
        kinds: ["Seed"]
---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateGardenlet
metadata:
  name: fieldgate-gardenlet-deny-cluster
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
      - apiGroups: ["gardenlet.config.gardener.cloud"]
        kinds: ["GardenletConfiguration"]
      - apiGroups: ["core.gardener.cloud"]
        kinds: ["Seed"]
