package shoot

import (
	"fmt"
	"strings"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
)

const (
	operationPath            = "metadata.annotations[gardener.cloud/operation]"
	maintenanceOperationPath = "metadata.annotations[maintenance.gardener.cloud/operation]"
)

var operations = append(strings.Fields(`
	reconcile retry maintain force-in-place-update renew-garden-access-secrets renew-workload-identity-tokens restart
	rotate-ssh-keypair rotate-observability-credentials
	rotate-credentials-start rotate-credentials-start-without-workers-rollout rotate-credentials-complete
	rotate-credentials-start rotate-credentials-start-without-workers-rollout rotate-credentials-complete
	rotate-ca-start rotate-ca-start-without-workers-rollout rotate-ca-complete
	rotate-serviceaccount-key-start rotate-serviceaccount-key-start-without-workers-rollout rotate-serviceaccount-key-complete
	rotate-etcd-encryption-key rotate-etcd-encryption-key-start rotate-etcd-encryption-key-complete
	rollout-workers rollout-workers= rollout-workers=* rollout-workers=batch rollout-workers=general,general rollout-workers=*,gpu
	rotate-rollout-workers rotate-rollout-workers=general rotate-rollout-workers=batch,batch, rotate-rollout-workers=*`), "")

var judgedStatus = []string{"status.uid", "status.technicalID", "status.clusterIdentity", "status.advertisedAddresses", "status.networking"}

// interacting are the fields on which other fields' rules depend, so they change more often.
var interacting = strings.Fields(`
	metadata.annotations metadata.deletionTimestamp metadata.namespace metadata.generation
	spec.kubernetes.version spec.provider.workers spec.provider.workers[] spec.provider.workers[].kubernetes.version
	spec.provider.workers[].updateStrategy spec.provider.workers[].controlPlane spec.provider.workers[].maximum
	spec.provider.workers[].machine.image spec.provider.workers[].machine.image.version spec.provider.workers[].systemComponents.allow
	spec.provider.workers[].kubernetes.kubelet spec.provider.workersSettings.sshAccess.enabled
	spec.seedName spec.secretBindingName spec.credentialsBindingName spec.cloudProfileName spec.cloudProfile
	spec.hibernation.enabled spec.networking.ipFamilies spec.controlPlane.highAvailability spec.controlPlane.zones
	spec.dns.providers[] spec.dns.providers[].secretName spec.dns.providers[].credentialsRef spec.dns.providers[].primary
	spec.maintenance.confineSpecUpdateRollout spec.systemComponents.nodeLocalDNS.enabled
	spec.kubernetes.kubeAPIServer.encryptionConfig.provider.type spec.kubernetes.kubeAPIServer.encryptionConfig.resources[]
	spec.kubernetes.kubeAPIServer.admissionPlugins[] spec.kubernetes.kubeAPIServer.runtimeConfig{}
	spec.kubernetes.kubeControllerManager.nodeCIDRMaskSize spec.kubernetes.kubeControllerManager.nodeCIDRMaskSizeIPv6
	spec.kubernetes.kubelet.preloadedImagesVerificationAllowlist[] spec.kubernetes.kubelet.featureGates{}
	spec.kubernetes.kubelet.preloadedImagesVerificationAllowlist spec.provider.workers[].name
	status.hibernated status.lastOperation status.inPlaceUpdates.pendingWorkerUpdates
	status.credentials.rotation.certificateAuthorities.phase status.credentials.rotation.serviceAccountKey.phase
	status.credentials.rotation.etcdEncryptionKey.phase`)

