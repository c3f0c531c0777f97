# Generated from manifests/chart by make generate. DO NOT EDIT.
apiVersion: v1
kind: Namespace
metadata:
  name: fieldgate-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Egress is left open: the API server, the only destination, has no portable address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
      app.kubernetes.io/component: provider
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8443, protocol: TCP}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: "gatekeeper-system"}
          podSelector:
            matchLabels: {gatekeeper.sh/system: "yes"}
    - ports: [{port: 8080, protocol: TCP}]
      from:
        - namespaceSelector: {}

---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
spec:
  maxUnavailable: 1
  # A provider that is broken must not block node drains.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
      app.kubernetes.io/component: provider

---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fieldgate-constraints
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"

---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"

---
# fieldgate fills it in.
apiVersion: v1
kind: Secret
metadata:
  name: fieldgate-tls
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"

---
# A Job applies these: their CRDs exist only once Gatekeeper has read the templates.
apiVersion: v1
kind: ConfigMap
metadata:
  name: fieldgate-constraints
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
data:
  constraints.yaml: |
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateCustomResource
    metadata:
      name: fieldgate-customresource-warn-cluster
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - gateway.networking.k8s.io
        labelSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Cluster
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateCustomResource
    metadata:
      name: fieldgate-customresource-deny-cluster
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - gateway.networking.k8s.io
        labelSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Cluster
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateCustomResource
    metadata:
      annotations:
        fieldgate.dev/follows-crds: "true"
      name: fieldgate-customresource-audit
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - '*'
          kinds:
          - '*'
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: dryrun
        enforcementPoints:
        - name: audit.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateCustomResource
    metadata:
      name: fieldgate-customresource-warn
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - gateway.networking.k8s.io
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Namespaced
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateCustomResource
    metadata:
      name: fieldgate-customresource-deny
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - gateway.networking.k8s.io
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Namespaced
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateEviction
    metadata:
      name: fieldgate-eviction-audit
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - lifecycle.k8s.io
          kinds:
          - Eviction
          - EvictionRequest
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: dryrun
        enforcementPoints:
        - name: audit.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateEviction
    metadata:
      name: fieldgate-eviction-warn
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - lifecycle.k8s.io
          kinds:
          - Eviction
          - EvictionRequest
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Namespaced
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateEviction
    metadata:
      name: fieldgate-eviction-deny
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - lifecycle.k8s.io
          kinds:
          - Eviction
          - EvictionRequest
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Namespaced
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateGardenlet
    metadata:
      name: fieldgate-gardenlet-warn-cluster
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - gardenlet.config.gardener.cloud
          kinds:
          - GardenletConfiguration
        - apiGroups:
          - core.gardener.cloud
          kinds:
          - Seed
        labelSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Cluster
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateGardenlet
    metadata:
      name: fieldgate-gardenlet-deny-cluster
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - gardenlet.config.gardener.cloud
          kinds:
          - GardenletConfiguration
        - apiGroups:
          - core.gardener.cloud
          kinds:
          - Seed
        labelSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Cluster
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateGardenlet
    metadata:
      name: fieldgate-gardenlet-audit
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - seedmanagement.gardener.cloud
          kinds:
          - Gardenlet
          - ManagedSeed
          - ManagedSeedSet
        - apiGroups:
          - ""
          kinds:
          - ConfigMap
        - apiGroups:
          - gardenlet.config.gardener.cloud
          kinds:
          - GardenletConfiguration
        - apiGroups:
          - core.gardener.cloud
          kinds:
          - Seed
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: dryrun
        enforcementPoints:
        - name: audit.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateGardenlet
    metadata:
      name: fieldgate-gardenlet-warn
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - seedmanagement.gardener.cloud
          kinds:
          - Gardenlet
          - ManagedSeed
          - ManagedSeedSet
        - apiGroups:
          - ""
          kinds:
          - ConfigMap
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Namespaced
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateGardenlet
    metadata:
      name: fieldgate-gardenlet-deny
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - seedmanagement.gardener.cloud
          kinds:
          - Gardenlet
          - ManagedSeed
          - ManagedSeedSet
        - apiGroups:
          - ""
          kinds:
          - ConfigMap
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Namespaced
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateKnative
    metadata:
      name: fieldgate-knative-audit
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - serving.knative.dev
          kinds:
          - Service
          - Configuration
          - Revision
          - Route
        - apiGroups:
          - autoscaling.internal.knative.dev
          kinds:
          - PodAutoscaler
      parameters:
        exempt:
        - knative/insecure-default
        reportWarnings: true
      scopedEnforcementActions:
      - action: dryrun
        enforcementPoints:
        - name: audit.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateKnative
    metadata:
      name: fieldgate-knative-warn
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - serving.knative.dev
          kinds:
          - Service
          - Configuration
          - Revision
          - Route
        - apiGroups:
          - autoscaling.internal.knative.dev
          kinds:
          - PodAutoscaler
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Namespaced
      parameters:
        exempt:
        - knative/insecure-default
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateKnative
    metadata:
      name: fieldgate-knative-deny
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - serving.knative.dev
          kinds:
          - Service
          - Configuration
          - Revision
          - Route
        - apiGroups:
          - autoscaling.internal.knative.dev
          kinds:
          - PodAutoscaler
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Namespaced
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateShoot
    metadata:
      name: fieldgate-shoot-audit
    spec:
      enforcementAction: scoped
      match:
        kinds:
        - apiGroups:
          - core.gardener.cloud
          kinds:
          - Shoot
        - apiGroups:
          - seedmanagement.gardener.cloud
          kinds:
          - ManagedSeedSet
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: dryrun
        enforcementPoints:
        - name: audit.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateShoot
    metadata:
      name: fieldgate-shoot-warn
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - core.gardener.cloud
          kinds:
          - Shoot
        - apiGroups:
          - seedmanagement.gardener.cloud
          kinds:
          - ManagedSeedSet
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: warn
        scope: Namespaced
      parameters:
        reportWarnings: true
      scopedEnforcementActions:
      - action: warn
        enforcementPoints:
        - name: validation.gatekeeper.sh
    ---
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateShoot
    metadata:
      name: fieldgate-shoot-deny
    spec:
      enforcementAction: scoped
      match:
        excludedNamespaces:
        - fieldgate-system
        - gatekeeper-system
        kinds:
        - apiGroups:
          - core.gardener.cloud
          kinds:
          - Shoot
        - apiGroups:
          - seedmanagement.gardener.cloud
          kinds:
          - ManagedSeedSet
        namespaceSelector:
          matchLabels:
            fieldgate.dev/enforce: deny
        scope: Namespaced
      parameters:
        reportWarnings: false
      scopedEnforcementActions:
      - action: deny
        enforcementPoints:
        - name: validation.gatekeeper.sh
  probe.yaml: |
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: FieldgateProbe
    metadata:
      name: fieldgate-probe
    spec:
      enforcementAction: scoped
      scopedEnforcementActions:
        - action: warn
          enforcementPoints: [{name: validation.gatekeeper.sh}]
        - action: dryrun
          enforcementPoints: [{name: audit.gatekeeper.sh}]
      match:
        scope: Cluster
        kinds: [{apiGroups: [constraints.gatekeeper.sh], kinds: [FieldgateProbe]}]

