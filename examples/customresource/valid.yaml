apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: orders
  namespace: shop
spec:
  storage: Disk
  replicas: 3
  retentionHours: 72
  consumers:
    - group: billing
    - group: shipping
      prefetch: 50
