apiVersion: lifecycle.k8s.io/v1alpha1
kind: Eviction
metadata:
  name: basket-0
  namespace: shop
spec:
  target:
    pod:
      name: basket-0
      uid: 3f6b2d10-8c44-4e7a-9b55-0a1d2c3e4f60
status:
  observedGeneration: 1
  requesters:
    - {name: ops.example.com/drain, intent: Eviction}
  targetResponders:
    - {name: db.example.com/failover, priority: 10000, state: Active}
    - {name: imperative-eviction.k8s.io/evictor, priority: 100, state: Inactive}
  responders:
    - name: db.example.com/failover
      startTime: "2026-06-01T12:00:00Z"
      heartbeatTime: "2026-06-01T12:05:00Z"
    - name: imperative-eviction.k8s.io/evictor
