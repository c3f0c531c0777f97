kind: FieldgateEviction
title: Evictions
description: Judges Evictions and EvictionRequests of lifecycle.k8s.io, and finds hand-overs that are stuck.
parameters:
  clockToleranceSeconds:
    type: integer
    minimum: 0
    maximum: 86400
    description: >-
      How far the provider's clock may be from the time at which the API server judged a write.
      The default is 60 at admission, and 0 for files.
namespaced:
  - {apiGroups: [lifecycle.k8s.io], kinds: [Eviction, EvictionRequest]}
