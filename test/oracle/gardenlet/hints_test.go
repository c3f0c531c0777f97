package gardenlet

import "github.com/fieldgate/fieldgate/internal/testkit/mutate"

const (
	secret           = `{apiVersion: v1, kind: Secret, name: credentials, namespace: garden}`
	pendingOperation = `metadata.annotations: {gardener.cloud/operation: renew-kubeconfig}`
	ipv6Networks     = `{ipFamilies: [IPv6], pods: "2001:db8:1::/48", services: "2001:db8:2::/108", nodes: "2001:db8:3::/48",
  shootDefaults: {pods: "2001:db8:4::/48", services: "2001:db8:5::/108"}}`
	ranges = `[10.240.0.0/16, 10.241.0.0/16, 10.242.0.0/24, 10.0.0.0/8, 10.0.0.0/7, 100.64.0.0/13, 100.96.0.1/11, 192.168.0.0/016, 0.0.0.0/0,
	  239.0.0.0/8, 240.1.0.0/16, 241.0.0.0/16, 242.0.0.0/8, 243.0.0.0/16, 244.255.0.0/16, 245.0.0.0/8, 10.1.0.0, 10.1.0.0/33, "::ffff:10.241.0.0/112",
	  "2001:db8::/32", "2001:db8:1::/48", "2001:db8:2::/64", "2001:db8:4::/64", "2001:db8:9::/48", "fd8f:6d53:b97a:1::/120", "fc00::/7", "::/0"]`
	resourceNames = `[cpu, memory, pods, shoots, nvidia.com/gpu, kubernetes.io/batteries, requests.example.com/a, "not valid/a"]`
	amounts       = `["0", "-1", "1", "2", 100m, 1500m, 100u, "10", "200", "200.5", "201", "250", "251", 1Gi, 9E]`
)

// serverMetadata is what the API server sets before it validates.
var serverMetadata = []string{"metadata.resourceVersion", "metadata.creationTimestamp", "metadata.managedFields", "metadata.generation", "status.conditions", "status.constraints"}

// richConfiguration changes the sample into one that uses most settings.
var richConfiguration = []string{`
	leaderElection: {leaderElect: true, leaseDuration: 15s, renewDeadline: 10s, retryPeriod: 2s, resourceLock: leases, resourceName: a, resourceNamespace: b}
	sni.ingress.serviceExternalIP: 192.0.2.1
	exposureClassHandlers[0].sni.ingress.serviceExternalIP: 192.0.2.2
	controllers.networkPolicy.additionalNamespaceSelectors: [{matchExpressions: [{key: a, operator: In, values: [b]}]}]
	controllers.shoot.progressReportPeriod: 5s
	seedConfig.spec.networks.shootDefaults: {pods: 100.96.0.0/11, services: 100.64.0.0/13}
	seedConfig.spec.backup: {provider: aws, region: eu-west-1, credentialsRef: ` + secret + `}
	seedConfig.spec.dns.defaults: [{type: aws-route53, domain: shoots.example.com, credentialsRef: ` + secret + `}]
	seedConfig.spec.taints: [{key: a}, {key: a, value: web}]
	seedConfig.spec.volume: {minimumSize: 20Gi, providers: [{purpose: etcd-main, name: fast}]}
	seedConfig.spec.extensions: [{type: acl}]
	seedConfig.spec.resources: [{name: ca, resourceRef: {apiVersion: v1, kind: ConfigMap, name: ca}}]
	seedConfig.spec.settings:
	  excessCapacityReservation: {configs: [{resources: {cpu: "2"}, tolerations: [{key: pool, value: etcd, effect: NoExecute}]}]}
	  loadBalancerServices: {externalTrafficPolicy: Local, zones: [{name: eu-west-1a}]}
	  verticalPodAutoscaler: {enabled: true, featureGates: {InPlace: true}, maxAllowed: {cpu: "4", memory: 8Gi}}
	  topologyAwareRouting: {enabled: true}
	  zoneSelection: {mode: Prefer}
`}

