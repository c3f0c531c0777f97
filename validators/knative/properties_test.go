package knative

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func mutants[T any](t *testing.T, base string, count int) []validators.Review {
	mutator, err := mutate.New[T](nil)
	if err != nil {
		t.Fatal(err)
	}
	parameters := []json.RawMessage{
		ruletest.JSON(t, "profile: strict"),
		ruletest.JSON(t, `{features: {secure-pod-defaults: enabled, multi-container-probing: enabled}, defaults: {revision-cpu-request: 2, revision-memory-limit: 1Mi}}`),
	}
	rng, original := rand.New(rand.NewPCG(5, 1)), ruletest.JSON(t, base)
	reviews := make([]validators.Review, count)
	for i := range reviews {
		var object map[string]any
		if err := utiljson.Unmarshal(original, &object); err != nil {
			t.Fatal(err)
		}
		for range 1 + rng.IntN(4) {
			mutator.Mutate(rng, object)
		}
		text, err := json.Marshal(object)
		if err != nil {
			t.Fatal(err)
		}
		reviews[i] = creating(text)
		reviews[i].Parameters = parameters[i%len(parameters)]
	}
	return reviews
}

func TestProperties(t *testing.T) {
	for name, reviews := range map[string][]validators.Review{
		"examples":      validatortest.Reviews(t, New(nil)),
		"Service":       mutants[service](t, exampleFile(t, "valid.yaml"), 1200),
		"Revision":      mutants[revision](t, revisionSample, 150),
		"Route":         mutants[route](t, routeSample, 150),
		"PodAutoscaler": mutants[podAutoscaler](t, podAutoscalerSample, 100),
		"Pod":           mutants[corev1.Pod](t, runningPod, 300),
	} {
		t.Run(name, func(t *testing.T) { validatortest.Properties(t, New(nil), reviews) })
	}
}

func FuzzKnative(f *testing.F) {
	for _, review := range append(validatortest.Reviews(f, New(nil)), creating(ruletest.JSON(f, runningPod))) {
		f.Add([]byte(review.Object), []byte(review.OldObject), []byte(review.Parameters), review.Manifest)
	}
	set := ruletest.Set(f, New(nil))
	f.Fuzz(func(t *testing.T, object, old, parameters []byte, manifest bool) {
		review := creating(object)
		review.OldObject, review.Parameters, review.Manifest = old, parameters, manifest
		if len(old) > 0 {
			review.Operation = validators.Update
		}
		if verdict := set.Review(t.Context(), review); strings.Contains(verdict.Reason, "panicked") {
			t.Fatal(verdict.Reason)
		}
	})
}

func BenchmarkScale(b *testing.B) {
	set := ruletest.Set(b, New(nil))
	for _, times := range []int{1, 10} {
		ruletest.Measure(b, fmt.Sprintf("%dx", times), set, validators.Valid, func(n int) validators.Review {
			changes := []string{inApp + ".ports: [{containerPort: 8080}]", "spec.traffic: [{percent: 100}]"}
			for i := range 20 * times {
				changes = append(changes, fmt.Sprintf(`
					spec.template.spec.containers[%[2]d]: {image: "side:%[3]d", env: [{name: ID, value: n%[3]d}], volumeMounts: [{name: v%[3]d, mountPath: /data}]}
					spec.template.spec.containers[0].volumeMounts[%[1]d]: {name: v%[3]d, mountPath: /data/%[3]d}
					spec.template.spec.volumes[%[1]d]: {name: v%[3]d, secret: {secretName: db}}
					spec.traffic[%[2]d]: {tag: t%[3]d, revisionName: basket-%[3]d}`, i, i+1, 1000*n+i))
			}
			return creating(ruletest.JSON(b, sample, strings.Join(changes, "\n")))
		})
	}
}
