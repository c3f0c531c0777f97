package shoot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func TestExamples(t *testing.T) {
	validatortest.Examples(t, NewAt(midNovember))
}

func TestSamplesHaveNoFinding(t *testing.T) {
	for _, base := range []string{sample, workerlessSample, selfHostedSample, seedSetSample} {
		for _, submission := range []validators.Submission{validators.AsCreate, validators.AsManifest, validators.AsUpdate, validators.AsStatusUpdate, validators.AsStored} {
			scenario{Example: validators.Example{Base: base, As: submission, Parameters: "profile: strict"}}.run(t)
		}
	}
}

// scenario wants exactly these findings, each as "RULE FIELD" without the common prefixes.
type scenario struct {
	validators.Example
	// manifest makes a manifest of an update. Unlike Change, stored applies only to the old object.
	manifest         bool
	stored           string
	errors, warnings []string
}

func (s scenario) run(t *testing.T) {
	t.Helper()
	review, err := example.Review(New().Describe(), &validators.Rule{Profile: validators.Recommended}, s.Example)
	if err != nil {
		t.Fatal(err)
	}
	review.Manifest = review.Manifest || s.manifest
	if s.stored != "" {
		review.OldObject = ruletest.JSON(t, cmp.Or(s.Base, sample), s.Before, s.stored)
	}
	verdict := ruletest.Set(t, New()).Review(t.Context(), review)
	list := func(findings []validators.Finding) (lines []string) {
		for _, f := range findings {
			line := strings.TrimPrefix(f.Rule, "shoot/") + " " + strings.TrimPrefix(f.Field, "spec.")
			if f.Preexisting {
				line += " (preexisting)"
			}
			lines = append(lines, line)
		}
		return lines
	}
	if verdict.Reason != "" || !slices.Equal(list(verdict.Errors), s.errors) || !slices.Equal(list(verdict.Warnings), s.warnings) {
		t.Errorf("want errors %q and warnings %q, got %+v", s.errors, s.warnings, verdict)
	}
}

func runAll(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, s.run)
	}
}

const (
	hasUID   = "metadata.uid: 7c1e4a52\nmetadata.resourceVersion: \"41\"\nmetadata.generation: 3\n"
	asFilled = hasUID + reconciled + scheduled + `
		metadata.creationTimestamp: "2026-01-05T09:00:00Z"
		metadata.finalizers: [gardener]
		spec.seedSelector.matchLabels: {area: eu}
		spec.maintenance.autoRotation.credentials.etcdEncryptionKey.rotationPeriod: 672h`
	terse = `
		metadata.namespace: null
		spec.cloudProfile.kind: null
		spec.dns: null
		spec.kubernetes.version: "1.35"
		spec.kubernetes.kubeControllerManager: null
		spec.maintenance: null
		spec.networking: {type: calico}
		spec.provider.workers[0].machine.image: null
		spec.provider.workers[1].machine.image.version: "1877"
		spec.provider.workers[1].kubernetes.version: "1.34"
	`
)