---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fieldgate-constraints
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
rules:
  - apiGroups: [constraints.gatekeeper.sh]
    # Also those of validators that are off, whose constraints must be pruned.
    resources:
      - fieldgatecustomresource
      - fieldgateeviction
      - fieldgategardenlet
      - fieldgateknative
      - fieldgatekubernetes
      - fieldgateshoot
      - fieldgateprobe
    verbs: [get, list, create, patch, delete]
  - apiGroups: [externaldata.gatekeeper.sh]
    resources: [providers]
    resourceNames: [fieldgate]
    verbs: [get]

---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
rules:
  - apiGroups: [externaldata.gatekeeper.sh]
    resources: [providers]
    resourceNames: [fieldgate]
    verbs: [list, watch, patch]
  # Its caBundle is the CA of Gatekeeper's client certificate.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: ["gatekeeper-validating-webhook-configuration"]
    verbs: [list, watch]
  - apiGroups: [constraints.gatekeeper.sh]
    resources: [fieldgatecustomresource]
    resourceNames: [fieldgate-customresource-audit]
    verbs: [list, watch, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  # Not a Role, because Knative's namespace may not exist.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [config-autoscaler, config-defaults, config-features]
    verbs: [list, watch]

---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fieldgate-constraints
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fieldgate-constraints}
subjects:
  - {kind: ServiceAccount, name: fieldgate-constraints, namespace: "fieldgate-system"}

---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fieldgate}
subjects:
  - {kind: ServiceAccount, name: fieldgate, namespace: "fieldgate-system"}

---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: ["fieldgate-tls"]
    verbs: [list, watch, patch]

---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fieldgate-candidates
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [fieldgate-candidates]
    verbs: [list, watch]
  # The ConfigMaps that it leads to are named by their content.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]

