# A valid object of each kind that the validator judges.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  labels: {app: checkout}
spec:
  replicas: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout, tier: web}
      annotations: {example.com/owner: payments}
    spec:
      serviceAccountName: checkout
      terminationGracePeriodSeconds: 45
      nodeSelector: {kubernetes.io/os: linux}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000660000
        fsGroup: 2000
        seccompProfile: {type: RuntimeDefault}
      tolerations:
        - {key: dedicated, operator: Equal, value: shop, effect: NoSchedule}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: checkout}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
      initContainers:
        - name: migrate
          image: registry.example.com/shop/migrate:2.1
          args: [up]
      containers:
        - name: app
          image: registry.example.com/shop/checkout:1.4.2
          imagePullPolicy: IfNotPresent
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            - {name: metrics, containerPort: 9100}
          env:
            - {name: MODE, value: live}
            - name: POD
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: DB_PASSWORD
              valueFrom:
                secretKeyRef: {name: db, key: password}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "1", memory: 512Mi}
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: 8080}
            successThreshold: 1
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/checkout, readOnly: true}
            - {name: scratch, mountPath: /tmp, subPath: app}
      volumes:
        - name: config
          configMap:
            name: checkout
            defaultMode: 420
            items: [{key: app.yaml, path: app.yaml}]
        - name: scratch
          emptyDir: {sizeLimit: 1Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  serviceName: db
  replicas: 2
  podManagementPolicy: OrderedReady
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 0}
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
        - name: db
          image: registry.example.com/db:16
          volumeMounts: [{name: data, mountPath: /var/lib/db}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: fast
        resources:
          requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-agent, namespace: shop}
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 1}
  selector:
    matchExpressions: [{key: app, operator: In, values: [node-agent]}]
  template:
    metadata:
      labels: {app: node-agent}
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
        - name: agent
          image: registry.example.com/agent:3
          ports: [{containerPort: 9200, hostPort: 9200}]
          securityContext: {privileged: true}
          volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
      volumes:
        - name: root
          hostPath: {path: /, type: Directory}
---
apiVersion: v1
kind: Pod
metadata: {name: debug, namespace: shop}
spec:
  restartPolicy: Never
  serviceAccountName: checkout
  activeDeadlineSeconds: 600
  hostAliases: [{ip: 192.0.2.10, hostnames: [db.example.com]}]
  dnsConfig: {nameservers: [192.0.2.53], searches: [example.com]}
  containers:
    - name: shell
      image: registry.example.com/shell:1
      lifecycle:
        preStop:
          sleep: {seconds: 5}
      resources:
        limits: {example.com/gpu: 1, memory: 1Gi}
      volumeMounts: [{name: token, mountPath: /token}]
  volumes:
    - name: token
      projected:
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
---
apiVersion: batch/v1
kind: Job
metadata: {name: reindex, namespace: shop}
spec:
  completions: 4
  parallelism: 2
  completionMode: Indexed
  backoffLimit: 3
  ttlSecondsAfterFinished: 3600
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes: {containerName: work, operator: In, values: [42]}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: work, image: registry.example.com/reindex:1}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: shop}
spec:
  schedule: 30 2 * * 1-5
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: registry.example.com/report:1}]
---
apiVersion: v1
kind: Service
metadata: {name: checkout, namespace: shop}
spec:
  type: ClusterIP
  selector: {app: checkout}
  sessionAffinity: None
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
    - {name: metrics, port: 9100, targetPort: 9100}
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec:
  clusterIP: None
  selector: {app: db}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Service
metadata: {name: edge, namespace: shop}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  selector: {app: checkout}
  ports: [{name: https, port: 443, targetPort: 8443}]
---
apiVersion: v1
kind: Service
metadata: {name: mail, namespace: shop}
spec: {type: ExternalName, externalName: mail.example.com}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: checkout, namespace: shop}
spec:
  ingressClassName: public
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - path: /checkout
            pathType: Prefix
            backend:
              service:
                name: checkout
                port: {name: http}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: public}
spec: {controller: example.com/ingress}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: checkout, namespace: shop}
spec:
  podSelector:
    matchLabels: {app: checkout}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}
      ports: [{protocol: TCP, port: 8080, endPort: 8090}]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {team: data}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: legacy-1, namespace: shop}
addressType: IPv4
ports: [{name: http, port: 80, protocol: TCP}]
endpoints: [{addresses: [192.0.2.20], hostname: legacy-a}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: checkout, namespace: shop}
immutable: true
data: {app.yaml: "mode: live"}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
type: kubernetes.io/basic-auth
stringData: {username: shop, password: example}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: checkout, namespace: shop}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Namespace
metadata:
  name: data
  labels: {team: data}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads, namespace: shop}
