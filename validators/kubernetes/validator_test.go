package kubernetes_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/fieldgate/fieldgate/internal/testkit/builtintest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/kubernetes"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

var (
	mutants = flag.Int("mutants", 10, "how many mutants of each sample to try")
	seed    = flag.Uint64("seed", 1, "the seed of the mutants")

	validator = kubernetes.New(kubernetes.Options{})
)

// The library logs some malformed addresses.
func init() { klog.SetLogger(logr.Discard()) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// outcome is a verdict in short: its result, and "RULE FIELD" for each finding.
func outcome(verdict validators.Verdict) string {
	parts := []string{string(verdict.Result)}
	for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
		part := strings.TrimPrefix(f.Rule, "kubernetes/") + " " + f.Field
		if f.Preexisting {
			part = "old " + part
		}
		if f.Ratcheted {
			part = "ratcheted " + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

// sampleOf returns the first sample of a kind, or the one of KIND/NAME.
func sampleOf(t testing.TB, samples []builtintest.Sample, name string) string {
	i := slices.IndexFunc(samples, func(s builtintest.Sample) bool { return s.GetKind() == name || s.GetKind()+"/"+s.GetName() == name })
	if i < 0 {
		t.Fatalf("there is no sample %s", name)
	}
	return string(must(json.Marshal(samples[i].Object)))
}

func TestExamples(t *testing.T) { validatortest.Examples(t, validator) }

func TestIndependence(t *testing.T) {
	kind := validatortest.Prerequisite{Rule: &validators.Rule{ID: "kubernetes/unknown-kind"}}
	for _, name := range strings.Fields("duplicate field-type forbidden immutable invalid reference required size unknown-field unsupported warning") {
		kind.Of = append(kind.Of, &validators.Rule{ID: "kubernetes/" + name})
	}
	validatortest.Independence(t, validator, kind)
}

func TestProperties(t *testing.T) {
	rng := rand.New(rand.NewPCG(*seed, 0))
	var reviews []validators.Review
	for _, sample := range builtintest.Samples(t) {
		old := must(json.Marshal(sample.Object))
		for i := range *mutants {
			review := validators.Review{Operation: validators.Create, Manifest: i%2 == 0}
			switch i % 5 {
			case 1:
				review.Operation, review.Manifest = validators.Stored, false
			case 2, 3:
				review.Operation, review.OldObject = validators.Update, old
			}
			mutant := sample.Mutant(rng, sample.Unstructured, i%10 == 6 && sample.HasStatus())
			// Each is tried as an update too, which needs a name.
			mutant.SetName(cmp.Or(mutant.GetName(), sample.GetName()))
			review.Object = must(json.Marshal(mutant))
			reviews = append(reviews, review)
		}
	}
	validatortest.Properties(t, validator, reviews)
}

func TestVersionsAndKinds(t *testing.T) {
	set := ruletest.Set(t, kubernetes.New(kubernetes.Options{DefinedKinds: func(group string) []string {
		return map[string][]string{"example.com": {"HTTPRoute", "TCPRoute", "L3Policy", "VPC"}, "extensions.gardener.cloud": {"Novelty"}}[group]
	}}))
	for _, test := range []struct{ typeMeta, clusterVersion, want, says string }{
		{"policy/v1beta1 PodDisruptionBudget", "", "invalid; api-version apiVersion", "removed in Kubernetes 1.25; use policy/v1"},
		{"policy/v1beta1 PodDisruptionBudget", "v1.24.17-eks", "valid; deprecated-version apiVersion", "removed in 1.25; use policy/v1"},
		{"policy/v1 PodDisruptionBudget", "1.20", "invalid; api-version apiVersion", "until Kubernetes 1.21; use policy/v1beta1"},
		{"policy/v1 PodDisruptionBudget", "1.3", "unchecked", "quotes"},
		{"policy/v1 PodDisruptionBudget", "latest", "unchecked", "clusterVersion must be"},
		{"policy/v1beta1 PodSecurityPolicy", "", "invalid; api-version apiVersion", "Pod Security admission"},
		{"policy/v1beta1 PodSecurityPolicy", "1.24", "unchecked", "removed in Kubernetes 1.25"},
		{"extensions/v1beta1 NetworkPolicy", "", "invalid; api-version apiVersion", "use networking.k8s.io/v1"},
		{"autoscaling/v2beta1 HorizontalPodAutoscaler", "", "invalid; api-version apiVersion", "use autoscaling/v2"},
		{"resource.k8s.io/v1beta1 DeviceClass", "1.38", "invalid; api-version apiVersion", "use resource.k8s.io/v1"},
		{"resource.k8s.io/v1alpha1 ResourceClaim", "", "invalid; api-version apiVersion", "removed in Kubernetes 1.27; use resource.k8s.io/v1"},
		{"resource.k8s.io/v1alpha2 ResourceClaimParameters", "1.30", "unchecked", "removed in Kubernetes 1.31"},
		{"v1 Endpoints", "", "valid; deprecated-version apiVersion", "EndpointSlice"},
		{"apps/v2 Deployment", "", "invalid; api-version apiVersion", "use apps/v1"},
		{"apps/v2 Deployment", "1.40", "unchecked", "apps/v2"},
		{"apps/v1 deployment", "1.40", "invalid; unknown-kind kind", `"Deployment"`},
		{"apps/v1 Novelty", "", "invalid; unknown-kind kind", "use one of ControllerRevision, DaemonSet"},
		{"apps/v1 Novelty", "1.40", "skipped", ""},
		{"v1 Deployment", "", "invalid; unknown-kind kind", "apps/v1"},
		{"app/v1 Deployment", "", "invalid; unknown-kind kind", "apps/v1"},
		{"networking.k8.io/v1 Ingress", "", "invalid; unknown-kind kind", "a kind of networking.k8s.io/v1"},
		{"networking.x-k8s.io/v1 Ingress", "", "skipped", ""},
		{"v1 Configmap", "", "invalid; unknown-kind kind", `"ConfigMap"`},
		{"serving.knative.dev/v1 Servcie", "", "invalid; unknown-kind kind", `"Service"`},
		{"core.gardener.cloud/v1beta1 shoot", "", "invalid; unknown-kind kind", `"Shoot"`},
		{"example.com/v1 HttpRoute", "", "invalid; unknown-kind kind", `"HTTPRoute"`},
		{"example.com/v1 HTTPRoutes", "", "invalid; unknown-kind kind", `"HTTPRoute"`},
		{"example.com/v1 TLSRoute", "", "skipped", ""},
		{"example.com/v1 L2Policy", "", "skipped", ""},
		{"example.com/v1 VPN", "", "skipped", ""},
		{"extensions.gardener.cloud/v1alpha1 Novelty", "", "skipped", ""},
		{"core.gardener.cloud/v1beta1 Quota", "", "skipped", ""},
		{"authentication.k8s.io/v1 TokenReview", "", "skipped", ""},
		{"lifecycle.k8s.io/v1alpha1 Eviction", "", "skipped", ""},
		{"v1 Config", "", "skipped", ""},
		{"skaffold/v4 Config", "", "skipped", ""},
	} {
		apiVersion, kind, _ := strings.Cut(test.typeMeta, " ")
		verdict := set.Review(t.Context(), validators.Review{
			Operation: validators.Create, Manifest: true,
			Object:     ruletest.JSON(t, "{metadata: {name: a}}", "apiVersion: "+apiVersion, "kind: "+kind),
			Parameters: must(json.Marshal(map[string]string{"clusterVersion": test.clusterVersion})),
		})
		said := verdict.Reason
		for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
			said += f.Message
		}
		if outcome(verdict) != test.want || !strings.Contains(said, test.says) {
			t.Errorf("%s in %q: want %s and %q, got %s and %q", test.typeMeta, test.clusterVersion, test.want, test.says, outcome(verdict), said)
		}
	}
}

func TestAManifestIsJudgedAsApplyWouldLeaveIt(t *testing.T) {
	set, samples := ruletest.Set(t, validator), builtintest.Samples(t)
	const stored = "metadata.uid: u\nmetadata.resourceVersion: '7'\n"
	for _, test := range []struct{ sample, old, change, want string }{
		{"Job", "", "spec.parallelism: 1", "valid"},
		{"Job", "", "spec.template.spec.containers[0].image: other", "invalid; immutable spec.template"},
		{"Service", stored + "spec.clusterIP: 10.0.0.9", "", "valid"},
		{"Service", stored + "spec.clusterIP: 10.0.0.9", "spec.clusterIP: 10.0.0.8", "invalid; immutable spec.clusterIP"},
		{"Service", "", "spec.clusterIP: 10.0.0.8", "valid"},
		{"Service", "", "spec.clusterIP: None", "invalid; immutable spec.clusterIP"},
		{"PersistentVolumeClaim", "", "spec.resources.requests.storage: 1Ti", "valid"},
		{"PersistentVolumeClaim", "", "spec.resources.requests.storage: 1Mi", "invalid; forbidden spec.resources.requests.storage"},
		{"PersistentVolumeClaim", stored + "spec.volumeName: v\nstatus.phase: Bound", "", "valid"},
		{"PersistentVolumeClaim", "spec.volumeName: v", "", "invalid; immutable spec"},
		{"PersistentVolumeClaim", stored + "spec.volumeName: v\n" +
			`metadata.annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"volumeName": "v"}}'}`, "", "invalid; immutable spec"},
		{"Pod/spread", stored + "spec.nodeName: node\nspec.tolerations[1]: {key: node.kubernetes.io/not-ready, operator: Exists}", "", "valid"},
		{"ReplicaSet", stored + "spec.template.spec.containers: [{name: proxy, image: p}, {name: worker, image: w}]",
			"spec.template.spec.containers[0].imagePullPolicy: Often", "invalid; unsupported spec.template.spec.containers[0].imagePullPolicy"},
		{"ReplicaSet", "spec.selector.matchLabels.app: wroker", "", "valid; immutable spec.selector"},
		{"Job", "spec.template.spec.restartPolicy: Always", "", "valid"},
		{"Job", "spec.backoffLimit: -1", "spec.template.spec.containers[0].image: other", "valid; immutable spec.template"},
		{"Job", "spec.backoffLimit: -1", "", "valid"},
		{"ReplicaSet", "metadata.name: Worker", "metadata.name: Worker", "invalid; old invalid metadata.name; old warning metadata.name"},
		{"StatefulSet", "", "spec.template.spec.volumes: [{name: data, emptyDir: {}}, {name: Cache}]", "invalid; invalid spec.template.spec.volumes[1].name"},
		{"Role", "rules[0].verbs: []", "rules[0].verbs: []", "invalid; old required rules[0].verbs"},
		{"Pod/spread", "spec.ephemeralContainers: [{name: debug, image: shell}]", "spec.ephemeralContainers: [{name: debug, image: shell}]", "invalid; old forbidden spec.ephemeralContainers"},
		{"PersistentVolumeClaim", "spec.resources.requests: {}", "spec.resources.requests: {}", "invalid; old required spec.resources.requests[storage]"},
		{"Job", "", "colour: {a: b}", "invalid; unknown-field colour"},
		{"PodDisruptionBudget", "apiVersion: policy/v1beta1", "", "valid"},
	} {
		sample := sampleOf(t, samples, test.sample)
		verdict := set.Review(t.Context(), validators.Review{
			Operation: validators.Update, Manifest: true, Object: ruletest.JSON(t, sample, test.change), OldObject: ruletest.JSON(t, sample, test.old),
		})
		if outcome(verdict) != test.want {
			t.Errorf("%s from %q to %q: want %s, got %+v", test.sample, test.old, test.change, test.want, verdict)
		}
	}
}

func TestANodePortIsAPort(t *testing.T) {
	set := ruletest.Set(t, validator)
	const service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}"
	for change, want := range map[string]string{
		"spec.ports[0].nodePort: 65535":   "valid",
		"spec.ports[0].nodePort: 300080":  "invalid; invalid spec.ports[0].nodePort",
		"spec.ports[0].nodePort: -1":      "invalid; invalid spec.ports[0].nodePort",
		"spec.healthCheckNodePort: 65536": "invalid; invalid spec.healthCheckNodePort",
	} {
		verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: ruletest.JSON(t, service, change)})
		if outcome(verdict) != want {
			t.Errorf("%s: want %s, got %+v", change, want, verdict)
		}
	}
}

