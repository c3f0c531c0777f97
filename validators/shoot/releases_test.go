package shoot

import (
	"testing"

	"github.com/fieldgate/fieldgate/validators"
)

func TestRemovedFieldsInAManifest(t *testing.T) {
	with := func(parameters string) validators.Example {
		return validators.Example{As: validators.AsManifest, Change: withOIDC, Parameters: parameters}
	}
	unknown := []string{"unknown-field kubernetes.kubeAPIServer.oidcConfig"}
	runAll(t, map[string]scenario{
		"the garden may be older":       {Example: with(""), warnings: unknown},
		"upstream is 1.155":             {Example: with("profile: upstream"), errors: unknown},
		"unknown fields can be errors":  {Example: with("unknownFields: error"), errors: unknown},
		"a named release is sure of it": {Example: with(`gardenerVersion: "1.142"`), errors: []string{"dropped-field kubernetes.kubeAPIServer.oidcConfig"}},
		"no release in the tables has it": {
			Example: validators.Example{Base: selfHostedSample, As: validators.AsManifest, Before: withBackup, Change: backupPath + ".secretRef: {name: backup}"},
			errors:  []string{"unknown-field provider.workers[0].controlPlane.backup.secretRef"},
		},
	})
}

func TestATargetThatTheCloudProfileLacks(t *testing.T) {
	to := func(target string) validators.Example {
		return validators.Example{With: awsProfile, As: validators.AsStored, Change: on134, Parameters: "kubernetesVersion: '" + target + "'"}
	}
	runAll(t, map[string]scenario{
		"a minor version that it has": {Example: to("1.35")},
		"a patch that it has":         {Example: to("1.35.2")},
		"a patch that it lacks":       {Example: to("1.35.9"), warnings: []string{"upgrade-path kubernetes.version"}},
	})
}