spec:
  accessModes: [ReadWriteMany]
  volumeMode: Filesystem
  storageClassName: shared
  resources:
    requests: {storage: 50Gi}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: uploads}
spec:
  capacity: {storage: 50Gi}
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Retain
  nfs: {server: files.example.com, path: /uploads}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.csi.example.com
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
parameters: {type: ssd}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.csi.example.com}
spec: {attachRequired: true, fsGroupPolicy: File, volumeLifecycleModes: [Persistent]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: shop}
spec:
  limits:
    - type: Container
      min: {cpu: 10m}
      defaultRequest: {cpu: 100m}
      default: {cpu: 500m}
      max: {cpu: "2"}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: shop}
spec:
  hard: {pods: "50", requests.cpu: "20"}
  scopes: [NotTerminating]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: checkout, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 300
      policies: [{type: Percent, value: 10, periodSeconds: 60}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: db, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}
  maxReplicas: 3
  targetCPUUtilizationPercentage: 80
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: checkout, namespace: shop}
spec:
  minAvailable: 50%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: checkout}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:metrics"}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: checkout}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "shop:metrics"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "shop:metrics"}
subjects: [{kind: ServiceAccount, name: checkout, namespace: shop}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: shop-high}
value: 1000000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead:
  podFixed: {memory: 64Mi}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader, namespace: shop}
spec: {holderIdentity: checkout-0, leaseDurationSeconds: 15}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: orders}
webhooks:
  - name: orders.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: shop, name: checkout, path: /validate, port: 443}
    rules: [{apiGroups: [orders.example.com], apiVersions: [v1], operations: [CREATE], resources: [orders]}]
    matchConditions: [{name: not-dry, expression: "!request.dryRun"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: orders}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules: [{apiGroups: [orders.example.com], apiVersions: [v1], operations: [CREATE], resources: [orders]}]
  validations: [{expression: object.spec.total > 0, reason: Invalid}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu, namespace: shop}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 1}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: shop}
spec:
  matchingPrecedence: 900
  priorityLevelConfiguration: {name: workload-low}
  rules:
    - subjects: [{kind: Group, group: {name: shop}}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: legacy, namespace: shop}
subsets: [{addresses: [{ip: 192.0.2.7}], ports: [{name: http, port: 80}]}]
---
apiVersion: v1
kind: Event
metadata: {name: debug.1, namespace: shop}
involvedObject: {kind: Pod, namespace: shop, name: debug}
reason: Started
type: Normal
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: debug.2, namespace: shop}
eventTime: "2026-06-01T12:00:00.000000Z"
regarding: {kind: Pod, namespace: shop, name: debug}
reportingController: example.com/shop
reportingInstance: shop-1
action: Start
reason: Started
type: Normal
---
apiVersion: v1
kind: Node
metadata: {name: worker-1}
spec:
  podCIDRs: [10.244.1.0/24]
  taints: [{key: dedicated, value: shop, effect: NoSchedule}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: worker, namespace: shop}
template:
  spec:
    containers: [{name: worker, image: worker, securityContext: {privileged: true}}]
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}
---
apiVersion: v1
kind: Pod
metadata: {name: spread, namespace: shop, labels: {app: spread}}
spec:
  containers: [{name: worker, image: worker}]
  tolerations: [{key: dedicated, operator: Exists}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: worker, namespace: shop}
spec:
  template:
    metadata: {labels: {app: worker}}
    spec: {containers: [{name: worker, image: worker}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: worker, namespace: shop}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec: {containers: [{name: worker, image: worker}]}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-1, namespace: shop}
