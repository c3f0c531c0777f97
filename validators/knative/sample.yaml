apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: basket
  namespace: shop
spec:
  template:
    spec:
      containers:
        - name: app
          image: registry.example.com/shop/basket:2.4
