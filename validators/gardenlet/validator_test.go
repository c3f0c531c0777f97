package gardenlet

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func TestRuleExamples(t *testing.T) {
	validatortest.Examples(t, New())
}

func TestNoFaultHidesAnother(t *testing.T) {
	validatortest.Independence(t, New(),
		// These examples replace the range that the other would overlap.
		validatortest.Prerequisite{Rule: ruleNetwork, Of: []*validators.Rule{ruleOverlap}},
		validatortest.Prerequisite{Rule: ruleReservedRange, Of: []*validators.Rule{ruleOverlap}})
}

func TestSamplesAreValidHoweverSubmitted(t *testing.T) {
	set := ruletest.Set(t, New())
	for _, sample := range []string{sampleConfiguration, sampleConfigMap, sampleSeed, sampleGardenlet, sampleManagedSeed, sampleManagedSeedSet} {
		object := ruletest.JSON(t, sample)
		for _, operation := range []validators.Operation{validators.Create, validators.Update, validators.Stored} {
			for _, manifest := range []bool{false, true} {
				review := validators.Review{Operation: operation, Manifest: manifest, Object: object, OldObject: object, Parameters: []byte(`{"profile": "strict"}`)}
				if verdict := set.Review(t.Context(), review); verdict.Result != validators.Valid || len(verdict.Warnings) > 0 {
					t.Errorf("%q, manifest %t: %+v\n%s", operation, manifest, verdict, sample)
				}
			}
		}
	}
}