---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fieldgate}
subjects:
  - {kind: ServiceAccount, name: fieldgate, namespace: "fieldgate-system"}

---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: fieldgate-candidates
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fieldgate-candidates}
subjects:
  - {kind: ServiceAccount, name: fieldgate, namespace: "fieldgate-system"}

---
apiVersion: v1
kind: Service
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
spec:
  selector:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/component: provider
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}

---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fieldgate
  namespace: "fieldgate-system"
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: fieldgate
      app.kubernetes.io/component: provider
  template:
    metadata:
      labels:
        app.kubernetes.io/component: provider
        app.kubernetes.io/name: fieldgate
        app.kubernetes.io/version: v0.2.0
    spec:
      serviceAccountName: fieldgate
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      enableServiceLinks: false
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: fieldgate
              app.kubernetes.io/component: provider
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: fieldgate
              app.kubernetes.io/component: provider
      containers:
        - name: fieldgate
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
            - serve
            - --listen=:8443
            - --health-listen=:8080
            - --tls-secret=fieldgate-system/fieldgate-tls
            - --tls-name=fieldgate.fieldgate-system.svc
            - --provider=fieldgate
            - --ca-overlap=10m
            - --gatekeeper-webhook=gatekeeper-validating-webhook-configuration
            - --client-name=gatekeeper-webhook-service.gatekeeper-system.svc
            - --watch-crds=true
            - --audit-constraint=fieldgate-customresource-audit
            - --candidate-crds=/etc/fieldgate/candidate-crds
            - --candidates-namespace=fieldgate-system
            - --knative-namespace=knative-serving
            # Time for every node to take the pod out of the Service.
            - --drain-delay=10s
            - --log-level=info
          env:
            - name: GOMEMLIMIT
              valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 3
            failureThreshold: 6
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 200m
              memory: 128Mi
          volumeMounts:
            - {name: candidate-crds, mountPath: /etc/fieldgate/candidate-crds, readOnly: true}
      volumes:
        - name: candidate-crds
          projected:
            sources:
              - configMap: {name: "fieldgate-candidate-crds", optional: true}

---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgatecustomresource
  annotations:
    metadata.gatekeeper.sh/title: "Custom resources"
    description: "Judges custom resources by their CRDs, as kube-apiserver does, or by candidate CRDs that are not installed yet."
    fieldgate.dev/provider: "fieldgate"
