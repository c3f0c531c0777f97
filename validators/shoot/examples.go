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