var (
	configHints = mutate.Hints{
		"logLevel":                           `[debug, info, error, warn]`,
		"logFormat":                          `[json, text, logfmt]`,
		"validity":                           `[9m59s, 10m, 24h]`,
		"autoRotationJitterPercentageMin":    `[0, 1, 70, 89, 90, 100]`,
		"autoRotationJitterPercentageMax":    `[1, 70, 71, 100, 101]`,
		"gardenClientConnection":             `[{}, {kubeconfig: /etc/garden}, {bootstrapKubeconfig: {name: a}}, {kubeconfigSecret: {name: a}}]`,
		"leaseDuration":                      `[-1s, 0s, 10s, 11s]`,
		"progressReportPeriod":               `[-1s, -1ns, 0s, 5s]`,
		"dnsEntryTTLSeconds":                 `[29, 30, 600, 601]`,
		"deletionGracePeriodShootPurposes[]": `[development, evaluation, infrastructure, production, testing]`,
		"serviceExternalIP":                  `[192.0.2.1, "2001:db8::1", 192.0.2.01, "fe80::1%eth0", 192.0.2.0/24]`,
		"capacity{key}":                      resourceNames,
		"reserved{key}":                      resourceNames,
		"capacity{}":                         amounts,
		"reserved{}":                         amounts,
	}
	seedHints = mutate.Hints{
		"pods":                      ranges,
		"services":                  ranges,
		"nodes":                     ranges,
		"ipFamilies":                `[[IPv4], [IPv6], [IPv4, IPv6], [IPv6, IPv4], [IPv4, IPv6], [IPv4, IPv4]]`,
		"ipFamilies[]":              `[IPv4, IPv6]`,
		"provider.type":             `[aws, gcp, ""]`,
		"provider.zones[]":          `[eu-west-1a, eu-west-1b, eu-west-1c]`,
		"backup.provider":           `[aws, gcp, ""]`,
		"domain":                    `[internal.example.com, shoots.example.com, other.example.com, "*.example.com", ""]`,
		"controller.kind":           `[nginx]`,
		"credentialsRef":            `[` + secret + `, {apiVersion: security.gardener.cloud/v1alpha1, kind: WorkloadIdentity, name: a, namespace: b}]`,
		"credentialsRef.apiVersion": `[v1, /v1, a/b/c, security.gardener.cloud/v1alpha1]`,
		"credentialsRef.kind":       `[Secret, ConfigMap, WorkloadIdentity]`,
		"resourceRef":               `[{apiVersion: security.gardener.cloud/v1alpha1, kind: WorkloadIdentity, name: a}]`,
		"resourceRef.apiVersion":    `[v1, /v1, a/b/c, ""]`,
		"resourceRef.kind":          `[Secret, ConfigMap, WorkloadIdentity, ""]`,
		"taints[].key":              `[a, a=web, ""]`,
		"externalTrafficPolicy":     `[Cluster, Local]`,
		"zones[].name":              `[eu-west-1a, eu-west-1b, eu-west-1c]`,
		"mode":                      `[Prefer, Enforce]`,
		"tolerations[].operator":    `[Equal, Exists, Gt]`,
		"effect":                    `[NoSchedule, PreferNoSchedule, NoExecute]`,
		"configs[].resources{key}":  resourceNames,
		"configs[].resources{}":     amounts,
		"maxAllowed{key}":           resourceNames,
		"maxAllowed{}":              amounts,
		"verticalPodAutoscaler.featureGates{key}": `[CPUStartupBoost, InPlace, PerVPAConfig, InPlaceOrRecreate]`,
	}
	labelHints = mutate.Hints{
		"metadata.annotations{key}": `[gardener.cloud/operation]`,
		"metadata.annotations{}":    `[reconcile, reconcile, renew-kubeconfig, renew-garden-access-secrets, renew-workload-identity-tokens, force-redeploy, retry]`,
		"labels{key}":               `[set, a]`,
	}
	selectorHints = mutate.Hints{
		"matchExpressions[]":          `[{key: set, operator: Exists}, {key: set, operator: NotIn, values: [aws-eu]}]`,
		"matchExpressions[].operator": `[In, NotIn, Exists, DoesNotExist]`,
	}
	deploymentHints = mutate.Hints{
		"pullPolicy": `[Always, IfNotPresent, Never]`,
		"image":      `[{ref: a}, {repository: a, tag: b}, {repository: "", tag: ""}, {ref: ""}]`,
	}
	chartHints = mutate.Hints{
		"ociRepository": `[{ref: a}, {repository: a}, {repository: a, tag: b}, {repository: a, digest: "sha256:0"}, {repository: a, digest: "0"}, {ref: "", repository: a}]`,
	}
	bootstrapHints = mutate.Hints{"bootstrap": `[None, None, BootstrapToken, ServiceAccount]`}
	setHints       = mutate.Hints{
		"updateStrategy.type": `[RollingUpdate, ""]`,
		"pendingReplica":      `[{name: aws-eu-0, reason: SeedNotReady}]`,
		"pendingReplica.name": `[aws-eu-1, aws-eu-007, aws-eu-+1, aws-eu--1, aws-eu-, aws-1, aws-eu-2147483647, aws-eu-2147483648]`,
		"reason": `[ShootReconciling, ShootDeleting, ShootReconcileFailed, ShootDeleteFailed, ManagedSeedPreparing, ManagedSeedDeleting,
		  SeedNotReady, ShootNotHealthy]`,
		"status": `[{replicas: 2, readyReplicas: 2, nextReplicaNumber: 2, collisionCount: 2}]`,
	}
)