spec:
  crd:
    spec:
      names:
        kind: FieldgateCustomResource
      validation:
        openAPIV3Schema:
          type: object
          description: "Judges custom resources by their CRDs, as kube-apiserver does, or by candidate CRDs that are not installed yet."
          properties:
            allowPreexisting:
              description: Whether an update that adds no new finding passes. The default is true.
              type: boolean
            crds:
              description: Which CRDs to judge by. The default is installed; candidate uses the
                provider's candidate CRDs where it has them.
              enum:
              - installed
              - candidate
              type: string
            exempt:
              description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
              items:
                type: string
              type: array
            onFailure:
              description: What happens when there is no verdict. With deny, the default, that
                is a violation, except for status writes and updates that change only metadata.
              enum:
              - deny
              - allow
              type: string
            podTemplates:
              description: More places that hold a Pod spec or template, by kind and path, or
                kinds whose Pods to leave alone. By default, Pods are found by the shape of the
                CRD's schema.
              items:
                properties:
                  kind:
                    description: KIND or KIND.GROUP, such as Workflow.example.com.
                    type: string
                  path:
                    description: Where the Pod is, such as spec.steps[*].template. A * is any
                      item or key.
                    type: string
                  skip:
                    description: 'In place of a path: judge none of the kind''s Pods.'
                    type: boolean
                required:
                - kind
                type: object
              type: array
            profile:
              description: Which rules apply. upstream refuses exactly what the owning project
                refuses; recommended, the default, also what it accepts and then cannot run; strict
                also rules that it has dropped.
              enum:
              - upstream
              - recommended
              - strict
              type: string
            reportWarnings:
              description: Whether warnings are violations too. The default is false.
              type: boolean
            unknownFields:
              description: What a field is that the schema does not have. The default is warn,
                and error in a manifest.
              enum:
              - error
              - warn
              - ignore
              type: string
            waivers:
              description: Findings to accept, each for a reason. A waiver covers the findings
                that match all that it names. A * stands for any text.
              items:
                properties:
                  field:
                    description: A field, and all under it.
                    type: string
                  fingerprint:
                    description: The fingerprint of one finding.
                    type: string
                  kind:
                    description: The object's KIND or KIND.GROUP.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  reason:
                    description: Why the findings are accepted.
                    type: string
                  rule:
                    description: A rule ID, as in exempt.
                    type: string
                  until:
                    description: The last day, in UTC, as YYYY-MM-DD.
                    type: string
                required:
                - rule
                - reason
                type: object
              type: array
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE, UPDATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgatecustomresource

              import data.lib.covered
              import data.lib.fieldgate

              violation contains found if {
                not is_left_alone(object.get(input.review, ["kind", "group"], ""))
                some found in fieldgate.violations("customresource")
              }

              is_left_alone(group) if group in built_in_groups

              is_left_alone(group) if group in covered.groups

              is_left_alone(group) if endswith(concat("", [".", group]), ".gatekeeper.sh")

              # A list, because CRDs such as Gateway API's also end in .k8s.io.
              built_in_groups := {
                "",
                "admission.k8s.io",
                "admissionregistration.k8s.io",
                "apidiscovery.k8s.io",
                "apiextensions.k8s.io",
                "apiregistration.k8s.io",
                "apps",
                "authentication.k8s.io",
                "authorization.k8s.io",
                "autoscaling",
                "batch",
                "certificates.k8s.io",
                "coordination.k8s.io",
                "discovery.k8s.io",
                "events.k8s.io",
                "extensions",
                "flowcontrol.apiserver.k8s.io",
                "imagepolicy.k8s.io",
                "internal.apiserver.k8s.io",
                "lifecycle.k8s.io",
                "metrics.k8s.io",
                "networking.k8s.io",
                "node.k8s.io",
                "policy",
                "rbac.authorization.k8s.io",
                "resource.k8s.io",
                "scheduling.k8s.io",
                "storage.k8s.io",
                "storagemigration.k8s.io",
              }
            libs:
              - |
                # Generated from the validators' kinds by make generate. DO NOT EDIT.
                package lib.covered

                # The API groups that other templates judge.
                groups := {
                  "",
                  "admissionregistration.k8s.io",
                  "apiextensions.k8s.io",
                  "apiregistration.k8s.io",
                  "apps",
                  "autoscaling",
                  "autoscaling.internal.knative.dev",
                  "batch",
                  "certificates.k8s.io",
                  "core.gardener.cloud",
                  "discovery.k8s.io",
                  "flowcontrol.apiserver.k8s.io",
                  "gardenlet.config.gardener.cloud",
                  "lifecycle.k8s.io",
                  "networking.k8s.io",
                  "node.k8s.io",
                  "policy",
                  "rbac.authorization.k8s.io",
                  "resource.k8s.io",
                  "scheduling.k8s.io",
                  "seedmanagement.gardener.cloud",
                  "serving.knative.dev",
                  "storage.k8s.io",
                  "storagemigration.k8s.io",
                }
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate

                violations(validator) := violations_of(validator, input.review.object, old_object)

                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}

                operation := object.get(input.review, "operation", "")

                sub_resource := object.get(input.review, "subResource", "")

                old_object := object.get(input.review, "oldObject", null)

                parameters := input.parameters if is_object(input.parameters)

                else := {}

                is_never_judged if operation == "DELETE"

                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]

                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }

                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }

                passes_without_verdict if parameters.onFailure == "allow"

                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"

                passes_without_verdict if changes_only_metadata

                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})

                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))

                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all

                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }

                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value

                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }

                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }

                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }

                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }

                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]

                is_reported(_) if parameters.reportWarnings == true

                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }

                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }

                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])

                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }

                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")


---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgateeviction
  annotations:
    metadata.gatekeeper.sh/title: "Evictions"
    description: "Judges Evictions and EvictionRequests of lifecycle.k8s.io, and finds hand-overs that are stuck."
    fieldgate.dev/provider: "fieldgate"
