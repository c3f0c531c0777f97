package shoot

import (
	"testing"

	"github.com/fieldgate/fieldgate/validators"
)

// TestAnExemptionHidesNothing has a case for each place at which one finding could end the search for others.
func TestAnExemptionHidesNothing(t *testing.T) {
	const (
		update     = validators.AsUpdate
		ref        = "credentialsRef: {apiVersion: v1, kind: Secret, name: a}"
		badKubelet = "spec.kubernetes.kubelet.podPidsLimit: 1\n"
	)
	for _, test := range []struct {
		exempt *validators.Rule
		validators.Example
		errors []string
	}{
		{ruleFrozenSpec, validators.Example{As: update, Before: deleting, Change: "spec.region: us-east-1"}, []string{"region region"}},
		{
			ruleWorkerlessChange,
			validators.Example{Base: workerlessSample, As: update, Change: `
				spec.provider: {type: gcp, workers: [{name: a, maximum: 1, machine: {type: large, image: {name: linux, version: 1.0.0}}}]}
				spec.credentialsBindingName: gcp
				spec.networking.type: calico`},
			[]string{"node-mask kubernetes.kubeControllerManager.nodeCIDRMaskSize", "network-type networking.type", "provider-type provider.type"},
		},
		{ruleWorkerless, validators.Example{Base: workerlessSample, Change: badKubelet}, []string{"kubelet kubernetes.kubelet.podPidsLimit"}},
		{
			ruleVersion,
			validators.Example{Change: "spec.kubernetes.version: null\n" + apiServerPath + ".eventTTL: 48h\n" + firstPlugin + ": {name: NodeRestriction, disabled: true}"},
			[]string{"admission-plugin kubernetes.kubeAPIServer.admissionPlugins[0]", "api-server-limits kubernetes.kubeAPIServer.eventTTL"},
		},
		{ruleRemovedField, validators.Example{Change: "spec.addons.kubernetesDashboard.enabled: true"}, []string{"addon-purpose addons"}},
		{ruleRemovedField, validators.Example{Change: "spec.secretBindingName: a"}, []string{"credentials-binding secretBindingName"}},
		{
			ruleRemovedField,
			validators.Example{Change: apiServerPath + ".watchCacheSizes.default: -1\nspec.kubernetes.kubeScheduler.kubeMaxPDVols: many"},
			[]string{"watch-cache kubernetes.kubeAPIServer.watchCacheSizes.default", "kube-scheduler kubernetes.kubeScheduler.kubeMaxPDVols"},
		},
		{ruleRemovedField, validators.Example{Change: "spec.dns.providers: [{type: a, secretName: b, " + ref + "}]"}, []string{"dns-credentials dns.providers[0].secretName"}},
		{ruleOperation, validators.Example{Change: operationPath + ": future;rotate-ca-complete"}, []string{"rotation-state " + operationPath}},
		{ruleOperationConflict, validators.Example{Change: operationPath + ": retry;rollout-workers=gpu"}, []string{"rollout-pools " + operationPath}},
		{ruleSelfHosted, validators.Example{Base: selfHostedSample, Change: "spec.hibernation.schedules: [{start: soon}]"}, []string{"hibernation-schedule hibernation.schedules[0].start"}},
		{
			ruleSelfHostedChange,
			validators.Example{Base: selfHostedSample, As: update, Before: withBackup, Change: firstPool + ".name: masters\n" + backupPath + ": null"},
			[]string{"control-plane-backup provider.workers[0].controlPlane.backup"},
		},
		{ruleIPFamilies, validators.Example{Change: "spec.networking.ipFamilies: [IPv4, IPv4]\nspec.networking.nodes: all"}, []string{"network-range networking.nodes"}},
		{ruleDomain, validators.Example{As: update, Before: scheduled + route53, Change: "spec.dns: null"}, []string{"primary-dns-provider-change dns.providers"}},
		{
			rulePlugin,
			validators.Example{Change: apiServerPath + ".admissionPlugins: [{}, {name: PersistentVolumeLabel, config: {a: b}}]"},
			[]string{"admission-plugin-config kubernetes.kubeAPIServer.admissionPlugins[1].config"},
		},
		{
			rulePluginConfig,
			validators.Example{Change: firstPlugin + ": {name: AlwaysPullImages, kubeconfigSecretName: a}"},
			[]string{"admission-plugin-secret kubernetes.kubeAPIServer.admissionPlugins[0].kubeconfigSecretName"},
		},
		{
			ruleDNSProviders,
			validators.Example{Parameters: "profile: strict", Change: "spec.dns.providers: [{type: a, " + ref + "}, {type: a, " + ref + "}]"},
			[]string{"dns-provider-name dns.providers[1]"},
		},
		{
			ruleIPFamilies,
			validators.Example{As: update, Parameters: "profile: strict", Change: "spec.networking.ipFamilies: [IPv4, IPv4]"},
			[]string{"immutable-ip-families networking.ipFamilies"},
		},
		{
			ruleProxyMode,
			validators.Example{Parameters: "profile: strict", Before: "spec.kubernetes.version: 1.32.0\n" + secondPool + ".kubernetes: null", Change: "spec.kubernetes.kubeProxy: {mode: NFTables, featureGates: {NFTablesProxyMode: false}}"},
			[]string{"legacy-proxy-mode kubernetes.kubeProxy.mode"},
		},
		{
			ruleWorkerSkew,
			validators.Example{Parameters: "profile: strict", Before: "spec.kubernetes.version: 1.27.5", Change: secondPool + ".kubernetes.version: 1.23.0"},
			[]string{"legacy-worker-skew provider.workers[1].kubernetes.version"},
		},
	} {
		test.Parameters += "\nexempt: [shoot/supported-kubernetes, " + test.exempt.ID + "]"
		t.Run(test.exempt.ID, scenario{Example: test.Example, errors: test.errors}.run)
	}
}

func TestAnOldFaultHidesNothing(t *testing.T) {
	runAll(t, map[string]scenario{
		"a plugin without a name": {
			Example: validators.Example{As: validators.AsUpdate, Before: firstPlugin + ": {}", Change: apiServerPath + ".admissionPlugins[1]: {name: NodeRestriction, disabled: true}"},
			errors:  []string{"admission-plugin kubernetes.kubeAPIServer.admissionPlugins[0].name (preexisting)", "admission-plugin kubernetes.kubeAPIServer.admissionPlugins[1]"},
		},
		"a cloud profile without a name": {
			Example: validators.Example{As: validators.AsUpdate, Before: "spec.cloudProfile.name: null", Change: "spec.cloudProfile.kind: Profile"},
			errors:  []string{"cloud-profile cloudProfile.kind", "cloud-profile cloudProfile.name (preexisting)"},
		},
		"an address without a name": {
			Example: validators.Example{As: validators.AsStatusUpdate, Before: "status.advertisedAddresses: [{url: 'https://a'}]", Change: "status.advertisedAddresses[0].url: 'http://a'"},
			errors:  []string{"advertised-addresses status.advertisedAddresses[0].name (preexisting)", "advertised-addresses status.advertisedAddresses[0].url"},
		},
	})
}
