kind: FieldgateKnative
title: Knative workloads
description: Judges Knative Serving objects, or any workload as a candidate for Knative.
parameters:
  features:
    type: object
    additionalProperties: {type: string}
    description: Keys of Knative's config-features ConfigMap, which override the cluster's.
  defaults:
    type: object
    additionalProperties: {type: string}
    description: Keys of Knative's config-defaults ConfigMap, which override the cluster's.
  autoscaler:
    type: object
    additionalProperties: {type: string}
    description: Keys of Knative's config-autoscaler ConfigMap, which override the cluster's.
namespaced:
  - {apiGroups: [serving.knative.dev], kinds: [Service, Configuration, Revision, Route]}
  - {apiGroups: [autoscaling.internal.knative.dev], kinds: [PodAutoscaler]}