func TestManifests(t *testing.T) {
	runAll(t, map[string]scenario{
		"what the server fills in may be missing": {
			Example: validators.Example{As: validators.AsManifest, Change: terse},
			warnings: []string{
				"deferred metadata.namespace", "deferred kubernetes.version", "deferred networking.pods", "deferred networking.services",
				"deferred provider.workers[0].machine.image", "deferred provider.workers[1].kubernetes.version", "deferred provider.workers[1].machine.image",
			},
		},
		"without a version, all else is still judged": {
			Example: validators.Example{As: validators.AsManifest, Change: `
				spec.kubernetes.version: null
				spec.kubernetes.kubelet.featureGates: {Teleport: true, AllowServiceExternalIPs: true}
				spec.provider.workers[1].kubernetes: null
				spec.kubernetes.kubeAPIServer.eventTTL: 48h`},
			errors:   []string{"api-server-limits kubernetes.kubeAPIServer.eventTTL", "feature-gate kubernetes.kubelet.featureGates.Teleport"},
			warnings: []string{"deferred kubernetes.version"},
		},
		"a minor version is enough for removed fields, and allows any patch of a pool": {
			Example:  validators.Example{As: validators.AsManifest, Change: "spec.kubernetes.version: \"1.35\"\nspec.addons: {}\n" + secondPool + ".kubernetes.version: 1.35.9"},
			errors:   []string{"removed-field addons"},
			warnings: []string{"deferred kubernetes.version"},
		},
		"the namespace may turn out to be garden": {
			Example:  validators.Example{As: validators.AsManifest, Base: selfHostedSample, Before: withBackup, Change: "metadata.namespace: null\nspec.purpose: infrastructure"},
			warnings: []string{"deferred metadata.namespace"},
		},
		"applied over the stored Shoot, it keeps what the server filled in": {
			Example:  validators.Example{As: validators.AsUpdate, Before: inPlacePool, Change: terse + kubeletPath + ".maxPods: 200", Parameters: "profile: strict"},
			manifest: true, stored: asFilled,
		},
		"a partial version can still be a downgrade": {
			Example:  validators.Example{As: validators.AsUpdate, Before: secondPool + ": null", Change: `spec.kubernetes.version: "1.34"`},
			manifest: true, stored: asFilled,
			errors:   []string{"version-downgrade kubernetes.version", "version-downgrade provider.workers[0].kubernetes.version"},
			warnings: []string{"deferred kubernetes.version"},
		},
		"against an older manifest, the status is unknown": {
			Example:  validators.Example{As: validators.AsUpdate, Change: encryptionPath + ".resources: []\nspec.region: us-east-1"},
			manifest: true,
			errors:   []string{"region region"},
			warnings: []string{"deferred kubernetes.kubeAPIServer.encryptionConfig.resources"},
		},
		"a template gets nothing filled in, and only its own unknown fields count": {
			Example: validators.Example{As: validators.AsManifest, Base: seedSetSample, Change: `
				spec.colour: blue
				spec.shootTemplate.spec.colour: blue
				spec.shootTemplate.spec.kubernetes.version: null`},
			errors: []string{"unknown-field shootTemplate.spec.colour", "kubernetes-version shootTemplate.spec.kubernetes.version"},
		},
	})
}

func TestWrongTypesAroundATemplate(t *testing.T) {
	inSet := func(change string) validators.Example { return validators.Example{Base: seedSetSample, Change: change} }
	runAll(t, map[string]scenario{
		"the spec":        {Example: inSet("spec: true"), errors: []string{"field-type spec"}},
		"the template":    {Example: inSet("spec.shootTemplate: [a]"), errors: []string{"field-type shootTemplate"}},
		"its metadata":    {Example: inSet("spec.shootTemplate.metadata: 5"), errors: []string{"field-type shootTemplate.metadata"}},
		"half a selector": {Example: inSet("spec.selector.matchLabels.tier: [gold]")},
	})
}