revision: 1
data: {spec: {}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: orders}
webhooks:
- name: orders.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {namespace: shop, name: hooks}}
  rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [orders]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: orders}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [orders]}]
  mutations: [{patchType: JSONPatch, jsonPatch: {expression: '[JSONPatch{op: "add", path: "/spec/paid", value: false}]'}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: orders}
spec: {policyName: orders}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: orders}
spec:
  policyName: orders
  validationActions: [Deny]
  paramRef: {name: limits, parameterNotFoundAction: Deny}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: orders.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Order, plural: orders}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns: [{name: Items, type: integer, jsonPath: .spec.items}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties: {items: {type: integer, default: 1}}
            x-kubernetes-validations: [{rule: self.items > 0}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.stock.example.com}
spec: {group: stock.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: orders}
spec:
  signerName: example.com/shop
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUU1FUUNBUUF3RVRFUE1BMEdBMVVFQXd3R2IzSmtaWEp6TUNvd0JRWURLMlZ3QXlFQVFUUzBOMWl3VFNpMQplQ0xxR2g3eDQwa1hWQWFBUURDMFlwTUFMendRbWZxZ0FEQUZCZ01yWlhBRFFRQmp1NWpjNDhaVkxYQzB4akJLCjYwYWRkSlcyYlVvZmE4R3Vtb0pyVWZobXZ3UUQ2dEVQb0s3MGRoV3B6Y1M2YWZhV0xSdFBiNDUxTTRxK0hNRVgKTGNrTQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: shop}
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBNDCB56ADAgECAhQ5d67qV7rKaAR5xHroX/y4QPjEgDAFBgMrZXAwDzENMAsG
    A1UEAwwEc2hvcDAgFw0yNjEyMjUxNzE3MjlaGA8yMTI2MTIwMTE3MTcyOVowDzEN
    MAsGA1UEAwwEc2hvcDAqMAUGAytlcAMhABU8BUB76hqlQ7JD/lXyu235EYgRJdP0
    hAEWp6fZ0dzwo1MwUTAdBgNVHQ4EFgQUguvKrRZYlLodc1gPvF01U8ZXFLowHwYD
    VR0jBBgwFoAUguvKrRZYlLodc1gPvF01U8ZXFLowDwYDVR0TAQH/BAUwAwEB/zAF
    BgMrZXADQQBtXiFR/eT7Z2zFh/tsTsSemiBht1BYizPTF9/unzW3jkepsuv7cN47
    eLkIb3gSLLFknqR8weOyuY6BRphAQrgK
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: debug, namespace: shop}
spec:
  signerName: example.com/shop
  podName: debug
  podUID: pod
  serviceAccountName: checkout
  serviceAccountUID: account
  nodeName: worker-1
  nodeUID: node
  stubPKCS10Request: MIGQMEQCAQAwETEPMA0GA1UEAwwGb3JkZXJzMCowBQYDK2VwAyEAQTS0N1iwTSi1eCLqGh7x40kXVAaAQDC0YpMALzwQmfqgADAFBgMrZXADQQBju5jc48ZVLXC0xjBK60addJW2bUofa8GumoJrUfhmvwQD6tEPoK70dhWpzcS6afaWLRtPb451M4q+HMEXLckM
---
apiVersion: coordination.k8s.io/v1beta1
kind: LeaseCandidate
metadata: {name: leader-1, namespace: shop}
spec: {leaseName: leader, binaryVersion: 1.37.0, emulationVersion: 1.37.0, strategy: OldestEmulationVersion}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: shop}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 5, limitResponse: {type: Queue, queuing: {queues: 16}}}
---
apiVersion: internal.apiserver.k8s.io/v1alpha1
kind: StorageVersion
metadata: {name: example.com.orders}
spec: {}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.9}
spec:
  parentRef: {group: example.com, resource: orders, namespace: shop, name: first}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: extra}
spec: {cidrs: [10.1.0.0/24]}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: {name: broken}
spec:
  deviceSelector: {driver: gpu.example.com}
  taint: {key: example.com/broken, effect: NoSchedule}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu, namespace: shop}
spec:
  devices:
    requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaim
metadata: {name: older-gpu, namespace: shop}
spec:
  devices:
    requests: [{name: gpu, deviceClassName: gpu.example.com}]
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourcePoolStatusRequest
metadata: {name: gpus}
spec: {driver: gpu.example.com}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: worker-1}
spec:
  driver: gpu.example.com
  nodeName: worker-1
  pool: {name: worker-1, generation: 1, resourceSliceCount: 1}
  devices: [{name: gpu-0, attributes: {model: {string: small}}, capacity: {memory: {value: 8Gi}}}]
---
apiVersion: scheduling.k8s.io/v1beta1
kind: Workload
metadata: {name: training, namespace: shop}
spec:
  podGroupTemplates: [{name: workers, schedulingPolicy: {gang: {minCount: 2}}}]
---
apiVersion: scheduling.k8s.io/v1beta1
kind: PodGroup
metadata: {name: workers, namespace: shop}
spec:
  workloadRef: {workloadName: training, templateName: workers}
  schedulingPolicy: {gang: {minCount: 2}}
---
apiVersion: scheduling.k8s.io/v1alpha3
kind: CompositePodGroup
metadata: {name: all, namespace: shop}
spec:
  workloadRef: {workloadName: training, templateName: all}
  schedulingPolicy: {basic: {}}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: worker-1}
spec:
  drivers: [{name: disk.csi.example.com, nodeID: worker-1, topologyKeys: [zone]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: fast, namespace: shop}
storageClassName: fast
capacity: 1Ti
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: uploads}
spec: {attacher: disk.csi.example.com, nodeName: worker-1, source: {persistentVolumeName: uploads}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: disk.csi.example.com
parameters: {iops: "3000"}
---
apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata: {name: orders}
spec:
  resource: {group: example.com, resource: orders}
