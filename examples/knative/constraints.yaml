# Which workloads could not move to Knative? Audit only, so it denies nothing.
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKnative
metadata:
  name: knative-candidates
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
  match:
    excludedNamespaces: [kube-*, knative-*, gatekeeper-system, fieldgate-system]
    kinds:
      - apiGroups: [apps]
        kinds: [Deployment, StatefulSet]
---
# Which Services break if this flag is turned off?
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKnative
metadata:
  name: knative-without-node-selectors
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
  parameters:
    features:
      kubernetes.podspec-nodeselector: disabled
  match:
    kinds:
      - apiGroups: [serving.knative.dev]
        kinds: [Service]
---
# Does Knative ignore an entry of its own ConfigMaps, such as a misspelt flag?
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateKnative
metadata:
  name: knative-settings
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: dryrun
      enforcementPoints:
        - name: audit.gatekeeper.sh
  parameters:
    reportWarnings: true
  match:
    namespaces: [knative-serving]
    kinds:
      - apiGroups: [""]
        kinds: [ConfigMap]