spec:
  crd:
    spec:
      names:
        kind: FieldgateEviction
      validation:
        openAPIV3Schema:
          type: object
          description: "Judges Evictions and EvictionRequests of lifecycle.k8s.io, and finds hand-overs that are stuck."
          properties:
            allowPreexisting:
              description: Whether an update that adds no new finding passes. The default is true.
              type: boolean
            clockToleranceSeconds:
              description: How far the provider's clock may be from the time at which the API
                server judged a write. The default is 60 at admission, and 0 for files.
              maximum: 86400
              minimum: 0
              type: integer
            exempt:
              description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
              items:
                type: string
              type: array
            onFailure:
              description: What happens when there is no verdict. With deny, the default, that
                is a violation, except for status writes and updates that change only metadata.
              enum:
              - deny
              - allow
              type: string
            profile:
              description: Which rules apply. upstream refuses exactly what the owning project
                refuses; recommended, the default, also what it accepts and then cannot run; strict
                also rules that it has dropped.
              enum:
              - upstream
              - recommended
              - strict
              type: string
            reportWarnings:
              description: Whether warnings are violations too. The default is false.
              type: boolean
            unknownFields:
              description: What a field is that the schema does not have. The default is warn,
                and error in a manifest.
              enum:
              - error
              - warn
              - ignore
              type: string
            waivers:
              description: Findings to accept, each for a reason. A waiver covers the findings
                that match all that it names. A * stands for any text.
              items:
                properties:
                  field:
                    description: A field, and all under it.
                    type: string
                  fingerprint:
                    description: The fingerprint of one finding.
                    type: string
                  kind:
                    description: The object's KIND or KIND.GROUP.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  reason:
                    description: Why the findings are accepted.
                    type: string
                  rule:
                    description: A rule ID, as in exempt.
                    type: string
                  until:
                    description: The last day, in UTC, as YYYY-MM-DD.
                    type: string
                required:
                - rule
                - reason
                type: object
              type: array
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE, UPDATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgateeviction

              import data.lib.fieldgate

              violation contains found if {
                some found in fieldgate.violations("eviction") with input.parameters as parameters
              }

              # Only a request from the API server has a user. The server has judged its times
              # already, a moment ago and by another clock, and that must not turn into a denial.
              parameters := object.union({"clockToleranceSeconds": 60}, fieldgate.parameters) if {
                is_string(input.review.userInfo.username)
              } else := fieldgate.parameters
            libs:
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate

                violations(validator) := violations_of(validator, input.review.object, old_object)

                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}

                operation := object.get(input.review, "operation", "")

                sub_resource := object.get(input.review, "subResource", "")

                old_object := object.get(input.review, "oldObject", null)

                parameters := input.parameters if is_object(input.parameters)

                else := {}

                is_never_judged if operation == "DELETE"

                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]

                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }

                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }

                passes_without_verdict if parameters.onFailure == "allow"

                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"

                passes_without_verdict if changes_only_metadata

                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})

                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))

                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all

                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }

                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value

                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }

                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }

                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }

                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }

                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]

                is_reported(_) if parameters.reportWarnings == true

                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }

                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }

                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])

                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }

                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")


---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgategardenlet
  annotations:
    metadata.gatekeeper.sh/title: "gardenlet configuration"
    description: "Judges gardenlet configuration wherever it lives, and Seeds."
    fieldgate.dev/provider: "fieldgate"