func TestADroppedStoredVersionNamesItsRemedy(t *testing.T) {
	crd := sampleOf(t, builtintest.Samples(t), "CustomResourceDefinition")
	verdict := ruletest.Set(t, validator).Review(t.Context(), validators.Review{
		Operation: validators.Update, Manifest: true, Object: []byte(crd), OldObject: ruletest.JSON(t, crd, "metadata.uid: u", "status.storedVersions: [v0]"),
	})
	if len(verdict.Errors) != 1 || !strings.Contains(verdict.Errors[0].Message, "storage version migration") {
		t.Errorf("got %+v", verdict)
	}
}

func TestStoredObjects(t *testing.T) {
	set, samples := ruletest.Set(t, validator), builtintest.Samples(t)
	for _, test := range []struct{ sample, change, want string }{
		{"ReplicaSet", "status.replicas: -1", "invalid; invalid status.replicas; invalid status.fullyLabeledReplicas; invalid status.readyReplicas; invalid status.availableReplicas"},
		{"Pod/spread", "spec.ephemeralContainers: [{name: debug, image: shell}]", "valid"},
		{"Endpoints", "subsets[0].addresses[0].ip: 192.000.2.7", "valid; deprecated-version apiVersion; ratcheted invalid subsets[0].addresses[0].ip; warning subsets[0].addresses[0].ip"},
	} {
		verdict := set.Review(t.Context(), validators.Review{Object: ruletest.JSON(t, sampleOf(t, samples, test.sample), "metadata.uid: u", test.change)})
		got, want := strings.Split(outcome(verdict), "; "), strings.Split(test.want, "; ")
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s with %s: want %s, got %s", test.sample, test.change, test.want, outcome(verdict))
		}
	}
}

