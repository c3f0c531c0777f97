kind: FieldgateEviction
title: Evictions
description: Judges Evictions and EvictionRequests of lifecycle.k8s.io, and finds hand-overs that are stuck.
namespaced:
  - {apiGroups: [lifecycle.k8s.io], kinds: [Eviction, EvictionRequest]}
