# Valid when every flag is enabled.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: basket
  namespace: shop
  annotations: {serving.knative.dev/creator: ci, serving.knative.dev/lastModifier: ci}
spec:
  template:
    spec:
      enableServiceLinks: false
      securityContext: {runAsUser: 1000, supplementalGroups: [5], seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - image: warm
          ports: [{containerPort: 53, protocol: UDP}]
          env: [{name: PORT, value: "53"}]
          volumeMounts: [{name: secret, mountPath: /secret, readOnly: true}, {name: claim, mountPath: /claim}]
      containers:
        - image: shipper
          livenessProbe: {httpGet: {port: 9000}}
          readinessProbe: {tcpSocket: {port: 9000}, periodSeconds: 5}
          startupProbe: {grpc: {port: 9000}}
          envFrom: [{secretRef: {name: db}}, {configMapRef: {name: basket}}]
        - image: basket
          ports: [{name: h2c, containerPort: 80}]
          env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
          securityContext: {capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}, runAsGroup: 5}
          livenessProbe: {grpc: {port: 80}}
          readinessProbe: {grpc: {port: 80}}
          startupProbe: {tcpSocket: {port: h2c}}
          volumeMounts:
            - {name: settings, mountPath: /settings}
            - {name: projected, mountPath: /projected}
            - {name: host, mountPath: /host, mountPropagation: None}
            - {name: driver, mountPath: /driver}
            - {name: scratch, mountPath: /scratch}
            - {name: models, mountPath: /models}
      volumes:
        - {name: secret, secret: {secretName: db, items: [{key: key, path: key}]}}
        - {name: settings, configMap: {name: basket, items: [{key: key, path: key}]}}
        - {name: claim, persistentVolumeClaim: {claimName: data}}
        - {name: host, hostPath: {path: /srv}}
        - {name: driver, csi: {driver: csi.example.com}}
        - {name: scratch, ephemeral: {}}
        - {name: models, image: {reference: models}}
        - name: projected
          projected:
            sources:
              - secret: {name: db, items: [{key: key, path: key}]}
              - serviceAccountToken: {path: token}
              - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
