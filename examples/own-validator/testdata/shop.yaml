apiVersion: v1
kind: Namespace
metadata:
  name: capacity-demo
  labels: {fieldgate.dev/enforce: deny}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: capacity-demo}
spec:
  replicas: 50
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: registry.example.com/web:1}]
