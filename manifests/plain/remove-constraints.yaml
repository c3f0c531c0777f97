# Generated from manifests/chart by make generate. DO NOT EDIT.
---
apiVersion: batch/v1
kind: Job
metadata:
  name: fieldgate-remove-constraints
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: v0.2.0
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels:
        app.kubernetes.io/component: constraints
        app.kubernetes.io/name: fieldgate
        app.kubernetes.io/version: v0.2.0
        sidecar.istio.io/inject: "false"
    spec:
      serviceAccountName: fieldgate-constraints
      restartPolicy: Never
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      enableServiceLinks: false
      containers:
        - name: remove
          image: ghcr.io/fieldgate/fieldgate:v0.2.0
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          args:
            - constraints
            - remove
            - --timeout=4m
          resources:
            limits:
              memory: 128Mi
            requests:
              cpu: 50m
              memory: 64Mi


