package customresource

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	podregistry "k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

var (
	podsSeed    = flag.Uint64("pods.seed", 1, "seed of the comparison of Pods")
	podsMutants = flag.Int("pods.mutants", 3000, "mutants in the comparison of Pods")
)

const completeTemplate = `
metadata: {labels: {app: worker}, annotations: {team: research}}
spec:
  serviceAccountName: worker
  restartPolicy: OnFailure
  terminationGracePeriodSeconds: 30
  nodeSelector: {disk: ssd}
  tolerations: [{key: gpu, operator: Equal, value: a100, effect: NoSchedule}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: worker}}}]
  securityContext: {runAsUser: 1000}
  volumes: [{name: data, emptyDir: {}}, {name: settings, configMap: {name: settings}}]
  initContainers: [{name: proxy, image: proxy, restartPolicy: Always}]
  containers:
    - name: worker
      image: worker
      ports: [{name: web, containerPort: 8080}]
      env: [{name: MODE, value: train}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
      resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 1Gi}}
      volumeMounts: [{name: data, mountPath: /data}]
      livenessProbe: {httpGet: {path: /, port: web}}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
`

// serverErrors are those of kube-apiserver's strategy for a Pod that is made from the template.
func serverErrors(t *testing.T, document []byte) field.ErrorList {
	apiserver.SetUp()
	var template corev1.PodTemplateSpec
	must(0, utiljson.Unmarshal(document, &template))
	external := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "worker", Namespace: "default", Labels: template.Labels, Annotations: template.Annotations},
		Spec:       template.Spec,
	}
	legacyscheme.Scheme.Default(external)
	if external.Spec.ServiceAccountName == "" {
		external.Spec.ServiceAccountName, external.Spec.DeprecatedServiceAccount = "default", "default"
	}
	pod := &core.Pod{}
	must(0, legacyscheme.Scheme.Convert(external, pod, nil))
	ctx := request.WithRequestInfo(request.WithNamespace(t.Context(), "default"), &request.RequestInfo{IsResourceRequest: true, APIVersion: "v1", Resource: "pods"})
	podregistry.Strategy.PrepareForCreate(ctx, pod)
	return rest.ValidateCreate(ctx, pod, podregistry.Strategy)
}

var aboutSomethingMissing = regexp.MustCompile(`must specify one of|container not found|HugePages require|labelSelector is not set|` +
	"`hostUsers` must be false|hostNetwork must be true|without restartPolicy=Always|non-sidecar|only to privileged|" +
	`less than terminationGracePeriodSeconds \(30\)`)

// isAboutSomethingMissing goes by the error alone, where the validator goes by the object.
func isAboutSomethingMissing(err *field.Error) bool {
	value := string(must(json.Marshal(err.BadValue)))
	isEmpty := value == "0" || value == `""` && err.Type != field.ErrorTypeForbidden || strings.HasSuffix(value, `"LocalhostProfile":""}`)
	return err.Type == field.ErrorTypeRequired || err.Type == field.ErrorTypeNotFound || isEmpty || aboutSomethingMissing.MatchString(err.Detail)
}

// Paths are left out of the comparison, as the server's are not all real.
func isSameFault(f validators.Finding, err *field.Error) bool {
	detail, _, _ := strings.Cut(err.Detail, "\n")
	detail, _, _ = strings.Cut(detail, "terminationGracePeriodSeconds (")
	return f.Type == err.Type && strings.Contains(strings.Join(strings.Fields(f.Message), " "), strings.Join(strings.Fields(detail[:min(len(detail), 200)]), " "))
}

func TestPodsAgreeWithTheServer(t *testing.T) {
	judge := judgeBy(t, ruletest.JSON(t, crtest.JobSetCRD))
	mutator, rng := must(mutate.New[corev1.PodTemplateSpec](nil)), rand.New(rand.NewPCG(*podsSeed, 0))
	var complete map[string]any
	must(0, utiljson.Unmarshal(ruletest.JSON(t, completeTemplate), &complete))

	around := string(jobSet(t, "0"))
	outcomes, differences := map[string]int{}, 0
	for number := 0; number < *podsMutants && differences < 10; number++ {
		template := runtime.DeepCopyJSON(complete)
		if number%2 == 0 {
			mutator.MutateAt(rng, template, number/2)
		}
		for range rng.IntN(2) + number%2 {
			mutator.Mutate(rng, template)
		}
		document := must(json.Marshal(template))
		object := []byte(strings.Replace(around, `{"spec":0}`, string(document), 1))
		var tree any
		must(0, utiljson.Unmarshal(object, &tree))
		verdict, errs := judge(create(object)), serverErrors(t, document)
		differ := func(what string, which any) {
			differences++
			t.Errorf("mutant %d: %s: %+v\nserver: %v\nfieldgate: %+v\n%s", number, what, which, errs, verdict, document)
		}

		findings := slices.Concat(verdict.Errors, verdict.Warnings)
		for _, f := range findings {
			if !slices.ContainsFunc(errs, func(err *field.Error) bool { return isSameFault(f, err) }) {
				differ("the server does not have", f)
			}
			if !ruletest.IsRealPath(tree, f.Field) {
				differ("no real path", f)
			}
		}
		for _, err := range errs {
			if !isAboutSomethingMissing(err) && !slices.ContainsFunc(findings, func(f validators.Finding) bool { return isSameFault(f, err) }) {
				differ("fieldgate does not have", err)
			}
		}
		switch {
		case len(errs) == 0:
			outcomes["both accept"]++
		case len(findings) == 0:
			outcomes["incomplete"]++
		default:
			outcomes["both refuse"]++
		}
	}
	if t.Log(outcomes); len(outcomes) != 3 {
		t.Error("want mutants that are valid, incomplete and faulty")
	}
}
