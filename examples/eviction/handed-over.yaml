# The status write that passes on the turn in stuck.yaml, at 12:25.
apiVersion: lifecycle.k8s.io/v1alpha1
kind: Eviction
metadata:
  name: orders-0
  namespace: shop
  uid: 9e4b3a71-d6c8-4f20-b5a9-08c7e1d2f364
spec:
  target:
    pod:
      name: orders-0
      uid: 58a0c6f9-1b7d-4e32-9c84-e3f5a7b0d216
status:
  targetResponders:
    - {name: db.example.com/failover, priority: 10000, state: Interrupted}
    - {name: imperative-eviction.k8s.io/evictor, priority: 100, state: Active}
  responders:
    - {name: db.example.com/failover, startTime: "2026-06-01T12:00:00Z", heartbeatTime: "2026-06-01T12:05:00Z"}
    - {name: imperative-eviction.k8s.io/evictor, startTime: "2026-06-01T12:25:00Z"}
