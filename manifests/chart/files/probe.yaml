apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateProbe
metadata:
  name: fieldgate-probe
spec:
  enforcementAction: scoped
  scopedEnforcementActions:
    - action: warn
      enforcementPoints: [{name: validation.gatekeeper.sh}]
    - action: dryrun
      enforcementPoints: [{name: audit.gatekeeper.sh}]
  match:
    scope: Cluster
    kinds: [{apiGroups: [constraints.gatekeeper.sh], kinds: [FieldgateProbe]}]