func TestAnExcusedFaultHidesNothingSilently(t *testing.T) {
	set, samples := ruletest.Set(t, validator), builtintest.Samples(t)
	const exempt, waived = `{"exempt": ["kubernetes/invalid"]}`, `{"waivers": [{"rule": "kubernetes/*", "field": "spec", "reason": "later"}]}`
	manyErrors := "spec.containers[0].env: [" + strings.Repeat("{name: a=b},", 201) + "]"
	for _, test := range []struct{ sample, change, parameters, want string }{
		// The server validates no Service whose addresses it cannot allocate.
		{"Service", "spec.clusterIP: none", exempt, "unchecked"},
		{"Service", "spec.clusterIP: none", waived, "invalid; invalid spec.clusterIP"},
		{"Pod/spread", manyErrors, exempt, "valid; warning "},
		{"Pod/spread", manyErrors, waived, "valid; warning "},
	} {
		for _, operation := range []validators.Operation{validators.Create, validators.Stored} {
			object := ruletest.JSON(t, sampleOf(t, samples, test.sample), test.change)
			if got := outcome(set.Review(t.Context(), validators.Review{Operation: operation, Object: object, Parameters: []byte(test.parameters)})); got != test.want {
				t.Errorf("%q of %.40s with %s: want %q, got %q", operation, test.change, test.parameters, test.want, got)
			}
		}
	}
}

