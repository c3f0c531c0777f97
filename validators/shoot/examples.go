package shoot

import _ "embed"

var (
	//go:embed samples/shoot.yaml
	sample string
	//go:embed samples/workerless.yaml
	workerlessSample string
	//go:embed samples/selfhosted.yaml
	selfHostedSample string
	//go:embed samples/managedseedset.yaml
	seedSetSample string
)

// Changes and parameters that many examples start from.
const (
	on134      = "spec.kubernetes.version: 1.34.3\n"
	on133      = "spec.kubernetes.version: 1.33.5\nspec.provider.workers[1].kubernetes: null\n"
	scheduled  = "spec.seedName: aws-eu1\n"
	deleting   = "metadata.deletionTimestamp: \"2026-06-01T12:00:00Z\"\n"
	reconciled = "status.lastOperation: {type: Reconcile, state: Succeeded}\n" +
		"status.credentials.encryptionAtRest: {resources: [configmaps], provider: {type: aescbc}}\n"
	inPlacePool   = "spec.provider.workers[1].updateStrategy: AutoInPlaceUpdate\n"
	inPlaceGateOn = "featureGates: {InPlaceNodeUpdates: true}"
)

// The related objects of examples. Each ends inside its spec, so that lines can be added.
const (
	awsProfile = `apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec:
  type: aws
  kubernetes:
    versions: [{version: 1.35.2}, {version: 1.35.1, expirationDate: "2025-06-30T23:59:59Z"}, {version: 1.34.3}]
  machineImages:
    - name: gardenlinux
      versions:
        - version: 1877.4.0
          architectures: [amd64, arm64]
          cri: [{name: containerd, containerRuntimes: [{type: gvisor}]}]
          kubeletVersionConstraint: < 1.36
        - {version: 1592.9.0, expirationDate: "2025-06-30T23:59:59Z"}
  machineTypes:
    - {name: m6i.large, cpu: "2", memory: 8Gi}
    - {name: c7g.2xlarge, cpu: "8", memory: 16Gi, architecture: arm64}
  volumeTypes: [{name: gp3, minSize: 20Gi}]
  regions:
    - name: eu-west-1
      zones: [{name: eu-west-1a}, {name: eu-west-1b, unavailableMachineTypes: [c7g.2xlarge]}]
      accessRestrictions: [{name: eu-only}]
  limits: {maxNodesTotal: 20}
`
	seedHead = "apiVersion: core.gardener.cloud/v1beta1\nkind: Seed\n"
	seedSpec = `spec:
  provider: {type: aws, region: eu-west-1, zones: ` + threeZones + `}
  networks: {pods: 10.128.0.0/12, services: 10.160.0.0/16}
`
	euSeed      = seedHead + "metadata: {name: aws-eu1, labels: {area: eu}}\n" + seedSpec
	deletedSeed = seedHead + "metadata: {name: aws-eu1, deletionTimestamp: \"2026-06-01T12:00:00Z\"}\n" + seedSpec

	projectHead    = "apiVersion: core.gardener.cloud/v1beta1\nkind: Project\n"
	shopProject    = projectHead + "metadata: {name: shop}\nspec:\n  namespace: garden-shop\n  tolerations: {whitelist: [{key: tier, value: gold}]}\n"
	deletedProject = projectHead + "metadata: {name: shop, deletionTimestamp: \"2026-06-01T12:00:00Z\"}\nspec:\n  namespace: garden-shop\n"
)