func TestWhatIf(t *testing.T) {
	const legacy = secretBound + `
		spec.cloudProfileName: aws
		spec.addons: {}
		spec.dns.providers: [{type: aws-route53, secretName: a, credentialsRef: {apiVersion: v1, kind: Secret, name: a}}]
		spec.kubernetes.kubeAPIServer.featureGates: {AllowServiceLBStatusOnNonLB: false}
		spec.kubernetes.kubeAPIServer.runtimeConfig: {storagemigration.k8s.io/v1alpha1: true}
		spec.provider.workers[1].kubernetes.version: 1.31.0`
	runAll(t, map[string]scenario{
		"today": {
			Example:  validators.Example{As: validators.AsStored, Change: legacy},
			warnings: []string{"deprecated addons", "deprecated cloudProfileName", "deprecated dns.providers[0].secretName", "supported-kubernetes provider.workers[1].kubernetes.version", "deprecated secretBindingName"},
		},
		"two versions on": {
			Example: validators.Example{As: validators.AsStored, Change: legacy, Parameters: "kubernetesVersion: 1.35"},
			errors: []string{
				"removed-field addons", "removed-field dns.providers[0].secretName",
				"feature-gate kubernetes.kubeAPIServer.featureGates.AllowServiceLBStatusOnNonLB",
				"runtime-config kubernetes.kubeAPIServer.runtimeConfig[storagemigration.k8s.io/v1alpha1]",
				"worker-skew provider.workers[1].kubernetes.version", "removed-field secretBindingName",
			},
			warnings: []string{"upgrade-path kubernetes.version", "supported-kubernetes provider.workers[1].kubernetes.version"},
		},
		"a removed plugin": {
			Example: validators.Example{Before: "spec.kubernetes.version: 1.36.0", Change: firstPlugin + ".name: JobValidation", Parameters: `kubernetesVersion: "1.37"`},
			errors:  []string{"admission-plugin kubernetes.kubeAPIServer.admissionPlugins[0].name"},
		},
		"an update is compared as written": {
			Example: validators.Example{As: validators.AsUpdate, Before: on134, Change: "spec.kubernetes.version: 1.35.0", Parameters: `kubernetesVersion: "1.36"`},
		},
		"past the tables": {
			Example:  validators.Example{Change: "spec.kubernetes.version: 1.98.0\n" + secondPool + ".kubernetes: null", Parameters: `kubernetesVersion: "1.99"`},
			warnings: []string{"upgrade-path kubernetes.version"},
		},
	})
}

func TestStoredShoots(t *testing.T) {
	const (
		badIssuer = serviceAccountsPath + ".acceptedIssuers: ['http://tokens.example.com']\n"
		issuerAt  = "service-account-issuer kubernetes.kubeAPIServer.serviceAccountConfig.acceptedIssuers"
	)
	runAll(t, map[string]scenario{
		"what Gardener adds is no finding": {
			Example: validators.Example{As: validators.AsStored, Change: deleting + inPlacePool + forceDeletionPath + ": \"true\"\n" + asFilled},
		},
		"what is tolerated while unchanged is a warning": {
			Example:  validators.Example{As: validators.AsStored, Change: withNginx + badIssuer},
			warnings: []string{"deprecated addons", "nginx-ingress addons.nginxIngress.enabled", issuerAt + "[0]"},
		},
		"and a new error once the list changes": {
			Example: validators.Example{As: validators.AsUpdate, Before: badIssuer, Change: serviceAccountsPath + ".acceptedIssuers[1]: https://other.example.com"},
			errors:  []string{issuerAt + "[0]"},
		},
		"an unknown gate may be a newer one": {
			Example:  validators.Example{As: validators.AsStored, Change: kubeletPath + ".featureGates.Teleport: true"},
			warnings: []string{"feature-gate kubernetes.kubelet.featureGates.Teleport"},
		},
		"an old fault stays old when pools move": {
			Example: validators.Example{As: validators.AsUpdate, Before: secondPool + ".volume.size: 1G", Change: firstPool + ": null"},
			errors:  []string{"volumes provider.workers[0].volume.size (preexisting)"},
		},
		"a faulty window is mended by leaving it out": {
			Example: validators.Example{As: validators.AsUpdate, Before: "spec.maintenance.timeWindow.end: soon", Change: "spec.maintenance.timeWindow: null"},
		},
		"an upgrade makes a new error of a deprecation": {
			Example: validators.Example{As: validators.AsUpdate, Before: on134 + "spec.addons: {}", Change: "spec.kubernetes.version: 1.35.0"},
			errors:  []string{"removed-field addons"},
		},
	})
}