func TestNoMessageQuotesASecret(t *testing.T) {
	set, samples := ruletest.Set(t, validator), builtintest.Samples(t)
	const env = "spec.containers[0].env: "
	for _, test := range []struct{ sample, old, change string }{
		{"Pod/spread", env + "[{name: A, value: hunter1}]", env + "[{name: A, value: hunter2}]"},
		{"Pod/spread", "", env + "[{name: A, value: hunter2, valueFrom: {}}, {name: A, value: hunter3}]"},
		{"Job", "", "spec.template.spec.containers[0].env: [{name: A, value: hunter2}]"},
		{"Secret", "immutable: true", "immutable: true\nstringData.password: hunter2"},
		{"Secret", "", "data.user: hunter2!"},
		{"Secret", "", "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: '§hunter2'}"},
		{"Secret", "", "type: kubernetes.io/tls\nstringData: {tls.key: a, tls.crt: \"-----BEGIN hunter2-----\\n-----END hunter2-----\\n\"}"},
	} {
		sample := sampleOf(t, samples, test.sample)
		review := validators.Review{Operation: validators.Update, Manifest: true, Object: ruletest.JSON(t, sample, test.change), OldObject: ruletest.JSON(t, sample, test.old)}
		verdict := set.Review(t.Context(), review)
		if text := string(must(json.Marshal(verdict))); verdict.Result != validators.Invalid || strings.Contains(text, "hunter") || strings.Contains(text, "invalid character") {
			t.Errorf("%s with %s: %s", test.sample, test.change, text)
		}
	}
}

func TestAnAuditAsksByNameAndNeverForSecrets(t *testing.T) {
	set := ruletest.Set(t, kubernetes.New(kubernetes.Options{Audit: true}))
	for _, sample := range builtintest.Samples(t) {
		kind := sample.GroupVersionKind()
		if len(set.Claimants(kind, "")) > 0 || (len(set.Claimants(kind, "kubernetes")) == 0) != (kind.Kind == "Secret" || kind.Group == "events.k8s.io") {
			t.Errorf("%s: claimed by %v, and on request by %v", kind, set.Claimants(kind, ""), set.Claimants(kind, "kubernetes"))
		}
	}
}