const (
	networks   = `[10.250.0.0/16, 100.96.0.0/11, 100.64.0.0/13, 10.1.2.3/16, 10.0.0.0/33, 10.0.0.0/08, 10.0.0.1, "2001:db8::/48", "2001:db8::1/48", "::ffff:10.0.0.0/104"]`
	urls       = `["https://a.example", "https://b.example:8443/x", "http://a.example", "https://u:p@a.example", "https://a.example?x=1", "https://a.example#x", "https://", "https://a b", "%zz"]`
	times      = `[220000+0100, 223000+0100, 222959+0100, 040000+0100, 040001+0100, 210000+0000, "000000-0500", 250000+0000, "22:00"]`
	crons      = `["0 20 * * 5", "0 6 * * 1", "@daily", "@every 1h", "61 * * * *", "* * * *", "*/0 * * * *"]`
	thresholds = `["100Mi", "5%", "100%", "101%", "2.5%", "-1", "-5%", "1e3", "99999999999999999999%", "0"]`
	masks      = `[15, 16, 23, 24, 25, 26, 28, 29, 32, 63, 64, 80, 121, 122, 124, 125]`
	taintKeys  = `[workload, example.com/a, node.gardener.cloud/critical-components-not-ready, "bad key"]`
	amounts    = `[{cpu: 20m}, {cpu: 19m, memory: 200M}, {memory: 59M}, {memory: 300M}, {memory: 30M, cpu: 9m}, {cpu: "1.0005"}, {memory: "400000000.5"}, {pods: 500m}]`
	references = `[{apiVersion: v1, kind: Secret, name: route53}, {apiVersion: v1, kind: ConfigMap, name: a}, {apiVersion: a/b/c, kind: Secret, name: a},
		{apiVersion: /v1, kind: Secret, name: a}, {apiVersion: security.gardener.cloud/v1alpha1, kind: WorkloadIdentity, name: a}]`
	podSecurity = `{name: PodSecurity, config: {apiVersion: pod-security.admission.config.k8s.io/%s, kind: %s}}`
)

