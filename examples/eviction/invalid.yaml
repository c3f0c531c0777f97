# Uses a domain that belongs to Kubernetes, and leaves out the pod's UID.
apiVersion: lifecycle.k8s.io/v1alpha1
kind: EvictionRequest
metadata:
  name: move-search
  namespace: shop
spec:
  target:
    pod:
      name: search-2
  requester: drain.k8s.io/agent
  intent: Eviction
---
# A stored Eviction with two Active responders.
apiVersion: lifecycle.k8s.io/v1alpha1
kind: Eviction
metadata:
  name: search-1
  namespace: shop
  uid: 6d1a7e52-09c3-4b8f-a2d4-51e0f3c7b698
spec:
  target:
    pod:
      name: search-1
      uid: c27e90b4-3f15-4a6d-8e07-b94a2d6c1f53
status:
  targetResponders:
    - {name: search.example.com/rebalance, priority: 10000, state: Active}
    - {name: imperative-eviction.k8s.io/evictor, priority: 100, state: Active}
  responders:
    - {name: search.example.com/rebalance, startTime: "2026-06-01T12:00:00Z"}
    - {name: imperative-eviction.k8s.io/evictor, startTime: "2026-06-01T12:01:00Z"}