// summary lists a verdict's findings as "RULE FIELD", with marks for warnings and old findings.
func summary(verdict validators.Verdict) string {
	lines := []string{string(verdict.Result)}
	for i, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
		line := strings.TrimPrefix(f.Rule, "gardenlet/") + " " + f.Field
		if i >= len(verdict.Errors) {
			line += " (warning)"
		}
		if f.Preexisting {
			line += " (old)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestVerdicts(t *testing.T) {
	const (
		managed = "spec.gardenlet.config.seedConfig.spec"
		// What Gardener adds to sampleManagedSeed before it stores it.
		admitted = `metadata: {name: aws-eu1, namespace: garden, uid: 0b5c, resourceVersion: "7", generation: 3, creationTimestamp: "2026-01-01T00:00:00Z"}
		` + managed + `.networks: {pods: 10.1.0.0/16, services: 10.2.0.0/16, nodes: 10.3.0.0/16}
		` + managed + `.ingress: {domain: ingress.example.com, controller: {kind: nginx}}
		` + managed + `.dns.provider: {type: aws-route53, credentialsRef: ` + secretRef + `}`
		overlapAndMalformed = "spec.networks: {pods: 10.1.0.0/16, services: 10.1.0.0/24, nodes: x}"
		gaps                = managed + ".ingress: {controller: {kind: nginx}}\n" + managed + ".backup: {credentialsRef: " + secretRef + "}"
	)
	set := ruletest.Set(t, New())
	for name, c := range map[string]struct {
		base, change, old, parameters string
		manifest                      bool
		want                          string
	}{
		"path through a Gardenlet":   {base: sampleGardenlet, change: "spec.config.logLevel: warn", want: "invalid; log spec.config.logLevel"},
		"path through a ManagedSeed": {base: sampleManagedSeed, change: "spec.gardenlet.config.logLevel: warn", want: "invalid; log spec.gardenlet.config.logLevel"},
		"unknown field in a wrapper's configuration": {
			base: sampleGardenlet, change: "spec.config.loglevel: info", manifest: true, want: "invalid; unknown-field spec.config.loglevel",
		},
		"configuration of the wrong type": {base: sampleGardenlet, change: "spec.config: [a]", parameters: "profile: strict", want: "invalid; field-type spec.config"},
		"configuration of another kind":   {base: sampleGardenlet, change: "spec.config: {kind: Seed, spec: {}}", manifest: true, want: "invalid; config-kind spec.config.kind; unknown-field spec.config.spec"},
		"another kind, exempt":            {base: sampleGardenlet, change: "spec.config: {kind: Config, logLevel: warn}", parameters: "exempt: [gardenlet/config-kind]", want: "invalid; log spec.config.logLevel"},
		"an overlap behind a malformed range": {
			base: sampleSeed, change: overlapAndMalformed, want: "invalid; seed-network spec.networks.nodes; seed-network-overlap spec.networks.services",
		},
		"Gardener stops at the range": {base: sampleSeed, change: overlapAndMalformed, parameters: "profile: upstream", want: "invalid; seed-network spec.networks.nodes"},
		"unless that is exempt": {
			base: sampleSeed, change: overlapAndMalformed, parameters: "profile: upstream\nexempt: [gardenlet/seed-network]", want: "invalid; seed-network-overlap spec.networks.services",
		},
		"a new repeat behind an old one": {
			base: sampleSeed, old: "spec.provider.zones: [a, a]", change: "spec.provider.zones: [a, a, b, b]", parameters: "profile: upstream",
			want: "invalid; seed-provider spec.provider.zones[1] (old); seed-provider spec.provider.zones[3]",
		},
		"no configuration": {base: sampleGardenlet, change: "spec.config: null", want: "valid"},
		"the Shoot template is left alone": {
			base: sampleManagedSeedSet, change: "spec.shootTemplate.spec: {colour: blue, region: 5}\nspec.colour: blue", manifest: true,
			want: "invalid; unknown-field spec.colour",
		},
		"another version":           {base: sampleSeed, change: "apiVersion: core.gardener.cloud/v2", want: "unchecked"},
		"generated name":            {base: sampleSeed, change: "metadata: {generateName: aws-}", manifest: true, want: "valid"},
		"upstream takes a template": {base: sampleConfiguration, change: "seedConfig.metadata: null\nseedConfig.spec.ingress: null\nfeatureGates.HVPA: true", parameters: "profile: upstream", want: "valid"},
		"a gate from the future":    {base: sampleConfiguration, change: "featureGates.Teleport: true", want: "valid; feature-gate featureGates.Teleport (warning)"},
		"a key with dots": {
			base: sampleConfiguration, change: "resources.reserved[example.com/gpu]: 1", want: "invalid; reserved-resources resources.reserved[example.com/gpu]",
		},
		"gaps that the Shoot fills": {base: sampleManagedSeed, change: gaps, manifest: true, want: "valid"},
		"gaps that it did not fill": {
			base: sampleManagedSeed, change: gaps,
			want: "invalid; seed-backup " + managed + ".backup.provider; seed-ingress " + managed + ".dns.provider; seed-ingress " + managed + ".ingress.domain",
		},
		"a backup region that may be needed": {
			base: sampleManagedSeed, change: managed + ".backup: {provider: aws, credentialsRef: " + secretRef + "}", manifest: true,
			want: "valid; needs-shoot " + managed + ".backup.region (warning)",
		},
		"a manifest applied to what Gardener completed": {base: sampleManagedSeed, old: admitted, change: "metadata.namespace: null", manifest: true, want: "valid"},
		"a manifest that moves the pods": {
			base: sampleManagedSeed, old: admitted, change: managed + ".networks.pods: 10.9.0.0/16", manifest: true,
			want: "invalid; seed-immutable " + managed + ".networks.pods",
		},
		"the parent's settings may resolve a conflict": {base: sampleManagedSeed, change: "spec.gardenlet.config.leaderElection.renewDeadline: 20s", want: "valid"},
		"a jitter above the default maximum": {
			base: sampleGardenlet, change: "spec.config.gardenClientConnection.kubeconfigValidity.autoRotationJitterPercentageMin: 95",
			want: "invalid; conflicting-default spec.config.gardenClientConnection.kubeconfigValidity.autoRotationJitterPercentageMin",
		},
		"an old fault and a new one": {
			base: sampleGardenlet, old: "spec.config.logLevel: warn", change: "spec.config.logLevel: warn\nspec.config.logFormat: xml",
			want: "invalid; log spec.config.logFormat; log spec.config.logLevel (old)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			review := validators.Review{Operation: validators.Create, Manifest: c.manifest, Object: ruletest.JSON(t, c.base, c.change), Parameters: ruletest.JSON(t, "{}", c.parameters)}
			if c.old != "" {
				review.Operation, review.OldObject = validators.Update, ruletest.JSON(t, c.base, c.old)
			}
			verdict := set.Review(t.Context(), review)
			if got := summary(verdict); got != c.want {
				t.Errorf("want %s\n got %s\n%+v", c.want, got, verdict)
			}
		})
	}
}