spec:
  crd:
    spec:
      names:
        kind: FieldgateGardenlet
      validation:
        openAPIV3Schema:
          type: object
          description: "Judges gardenlet configuration wherever it lives, and Seeds."
          properties:
            allowPreexisting:
              description: Whether an update that adds no new finding passes. The default is true.
              type: boolean
            exempt:
              description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
              items:
                type: string
              type: array
            gardenerVersion:
              description: The Gardener release, from "1.140" to "1.155", that decides which feature
                gates, fields and Kubernetes versions exist.
              type: string
            onFailure:
              description: What happens when there is no verdict. With deny, the default, that
                is a violation, except for status writes and updates that change only metadata.
              enum:
              - deny
              - allow
              type: string
            profile:
              description: Which rules apply. upstream refuses exactly what the owning project
                refuses; recommended, the default, also what it accepts and then cannot run; strict
                also rules that it has dropped.
              enum:
              - upstream
              - recommended
              - strict
              type: string
            reportWarnings:
              description: Whether warnings are violations too. The default is false.
              type: boolean
            unknownFields:
              description: What a field is that the schema does not have. The default is warn,
                and error in a manifest.
              enum:
              - error
              - warn
              - ignore
              type: string
            waivers:
              description: Findings to accept, each for a reason. A waiver covers the findings
                that match all that it names. A * stands for any text.
              items:
                properties:
                  field:
                    description: A field, and all under it.
                    type: string
                  fingerprint:
                    description: The fingerprint of one finding.
                    type: string
                  kind:
                    description: The object's KIND or KIND.GROUP.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  reason:
                    description: Why the findings are accepted.
                    type: string
                  rule:
                    description: A rule ID, as in exempt.
                    type: string
                  until:
                    description: The last day, in UTC, as YYYY-MM-DD.
                    type: string
                required:
                - rule
                - reason
                type: object
              type: array
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE, UPDATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgategardenlet

              import data.lib.fieldgate

              violation contains found if {
                input.review.kind.kind != "ConfigMap"
                some found in fieldgate.violations("gardenlet")
              }

              # Most ConfigMaps end here, and so never depend on the provider.
              violation contains found if {
                input.review.kind.kind == "ConfigMap"
                excerpt := excerpt_of(input.review.object)
                count(excerpt.data) + count(excerpt.binaryData) > 0
                some found in fieldgate.violations_of("gardenlet", excerpt, old_excerpt)
              }

              old_excerpt := excerpt_of(fieldgate.old_object) if is_object(fieldgate.old_object)

              else := null

              # Only the values that mention the kind leave Gatekeeper. So do the names that waivers
              # go by, but no annotation: kubectl's last-applied one repeats every value.
              excerpt_of(config_map) := {
                "apiVersion": "v1",
                "kind": "ConfigMap",
                "metadata": {key: value | some key, value in config_map.metadata; key in {"name", "generateName", "namespace"}},
                "data": {key: value | some key, value in config_map.data; mentions_kind(value)},
                "binaryData": {key: value | some key, value in config_map.binaryData; mentions_kind(base64.decode(value))},
              }

              mentions_kind(value) if contains(value, "GardenletConfiguration")

              # In a file, the value may have been written as an object by mistake.
              mentions_kind(value) if value.kind == "GardenletConfiguration"
            libs:
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate

                violations(validator) := violations_of(validator, input.review.object, old_object)

                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}

                operation := object.get(input.review, "operation", "")

                sub_resource := object.get(input.review, "subResource", "")

                old_object := object.get(input.review, "oldObject", null)

                parameters := input.parameters if is_object(input.parameters)

                else := {}

                is_never_judged if operation == "DELETE"

                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]

                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }

                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }

                passes_without_verdict if parameters.onFailure == "allow"

                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"

                passes_without_verdict if changes_only_metadata

                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})

                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))

                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all

                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }

                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value

                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }

                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }

                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }

                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }

                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]

                is_reported(_) if parameters.reportWarnings == true

                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }

                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }

                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])

                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }

                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")


---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgateknative
  annotations:
    metadata.gatekeeper.sh/title: "Knative workloads"
    description: "Judges Knative Serving objects, or any workload as a candidate for Knative."
    fieldgate.dev/provider: "fieldgate"
spec:
  crd:
    spec:
      names:
        kind: FieldgateKnative
      validation:
        openAPIV3Schema:
          type: object
          description: "Judges Knative Serving objects, or any workload as a candidate for Knative."
          properties:
            allowPreexisting:
              description: Whether an update that adds no new finding passes. The default is true.
              type: boolean
            autoscaler:
              additionalProperties:
                type: string
              description: Keys of Knative's config-autoscaler ConfigMap, which override the cluster's.
              type: object
            controllers:
              description: The users that Knative's controllers act as. At admission, what they
                make from an owner passes, unless allowPreexisting is false. The default is system:serviceaccount:knative-serving:controller.
              items:
                type: string
              type: array
            defaults:
              additionalProperties:
                type: string
              description: Keys of Knative's config-defaults ConfigMap, which override the cluster's.
              type: object
            exempt:
              description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
              items:
                type: string
              type: array
            features:
              additionalProperties:
                type: string
              description: Keys of Knative's config-features ConfigMap, which override the cluster's.
              type: object
            onFailure:
              description: What happens when there is no verdict. With deny, the default, that
                is a violation, except for status writes and updates that change only metadata.
              enum:
              - deny
              - allow
              type: string
            profile:
              description: Which rules apply. upstream refuses exactly what the owning project
                refuses; recommended, the default, also what it accepts and then cannot run; strict
                also rules that it has dropped.
              enum:
              - upstream
              - recommended
              - strict
              type: string
            reportWarnings:
              description: Whether warnings are violations too. The default is false.
              type: boolean
            unknownFields:
              description: What a field is that the schema does not have. The default is warn,
                and error in a manifest.
              enum:
              - error
              - warn
              - ignore
              type: string
            waivers:
              description: Findings to accept, each for a reason. A waiver covers the findings
                that match all that it names. A * stands for any text.
              items:
                properties:
                  field:
                    description: A field, and all under it.
                    type: string
                  fingerprint:
                    description: The fingerprint of one finding.
                    type: string
                  kind:
                    description: The object's KIND or KIND.GROUP.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  reason:
                    description: Why the findings are accepted.
                    type: string
                  rule:
                    description: A rule ID, as in exempt.
                    type: string
                  until:
                    description: The last day, in UTC, as YYYY-MM-DD.
                    type: string
                required:
                - rule
                - reason
                type: object
              type: array
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE, UPDATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgateknative

              import data.lib.fieldgate

              violation contains found if {
                not inherits_its_faults
                some found in fieldgate.violations("knative")
              }

              # What Knative makes from an owner has only that owner's faults, and the owner was
              # admitted. Refusing it would keep a Service with an old fault from rolling out.
              #
              # Anyone can write an owner reference, so the user decides. An audit has none.
              inherits_its_faults if {
                input.review.userInfo.username in controllers
                not fieldgate.parameters.allowPreexisting == false
                some owner in input.review.object.metadata.ownerReferences
                owner.controller == true
                owner.kind == owner_kinds[input.review.object.kind]
                startswith(owner.apiVersion, "serving.knative.dev/")
              }

              controllers := object.get(fieldgate.parameters, "controllers", ["system:serviceaccount:knative-serving:controller"])

              owner_kinds := {
                "Configuration": "Service",
                "Route": "Service",
                "Revision": "Configuration",
                "PodAutoscaler": "Revision",
              }
            libs:
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate

                violations(validator) := violations_of(validator, input.review.object, old_object)

                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}

                operation := object.get(input.review, "operation", "")

                sub_resource := object.get(input.review, "subResource", "")

                old_object := object.get(input.review, "oldObject", null)

                parameters := input.parameters if is_object(input.parameters)

                else := {}

                is_never_judged if operation == "DELETE"

                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]

                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }

                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }

                passes_without_verdict if parameters.onFailure == "allow"

                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"

                passes_without_verdict if changes_only_metadata

                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})

                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))

                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all

                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }

                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value

                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }

                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }

                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }

                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }

                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]

                is_reported(_) if parameters.reportWarnings == true

                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }

                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }

                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])

                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }

                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")