func TestMetadataAsTheServerPreparesIt(t *testing.T) {
	const owner = "{apiVersion: v1, kind: Secret, name: a, uid: a, controller: true}"
	runAll(t, map[string]scenario{
		"a repeated owner is dropped": {Example: validators.Example{Change: "metadata.ownerReferences: [" + owner + ", " + owner + "]"}},
		"managedFields are rewritten": {Example: validators.Example{Change: "metadata.managedFields: [{operation: Guess}]"}},
		"an update may leave out the namespace and uid": {
			Example: validators.Example{As: validators.AsUpdate, Before: hasUID, Change: "metadata.namespace: null\nmetadata.uid: null"},
		},
		"an update cannot end a deletion": {
			Example: validators.Example{As: validators.AsUpdate, Before: deleting, Change: "metadata.deletionTimestamp: null\nspec.purpose: testing"},
			errors:  []string{"change-during-deletion spec"},
		},
		"a status update is held to it too": {
			Example: validators.Example{As: validators.AsStatusUpdate, Change: "metadata.labels[team]: check out"},
			errors:  []string{"metadata metadata.labels"},
		},
	})
}

func TestWhereGardenerPanics(t *testing.T) {
	runAll(t, map[string]scenario{
		"a pool's version is malformed": {
			Example: validators.Example{Change: secondPool + `.kubernetes.version: ""`},
			errors:  []string{"kubernetes-version provider.workers[1].kubernetes.version"},
		},
		"a malformed version is mended": {Example: validators.Example{As: validators.AsUpdate, Before: "spec.kubernetes.version: latest", Change: "spec.kubernetes.version: 1.35.2"}},
		"a pool with a backup loses its control plane": {
			Example: validators.Example{Base: selfHostedSample, As: validators.AsUpdate, Before: withBackup, Change: firstPool + ".controlPlane: null"},
			errors:  []string{"self-hosted-change provider.workers", "control-plane-backup provider.workers[0].controlPlane.backup"},
		},
		"the mask would need 2^31 bits": {Example: validators.Example{Change: nodeMaskPath + ": -2000000000"}, errors: []string{"node-mask kubernetes.kubeControllerManager.nodeCIDRMaskSize"}},
		"a threshold has a huge exponent": {
			Example: validators.Example{Change: kubeletPath + `.evictionHard.memoryAvailable: "1e-999999999"`},
			errors:  []string{"kubelet-eviction kubernetes.kubelet.evictionHard.memoryAvailable"},
		},
	})
}

func TestNginxConfigFitsAConfigMap(t *testing.T) {
	warnings := []string{"deprecated addons", "nginx-ingress addons.nginxIngress.enabled"}
	ofSize := func(size int) validators.Example {
		return validators.Example{As: validators.AsStored, Before: withNginx, Change: "spec.addons.nginxIngress.config.snippet: " + strings.Repeat("a", size)}
	}
	scenario{Example: ofSize(1 << 20), warnings: warnings}.run(t)
	scenario{Example: ofSize(1<<20 + 1), warnings: warnings, errors: []string{"addon-settings addons.nginxIngress.config"}}.run(t)
}

func TestBadParameters(t *testing.T) {
	for parameters, want := range map[string]string{
		`{"kubernetesVersion": "next"}`:                  "kubernetesVersion must be a version",
		`{"kubernetesVersion": 1.4}`:                     "in quotes",
		`{"kubernetesVersion": ["1.36"]}`:                "kubernetesVersion",
		`{"featureGates": {"InPlaceNodeUpdate": true}}`:  `did you mean "InPlaceNodeUpdates"?`,
		`{"featureGates": {"InPlaceNodeUpdates": "on"}}`: "true or false",
	} {
		verdict := ruletest.Set(t, New()).Review(t.Context(), validators.Review{Object: ruletest.JSON(t, sample), Parameters: []byte(parameters)})
		if verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, want) {
			t.Errorf("%s: want unchecked for %q, got %+v", parameters, want, verdict)
		}
	}
}

func TestMessagesDoNotQuoteURLs(t *testing.T) {
	const url = "https://admin:hunter2@example.com"
	object := ruletest.JSON(t, sample, serviceAccountsPath+": {issuer: '"+url+"/a', acceptedIssuers: ['"+url+"/b']}")
	verdict := ruletest.Set(t, New()).Review(t.Context(), validators.Review{Operation: validators.Create, Object: object})
	if len(verdict.Errors) != 2 || strings.Contains(fmt.Sprint(verdict), "hunter2") {
		t.Errorf("want two errors without the password, got %+v", verdict)
	}
}