func TestProperties(t *testing.T) {
	reviews := validatortest.Reviews(t, New())
	files := mutantsOf[config.GardenletConfiguration](t, sampleConfiguration)
	for _, file := range files[:60] {
		file.Object = configMapOf(t, map[string]string{"config.yaml": string(file.Object)})
		reviews = append(reviews, file)
	}
	validatortest.Properties(t, New(), slices.Concat(reviews, files,
		mutantsOf[v1beta1.Seed](t, sampleSeed), mutantsOf[management.Gardenlet](t, sampleGardenlet),
		mutantsOf[management.ManagedSeed](t, sampleManagedSeed), mutantsOf[management.ManagedSeedSet](t, sampleManagedSeedSet)))
}

func mutantsOf[T any](t *testing.T, sample string) []validators.Review {
	mutator, err := mutate.New[T](nil, "spec.shootTemplate")
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	reviews := make([]validators.Review, 200)
	for i := range reviews {
		var object map[string]any
		if err := json.Unmarshal(ruletest.JSON(t, sample), &object); err != nil {
			t.Fatal(err)
		}
		for range 5 {
			mutator.Mutate(rng, object)
		}
		reviews[i] = validators.Review{Operation: validators.Create, Manifest: i%2 == 0, Object: marshal(t, object), Parameters: []byte(`{"profile": "strict"}`)}
	}
	return reviews
}

func marshal(t testing.TB, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func FuzzGardenlet(f *testing.F) {
	for _, review := range validatortest.Reviews(f, New()) {
		f.Add([]byte(review.Object), []byte(review.OldObject), review.SubResource != "", review.Manifest)
	}
	set := ruletest.Set(f, New())
	f.Fuzz(func(t *testing.T, object, old []byte, status, manifest bool) {
		review := validators.Review{Operation: validators.Stored, Manifest: manifest, Object: object, Parameters: []byte(`{"profile": "strict"}`)}
		if len(old) > 0 {
			review.Operation, review.OldObject = validators.Update, old
			if status {
				review.SubResource = validators.StatusSubResource
			}
		}
		if verdict := set.Review(t.Context(), review); strings.Contains(verdict.Reason, "panicked") {
			t.Fatal(verdict.Reason)
		}
	})
}

// BenchmarkScale judges a configuration with many handlers, zones and domains: a valid
// one, and an update of a ConfigMap in which every item has an old fault.
func BenchmarkScale(b *testing.B) {
	set := ruletest.Set(b, New())
	withItems := func(count int, prefix string) []byte {
		list := func(format string) string {
			items := make([]string, count)
			for i := range items {
				items[i] = fmt.Sprintf(format, fmt.Sprint(prefix, i))
			}
			return "[" + strings.Join(items, ", ") + "]"
		}
		return ruletest.JSON(b, sampleConfiguration,
			"exposureClassHandlers: "+list("{name: %s}"),
			"seedConfig.spec.provider.zones: "+list("%s"),
			"seedConfig.spec.settings.loadBalancerServices.zones: "+list("{name: %s}"),
			"seedConfig.spec.dns.defaults: "+list("{type: a, domain: %s.example.com, credentialsRef: "+secretRef+"}"))
	}
	for _, factor := range []int{1, 10} {
		ruletest.Measure(b, fmt.Sprintf("%dx", factor), set, validators.Valid, func(n int) validators.Review {
			return validators.Review{Operation: validators.Create, Object: withItems(50*factor, fmt.Sprintf("a%d-", n))}
		})
		ruletest.Measure(b, fmt.Sprintf("faulty-%dx", factor), set, validators.Invalid, func(n int) validators.Review {
			return ruletest.Unchanged(configMapOf(b, map[string]string{"config.yaml": string(withItems(50*factor, fmt.Sprintf("Upper%d-", n)))}))
		})
	}
}
