apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: shop}
spec:
  replicas: 2
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders, tier: web}
    spec:
      containers:
      - name: orders
        image: registry.example.com/orders:1.4
        resources:
          requests: {memory: 128Mi}
          limits: {memory: 512Mi}