---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgateshoot
  annotations:
    metadata.gatekeeper.sh/title: "Gardener Shoots"
    description: "Judges Gardener Shoots and the Shoot templates of ManagedSeedSets."
    fieldgate.dev/provider: "fieldgate"
spec:
  crd:
    spec:
      names:
        kind: FieldgateShoot
      validation:
        openAPIV3Schema:
          type: object
          description: "Judges Gardener Shoots and the Shoot templates of ManagedSeedSets."
          properties:
            allowPreexisting:
              description: Whether an update that adds no new finding passes. The default is true.
              type: boolean
            exempt:
              description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
              items:
                type: string
              type: array
            featureGates:
              additionalProperties:
                type: boolean
              description: The feature gates of Gardener's API server that differ from their defaults.
              type: object
            gardenerVersion:
              description: The Gardener release, from "1.140" to "1.155", that decides which feature
                gates, fields and Kubernetes versions exist.
              type: string
            horizonDays:
              description: How many days ahead forced updates are announced; 30 by default.
              maximum: 365
              minimum: 0
              type: integer
            kubernetesVersion:
              description: Judge each Shoot as if it were on this Kubernetes version, such as
                "1.36".
              type: string
            onFailure:
              description: What happens when there is no verdict. With deny, the default, that
                is a violation, except for status writes and updates that change only metadata.
              enum:
              - deny
              - allow
              type: string
            profile:
              description: Which rules apply. upstream refuses exactly what the owning project
                refuses; recommended, the default, also what it accepts and then cannot run; strict
                also rules that it has dropped.
              enum:
              - upstream
              - recommended
              - strict
              type: string
            reportWarnings:
              description: Whether warnings are violations too. The default is false.
              type: boolean
            unknownFields:
              description: What a field is that the schema does not have. The default is warn,
                and error in a manifest.
              enum:
              - error
              - warn
              - ignore
              type: string
            waivers:
              description: Findings to accept, each for a reason. A waiver covers the findings
                that match all that it names. A * stands for any text.
              items:
                properties:
                  field:
                    description: A field, and all under it.
                    type: string
                  fingerprint:
                    description: The fingerprint of one finding.
                    type: string
                  kind:
                    description: The object's KIND or KIND.GROUP.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  reason:
                    description: Why the findings are accepted.
                    type: string
                  rule:
                    description: A rule ID, as in exempt.
                    type: string
                  until:
                    description: The last day, in UTC, as YYYY-MM-DD.
                    type: string
                required:
                - rule
                - reason
                type: object
              type: array
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE, UPDATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgateshoot

              import data.lib.fieldgate

              violation contains found if some found in fieldgate.violations("shoot")
            libs:
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate

                violations(validator) := violations_of(validator, input.review.object, old_object)

                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}

                operation := object.get(input.review, "operation", "")

                sub_resource := object.get(input.review, "subResource", "")

                old_object := object.get(input.review, "oldObject", null)

                parameters := input.parameters if is_object(input.parameters)

                else := {}

                is_never_judged if operation == "DELETE"

                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]

                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }

                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }

                passes_without_verdict if parameters.onFailure == "allow"

                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"

                passes_without_verdict if changes_only_metadata

                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})

                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))

                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all

                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }

                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value

                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }

                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }

                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }

                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }

                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]

                is_reported(_) if parameters.reportWarnings == true

                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }

                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }

                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])

                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }

                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")


