# Judged only on request: fieldgate check --validator knative.
# To run on Knative, it would have to give up its second port and its preStop hook.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalogue
  namespace: shop
spec:
  selector:
    matchLabels:
      app: catalogue
  template:
    metadata:
      labels:
        app: catalogue
    spec:
      containers:
        - name: app
          image: registry.example.com/shop/catalogue:3.0
          ports:
            - containerPort: 8080
            - containerPort: 9100
          lifecycle:
            preStop:
              sleep:
                seconds: 5