var hints = mutate.Hints{
	"metadata.namespace":    `[garden, garden, garden-shop]`,
	"metadata.generateName": `[orders-, orders--, a.-]`,
	"metadata.finalizers[]": `[gardener, gardener.cloud/reference-protection, example.com/a, orphan, foregroundDeletion]`,
	"metadata.annotations": `[{confirmation.gardener.cloud/force-deletion: "true"}, {confirmation.gardener.cloud/force-deletion: "1"},
		{confirmation.gardener.cloud/force-deletion: "no"}, {gardener.cloud/operation: force-in-place-update}, {gardener.cloud/operation: ";"}]`,
	"purpose":           `[evaluation, testing, development, production, infrastructure]`,
	"cloudProfileName":  `[aws, aws, gcp]`,
	"cloudProfile.kind": `[CloudProfile, NamespacedCloudProfile, ""]`,
	"schedulerName":     `[default-scheduler, other]`,
	"tolerations[]":     `[{key: tier}, {key: tier, value: gold}, {key: tier, value: ""}, {key: tier=gold}]`,
	"operator":          `[In, NotIn, Exists]`,
	"resourceRef":       references,

	"kubernetes.version": `[1.27.3, 1.28.0, 1.31.9, 1.32.0, 1.33.0, 1.33.5, 1.33.5, 1.34.0, 1.34.3, 1.34.3, 1.35.1, 1.35.2, 1.35.2, 1.35.3, 1.36.0, 1.37.1, 1.38.0,
		"1.35", "1.34", v1.35.2, 1.35.0-rc.1, 1.35.2+build, 2.0.0, 1.35.2~x, 1.x]`,
	"image.version": `[1877.4.0, 1877.3.0, 1877.5.0, "1877", "1877.4", 1877.4.0-dev]`,
	"featureGates{key}": `[NodeSwap, NodeSwap, NFTablesProxyMode, KubeletEnsureSecretPulledImages, StructuredAuthenticationConfiguration, AppArmor,
		APIServerTracing, AllowServiceLBStatusOnNonLB, AllowServiceExternalIPs, AggregatedDiscoveryRemoveBetaType, AllAlpha, InPlace]`,
	"runtimeConfig{key}": `[v1, v1/pods, v1/secrets, apps/v1, apps/v1/deployments, apps/v1/nothing, batch/v1, storage.k8s.io/v1beta1, a/b/c/d, api/all,
		storagemigration.k8s.io/v1alpha1, storagemigration.k8s.io/v1, rbac.authorization.k8s.io/v1, coordination.k8s.io/v1/leases,
		apiextensions.k8s.io/v1, autoscaling/v2, policy/v1, certificates.k8s.io/v1]`,
	"admissionPlugins[].name": `[PodSecurity, NodeRestriction, AlwaysPullImages, ImagePolicyWebhook, PersistentVolumeLabel, JobValidation, PodTopologyLabels]`,
	"admissionPlugins[]": "[" + strings.Join([]string{
		fmt.Sprintf(podSecurity, "v1", "PodSecurityConfiguration, defaults: {enforce: baseline}, other: 1"),
		fmt.Sprintf(podSecurity, "v1beta1", "PodSecurityConfiguration"), fmt.Sprintf(podSecurity, "v1alpha1", "PodSecurityConfiguration"),
		fmt.Sprintf(podSecurity, "v2", "PodSecurityConfiguration"), fmt.Sprintf(podSecurity, "v1", "Other"),
		fmt.Sprintf(podSecurity, "v1", "PodSecurityConfiguration, exemptions: {namespaces: a}"),
		fmt.Sprintf(podSecurity, "v1", "PodSecurityConfiguration, defaults: {warn-version: 1}"),
		"{name: PodSecurity}, {name: PodSecurity, config: text}, {name: Priority, disabled: true}, {name: AlwaysDeny, kubeconfigSecretName: a, config: {}}",
	}, ", ") + "]",
	"issuer":            urls,
	"acceptedIssuers[]": urls,
	"url":               urls,
	"apiAudiences[]":    `[kubernetes, "a,b"]`,
	"tlsMinVersion":     `[VersionTLS12, VersionTLS13]`,
	"encryptionConfig.resources[]": `[configmaps, configmaps., secrets, secrets., deployments.apps, "*.apps", events.events.k8s.io, ingresses.extensions,
		apiserveripinfo, serviceipallocations, servicenodeportallocations]`,
	"encryptionAtRest.resources[]":   `[configmaps, deployments.apps]`,
	"encryptionConfig.provider.type": `[aescbc, aesgcm, secretbox]`,
	"encryptionAtRest.provider.type": `[aescbc, secretbox]`,
	"maxTokenExpiration":             `[719h, 720h, 2160h, 2161h]`,
	"eventTTL":                       `[24h, 24h1s]`,
	"maxMutatingInflight":            `[2500, 2501, -1]`,
	"maxNonMutatingInflight":         `[5000, 5001, -1]`,
	"apiGroup":                       `[apps, Apps, "a#b", "a,b", a.b]`,
	"minAllowed":                     amounts,
	"maxAllowed":                     amounts,
	"kubeScheduler.profile":          `[balanced, bin-packing]`,
	"kubeMaxPDVols":                  `["1", "0", "+5", many]`,
	"kubeProxy.mode":                 `[IPTables, IPVS, NFTables]`,
	"expander":                       `[least-nodes, "priority,random", "most-pods, random", least-waste]`,
	"startupTaints[]":                taintKeys,
	"statusTaints[]":                 taintKeys,
	"ignoreTaints[]":                 taintKeys,

	"cpuManagerPolicy":               `[none, static]`,
	"maxPods":                        `[0, 14, 15, 62, 63, 110, 254, 255, 510, 40000]`,
	"podPidsLimit":                   `[99, 100]`,
	"imageMinimumGCAge":              `[-500ms, -1s, 2m]`,
	"streamingConnectionIdleTimeout": `[29s, 30s, 4h, 4h1s]`,
	"swapBehavior":                   `[NoSwap, LimitedSwap, UnlimitedSwap]`,
	"evictionHard.memoryAvailable":   thresholds,
	"evictionHard.nodeFSAvailable":   thresholds,
	"evictionSoft.imageFSAvailable":  thresholds,
	"evictionSoft.imageFSInodesFree": thresholds,

	"imagePullCredentialsVerificationPolicy": `[NeverVerify, NeverVerifyPreloadedImages, NeverVerifyAllowlistedImages, NeverVerifyAllowlistedImages, AlwaysVerify]`,
	"preloadedImagesVerificationAllowlist[]": `[a.example/b, a.example/*, " a/*", "/*", "a*/*", "a*", "a.example:5000/b", "b:1", "a/B", "a "]`,

	"preloadedImagesVerificationAllowlist": `[["", "b@sha256:` + strings.Repeat("a", 64) + `", "b:1@sha256:` + strings.Repeat("a", 64) + `"], [a.example/*, "/*"]]`,

	"ipFamilies":                          `[[IPv4], [IPv6], [IPv4, IPv6], [IPv6, IPv4]]`,
	"ipFamilies[]":                        `[IPv4, IPv6]`,
	"spec.networking.nodes":               networks,
	"spec.networking.pods":                networks,
	"spec.networking.services":            networks,
	"nodes[]":                             networks,
	"pods[]":                              networks,
	"services[]":                          networks,
	"egressCIDRs[]":                       networks,
	"loadBalancerSourceRanges[]":          networks,
	"nodeCIDRMaskSize":                    masks,
	"nodeCIDRMaskSizeIPv6":                masks,
	"externalTrafficPolicy":               `[Cluster, Local]`,
	"authenticationMode":                  `[token, basic]`,
	"providers[].type":                    `[aws-route53, unmanaged, azure-dns]`,
	"providers[].secretName":              `[route53, route53, other]`,
	"providers[].credentialsRef":          references,
	"providers[]":                         `[{type: aws-route53, secretName: route53}, {type: unmanaged, primary: true}, {primary: true}, {type: unmanaged, secretName: a}]`,
	"backup.credentialsRef":               references,
	"backup.provider":                     `[aws, gcp]`,
	"credentialsRef.namespace":            `[garden, garden-shop]`,
	"workers[]":                           `[{name: extra, minimum: 1, maximum: 1, zones: [eu-west-1a, eu-west-1b], machine: {type: a, image: {name: a, version: 1.0.0}}}]`,
	"workers[].name":                      `[general, batch, fifteen-letters, sixteen--letters]`,
	"workers[].maximum":                   `[0, 1, 2, 3]`,
	"updateStrategy":                      `[AutoRollingUpdate, AutoInPlaceUpdate, ManualInPlaceUpdate]`,
	"maxUnavailable":                      `[0, 1, "0", "1", "0%", "100%", "101%", "99999999999999999999%"]`,
	"architecture":                        `[amd64, arm64]`,
	"volume.size":                         `[50Gi, 0Gi, 50G, Gi, 1.5Gi]`,
	"dataVolumes[]":                       `[{name: kubelet, size: 10Gi}]`,
	"kubeletDataVolumeName":               `[kubelet]`,
	"cri.name":                            `[containerd, docker]`,
	"taints[].key":                        taintKeys,
	"effect":                              `[NoSchedule, PreferNoSchedule, NoExecute]`,
	"zones[]":                             `[eu-west-1a, eu-west-1b, eu-west-1c]`,
	"controlPlane.zones":                  `[[eu-west-1a], [eu-west-1b], [eu-west-1a, eu-west-1b, eu-west-1c], [eu-west-1b, eu-west-1c, eu-west-1d]]`,
	"failureTolerance.type":               `[node, zone]`,
	"priority":                            `[-2, -1]`,
	"sysctls{key}":                        `[vm.swappiness, "net.*.a", "net.*", "_a.b", "a._b", "a.b_", "a..b", "net/ipv4/a", ` + strings.Repeat("a", 255) + ".b, b." + strings.Repeat("a", 256) + ", " + strings.Repeat("a.", 2043) + "a]",
	"begin":                               times,
	"timeWindow.end":                      times,
	"start":                               crons,
	"schedules[].end":                     crons,
	"location":                            `[UTC, Local, Asia/Tokyo, Europe, ../etc, Europe/Walldorf]`,
	"rotationPeriod":                      `[0s, 29m, 30m, 2160h, 2161h]`,
	"emailReceivers[]":                    `[oncall@example.com, a@b.c, a@b@example.com, "@example.com", "a b@x-1.example.com", a@example.c0m]`,
	"commonSuffixes[]":                    `[example.com, .example.com, example.com., .com, com., ., Example.com]`,
	"autoscaling.mode":                    `[horizontal, cluster-proportional]`,
	"phase":                               `[Preparing, PreparingWithoutWorkersRollout, WaitingForWorkersRollout, Prepared, Prepared, Completing, Completed]`,
	"status.lastOperation":                `[{type: Reconcile, state: Failed}, {type: Create, state: Succeeded}, {type: Create, state: Processing}, {type: Restore, state: Succeeded}, {type: Delete}]`,
	"codes[]":                             `[ERR_INFRA_UNAUTHORIZED, ERR_INFRA_QUOTA_EXCEEDED, ERR_CONFIGURATION_PROBLEM]`,
	"inPlaceUpdates.pendingWorkerUpdates": `[{autoInPlaceUpdate: [batch]}, {manualInPlaceUpdate: [general, batch]}, {}]`,
}
