# Every later release must read this file as it is. Do not edit it.
version: 1
profile: strict
now: 2027-01-10T00:00:00Z
crds: crds/
failOn: [invalid, warning]
skipKind:
  - Churn
  - Service.
exclude: ["**/editor/**"]
deferVars: true
set:
  unknownFields: warn
  exempt: [knative/reserved-*, shoot/region]
  shoot:
    kubernetesVersion: 1.30
chunkSize: 100
waivers:
  - waivers.yaml
  - rule: customresource/schema
    reason: moves to a rack in March
    kind: Tray
    namespace: team-*
    name: broken-today
    field: spec.rows
    until: 2027-03-31