---
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgateprobe
  annotations:
    metadata.gatekeeper.sh/title: Probe
    description: Shows whether Gatekeeper gets verdicts from fieldgate. It judges none of your objects.
spec:
  crd:
    spec:
      names:
        kind: FieldgateProbe
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgateprobe
              
              import data.lib.fieldgate
              
              # Any verdict on this object shows that calls arrive. It has no findings, so all
              # that can come of it is "no verdict".
              failures := fieldgate.violations_of("gardenlet", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe"}}, null)
              
              violation contains failure if {
                fieldgate.operation == ""
                some failure in failures
              }
              
              violation contains failure if {
                input.review.dryRun == true
                some failure in failures
              }
              
              violation contains {"msg": "fieldgate answered"} if {
                input.review.dryRun == true
                count(failures) == 0
              }
            libs:
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate
              
                violations(validator) := violations_of(validator, input.review.object, old_object)
              
                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}
              
                operation := object.get(input.review, "operation", "")
              
                sub_resource := object.get(input.review, "subResource", "")
              
                old_object := object.get(input.review, "oldObject", null)
              
                parameters := input.parameters if is_object(input.parameters)
              
                else := {}
              
                is_never_judged if operation == "DELETE"
              
                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]
              
                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }
              
                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }
              
                passes_without_verdict if parameters.onFailure == "allow"
              
                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"
              
                passes_without_verdict if changes_only_metadata
              
                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})
              
                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))
              
                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all
              
                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }
              
                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value
              
                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }
              
                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }
              
                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }
              
                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }
              
                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]
              
                is_reported(_) if parameters.reportWarnings == true
              
                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }
              
                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }
              
                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])
              
                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }
              
                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")

---
apiVersion: externaldata.gatekeeper.sh/v1beta1
kind: Provider
metadata:
  name: fieldgate
  labels:
    app.kubernetes.io/name: fieldgate
    app.kubernetes.io/version: "v0.2.0"
spec:
  url: https://fieldgate.fieldgate-system.svc/validate
  timeout: 1
  # Gatekeeper refuses a Provider without a caBundle. The first one is an expired
  # certificate that nobody has the key to; fieldgate replaces it.
  caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSHNNSUdmb0FNQ0FRSUNBUUV3QlFZREsyVndNQ0F4SGpBY0JnTlZCQU1URldacFpXeGtaMkYwWlNCd2JHRmoKWldodmJHUmxjakFlRncwd01EQXhNREV3TURBd01EQmFGdzB3TURBeE1ESXdNREF3TURCYU1DQXhIakFjQmdOVgpCQU1URldacFpXeGtaMkYwWlNCd2JHRmpaV2h2YkdSbGNqQXFNQVVHQXl0bGNBTWhBR2RwUzQ2YWxsb3Rna2JxCkRMNFAxMDZLTXNNMWVlaXVubXJmVGhOcTlieTlNQVVHQXl0bGNBTkJBRGo4UXlxSkhPeGlKa0dLSTZTKzBFeGoKcUFCUk95KzVMT3FScWMzWXU0aWx5TlZhQVpMcUdBMjd5Smk0VlpkZHVjUi9ieGtsNkpaR1hMY1FUb25xcGdNPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
---
apiVersion: batch/v1
kind: Job
metadata:
  name: fieldgate-apply-constraints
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
        - name: apply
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
            - apply
            - /etc/fieldgate/constraints
            - --timeout=4m
          resources:
            limits:
              memory: 128Mi
            requests:
              cpu: 50m
              memory: 64Mi
          volumeMounts:
            - {name: constraints, mountPath: /etc/fieldgate/constraints, readOnly: true}
      volumes:
        - {name: constraints, configMap: {name: fieldgate-constraints}}


