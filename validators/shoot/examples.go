package shoot

import (
	_ "embed"

	"github.com/fieldgate/fieldgate/validators"
)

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

type examples = []validators.Example

// set creates the sample with one value changed. A finding is expected there.
func set(path, value string) validators.Example {
	return validators.Example{Change: path + ": " + value, Field: path}
}

// update is set, as an update of the sample.
func update(path, value string) validators.Example {
	return as(validators.AsUpdate, set(path, value))
}

func as(submission validators.Submission, e validators.Example) validators.Example {
	e.As = submission
	return e
}

func given(before string, e validators.Example) validators.Example {
	e.Before = before
	return e
}

func with(parameters string, e validators.Example) validators.Example {
	e.Parameters = parameters
	return e
}

func on(base string, e validators.Example) validators.Example {
	e.Base = base
	return e
}

// below expects the finding further down than the change.
func below(rest string, e validators.Example) validators.Example {
	e.Field += rest
	return e
}

// naming expects the finding elsewhere than the change.
func naming(path string, e validators.Example) validators.Example {
	e.Field = path
	return e
}
