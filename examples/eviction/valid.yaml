apiVersion: lifecycle.k8s.io/v1alpha1
kind: EvictionRequest
metadata:
  name: move-basket
  namespace: shop
spec:
  target:
    pod:
      name: basket-0
      uid: 3f6b2d10-8c44-4e7a-9b55-0a1d2c3e4f60
  requester: ops.example.com/drain
  intent: Eviction
---
# A stored Eviction that has ended. The first responder removed the pod, so the
# evictor never had a turn.
apiVersion: lifecycle.k8s.io/v1alpha1
kind: Eviction
metadata:
  name: basket-0
  namespace: shop
  uid: 0b9f6c1e-52a7-4d0e-8f33-7c5d1e2a9b44
spec:
  target:
    pod:
      name: basket-0
      uid: 3f6b2d10-8c44-4e7a-9b55-0a1d2c3e4f60
status:
  observedGeneration: 1
  conditions:
    - type: TargetEvicted
      status: "True"
      reason: PodDeleted
      message: The pod is gone.
      lastTransitionTime: "2026-06-01T12:06:10Z"
  requesters:
    - {name: ops.example.com/drain, intent: Eviction}
  targetResponders:
    - {name: db.example.com/failover, priority: 10000, state: Completed}
    - {name: imperative-eviction.k8s.io/evictor, priority: 100, state: Inactive}
  responders:
    - name: db.example.com/failover
      startTime: "2026-06-01T12:00:00Z"
      completionTime: "2026-06-01T12:06:00Z"
    - name: imperative-eviction.k8s.io/evictor
