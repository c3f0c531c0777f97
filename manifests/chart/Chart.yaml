apiVersion: v2
name: fieldgate
description: A Gatekeeper external data provider that validates custom resources, Evictions, Shoots, gardenlet configuration, Knative workloads and built-in kinds
type: application
version: 0.2.0
appVersion: v0.2.0
home: https://github.com/fieldgate/fieldgate
keywords: [gatekeeper, policy, validation]
annotations:
  artifacthub.io/license: Apache-2.0
