# Breaks the schema, and names one consumer group twice.
apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: payments
  namespace: shop
spec:
  storage: Disk
  retentionHours: 8760
  consumers:
    - group: billing
    - group: billing
---
# Breaks a CEL rule.
apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: clicks
  namespace: analytics
spec:
  storage: Memory
  retentionHours: 24
---
# Misspells a field, which the API server would drop.
apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: mail
  namespace: analytics
spec:
  storage: Disk
  retentionHour: 48
