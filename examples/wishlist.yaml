# A Knative Service with one fault. It is denied, as the namespace shop has opted in to deny.
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: wishlist, namespace: shop}
spec:
  template:
    spec:
      timeoutSeconds: 900
      containers:
        - image: registry.example.com/shop/wishlist:1.0
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
