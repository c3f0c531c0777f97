# Pasted from a Deployment. Knative refuses it.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: basket
  namespace: shop
  annotations:
    autoscaling.knative.dev/min-scale: "2"
spec:
  template:
    spec:
      nodeSelector:
        tier: fast
      containers:
        - image: registry.example.com/shop/basket:2.4
          ports:
            - containerPort: 9090
---
# Knative accepts it, and it never gets a Pod.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: pricing
  namespace: shop
spec:
  template:
    spec:
      containers:
        - image: registry.example.com/shop/pricing:1.1
          resources:
            requests:
              memory: 1Gi
            limits:
              memory: 256Mi
