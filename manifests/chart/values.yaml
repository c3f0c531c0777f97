# Parameters for every constraint: profile, exempt, unknownFields, onFailure,
# allowPreexisting and reportWarnings.
parameters: {}

# Findings to accept in audit and at admission, as in a waivers file, which can be
# given to helm with --values. They add to any waivers among the parameters.
#   - {rule: shoot/region, namespace: garden-shop, reason: moves in March, until: "2027-03-31"}
waivers: []

# Each validator has a template, and constraints that audit, warn and deny. Its
# parameters override those above, and add its own. One constraint can be changed
# or left out:
#   shoot:
#     audit: {parameters: {kubernetesVersion: "1.35.0"}}
#     deny: {enabled: false}
# A validator or one of its constraints can be narrowed by a match, as in a constraint.
# Selectors and excludedNamespaces add to the chart's; kinds, namespaces and name replace.
#   shoot:
#     match: {namespaces: [garden-*], labelSelector: {matchLabels: {stage: live}}}
validators:
  customresource:
    enabled: true
    # The API groups that warn and deny cover. Audit covers all.
    groups: [gateway.networking.k8s.io]
    # The provider keeps the kinds of all CRDs in the audit constraint, which takes the
    # right to patch that. With false it matches every kind, which costs Gatekeeper more.
    followCRDs: true
    parameters: {}
  eviction:
    enabled: true
    parameters: {}
  gardenlet:
    enabled: true
    parameters: {}
  knative:
    enabled: true
    # Where Knative Serving's ConfigMaps are. It need not exist.
    namespace: knative-serving
    # Whether audit and warn report knative/insecure-default. Nearly every Service draws
    # it, and Gatekeeper keeps only 20 violations of a constraint.
    reportInsecureDefaults: false
    parameters: {}
  kubernetes:
    # Built-in kinds. The API server has judged what it stores, so this is off.
    enabled: false
    parameters: {}
  shoot:
    enabled: true
    # Lets the provider read CloudProfiles, NamespacedCloudProfiles, Seeds and Projects,
    # and judge Shoots by them.
    watchLandscape: false
    parameters: {}

# Never warned or denied, whatever their labels. The release's namespace and
# Gatekeeper's are always among them.
excludedNamespaces: []

# More constraints of fieldgate's templates, as whole objects. One that warns or denies
# leaves out those of excludedNamespaces that it does not name.
extraConstraints: []

# Candidate CRDs to mount, besides those of "fieldgate candidates load".
candidateCRDs:
  # ConfigMaps in the release's namespace whose keys are files of CRDs, for the
  # parameter "crds: candidate". They need not exist. No two may share a key.
  configMaps: [fieldgate-candidate-crds]
  # Any other volume source, for CRDs too large for ConfigMaps.
  volume: {}

# A CronJob that keeps all findings in the cluster, as the Reports of openreports.io.
# It needs their CRDs.
publish:
  enabled: false
  schedule: "17 * * * *"
  activeDeadlineSeconds: 3000
  # Let it list the API groups that have CRDs when the chart is installed or upgraded.
  # helm template cannot look those up.
  installedGroups: true
  # More groups of custom resources that it may list.
  groups: []
  # Flags of fieldgate audit, as in a configuration file: {namespaceSelector: team}.
  config: {}
  # Let whoever has the role view in a namespace read its Reports.
  viewers: true
  resources:
    requests: {cpu: 200m, memory: 256Mi}
    limits: {memory: 1Gi}

# Gatekeeper's own webhook does not see status writes. This one sends it those of
# the resources listed, in namespaces that have opted in.
statusWebhook:
  enabled: false
  # Such as {group: core.gardener.cloud, resource: shoots}.
  resources: []
  failurePolicy: Ignore
  timeoutSeconds: 3
  # Let fieldgate keep Gatekeeper's CA in it, which takes the right to patch it.
  injectCA: true
  annotations: {}

gatekeeper:
  namespace: gatekeeper-system
  webhookConfiguration: gatekeeper-validating-webhook-configuration
  service:
    name: gatekeeper-webhook-service
    port: 443
  # The name on its client certificate. Empty means SERVICE.NAMESPACE.svc.
  clientName: ""
  # The CA of that certificate, in PEM. Empty means the caBundle of its webhook
  # configuration, which a Gatekeeper that only audits does not have.
  clientCA: ""
  # For statusWebhook, if the API server does not reach Gatekeeper by its Service:
  # https://HOST/v1/admit.
  url: ""
  # Refuse a first install beside a Gatekeeper that is too old, or cannot call fieldgate.
  preflight: true

# To judge a cluster that runs no pods, such as a Gardener garden, install the chart twice
# with the same values and namespace. See docs/garden.md.
remote:
  # policies: in the cluster to judge. workloads: where Gatekeeper's pods run.
  part: ""
  # Secrets beside the workloads. Their key "kubeconfig" acts, in the judged cluster, as
  # the ServiceAccount fieldgate or fieldgate-constraints.
  providerKubeconfig: fieldgate-kubeconfig
  jobKubeconfig: fieldgate-constraints-kubeconfig
  # With publish.enabled, the same for fieldgate-audit.
  auditKubeconfig: fieldgate-audit-kubeconfig

provider:
  # Where Gatekeeper reaches fieldgate. Empty means the chart's Service.
  url: ""

tls:
  # builtin: fieldgate makes and rotates its certificate.
  # certManager: cert-manager does.
  # secret: you do, in a Secret with tls.crt, tls.key and ca.crt.
  mode: builtin
  secretName: fieldgate-tls
  certManager:
    # Empty means a self-signed Issuer that the chart makes.
    issuerRef: {}
  # How long a replaced CA, fieldgate's or Gatekeeper's, is still trusted.
  caOverlap: 10m

image:
  repository: ghcr.io/fieldgate/fieldgate
  # Empty means the chart's appVersion. A digest overrides the tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCPUUtilizationPercentage: 70
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# No CPU limit: a throttled provider misses its deadline.
resources:
  requests: {cpu: 200m, memory: 128Mi}
  limits: {memory: 512Mi}

# These and securityContext meet the restricted Pod Security profile. On
# OpenShift, set runAsUser and runAsGroup to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# Empty means spread over nodes and zones where that is possible.
topologySpreadConstraints: []
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
priorityClassName: ""
podLabels: {}
podAnnotations: {}

# The Jobs that apply and remove the constraints.
jobs:
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 128Mi}
  # For the Jobs and their pods.
  labels: {}
  annotations: {}
  # When one gives up. Keep it under Helm's --timeout.
  timeout: 4m

logLevel: info
# More flags for fieldgate serve.
extraArgs: []

networkPolicy:
  enabled: true
  # Peers that may call /validate besides Gatekeeper's pods. If those use the
  # host's network, add the nodes as an ipBlock.
  extraClients: []
  # Peers that may read /metrics.
  metricsClients: [{namespaceSelector: {}}]

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# The alerts of docs/operations.md, for the Prometheus operator.
prometheusRule:
  enabled: false
  labels: {}
