kind: FieldgateShoot
title: Gardener Shoots
description: Judges Gardener Shoots and the Shoot templates of ManagedSeedSets.
parameters:
  kubernetesVersion:
    type: string
    description: Judge each Shoot as if it were on this Kubernetes version, such as "1.36".
  featureGates:
    type: object
    additionalProperties: {type: boolean}
    description: The feature gates of Gardener's API server that differ from their defaults.
namespaced:
  - {apiGroups: [core.gardener.cloud], kinds: [Shoot]}
  - {apiGroups: [seedmanagement.gardener.cloud], kinds: [ManagedSeedSet]}
