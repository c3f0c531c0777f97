//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
)

type templated struct {
	Spec struct {
		Template corev1.PodTemplateSpec `json:"template"`
	} `json:"spec"`
}

// podOf makes the changes to a Service's template that matter to the API server when
// Knative turns it into a Pod.
func podOf(t *testing.T, namespace string, service json.RawMessage) *cluster.Object {
	var parsed templated
	must(t, utiljson.Unmarshal(service, &parsed))
	template := parsed.Spec.Template
	pod := corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: "pod", Namespace: namespace, Labels: template.Labels, Annotations: template.Annotations},
		Spec:       template.Spec,
	}
	// Admission would look these up before validation.
	pod.Spec.PriorityClassName, pod.Spec.RuntimeClassName = "", nil
	for i := range pod.Spec.InitContainers {
		container := &pod.Spec.InitContainers[i]
		container.Name = cmp.Or(container.Name, "init-container-"+strconv.Itoa(i))
	}
	for i := range pod.Spec.Containers {
		container := &pod.Spec.Containers[i]
		container.Name = cmp.Or(container.Name, "user-container-"+strconv.Itoa(i))
		container.ReadinessProbe = nil
		if len(pod.Spec.Containers) > 1 && len(container.Ports) == 0 {
			continue
		}
		container.Ports = nil
		if probe := container.LivenessProbe; probe != nil && probe.HTTPGet != nil {
			probe.HTTPGet.Port = intstr.FromInt32(8080)
		} else if probe != nil && probe.TCPSocket != nil {
			probe.TCPSocket.Port = intstr.FromInt32(8080)
		}
	}
	text, err := json.Marshal(pod)
	must(t, err)
	return fromYAML(t, string(text))
}

// What the recommended profile adds to Knative's rules is owned by the API server.
func TestKubernetesRefusesThePodsThatRecommendedRefuses(t *testing.T) {
	home := namespace(t, "")
	set := ruletest.Set(t, knative.New(nil))
	description := set.Describe()[0]
	recommended := map[string]bool{}
	var accepted []validators.Review
	for _, rule := range description.Rules {
		// The kubelet owns root-user.
		recommended[rule.ID] = rule.Profile == validators.Recommended && rule.ID != "knative/root-user"
		for i, e := range slices.Concat(rule.Refuses, rule.Accepts) {
			review, err := example.Review(description, rule, e)
			must(t, err)
			var parameters struct{ Defaults map[string]any }
			must(t, json.Unmarshal(review.Parameters, &parameters))
			if !recommended[rule.ID] || parameters.Defaults != nil {
				continue
			}
			refuses := i < len(rule.Refuses)
			if err := shared.DryRun(t.Context(), podOf(t, home, review.Object)).Err; apierrors.IsInvalid(err) != refuses || (err != nil) != refuses {
				t.Errorf("%s, %q: the API server says %v", rule.ID, e.Change, err)
			}
			if !refuses {
				accepted = append(accepted, review)
			}
		}
	}

	// Each mutant is one change from a Pod that the server accepts.
	mutator, err := mutate.New[templated](nil)
	must(t, err)
	rng, asked := rand.New(rand.NewPCG(5, 2)), 0
	for range 8000 {
		review := accepted[rng.IntN(len(accepted))]
		var object map[string]any
		must(t, utiljson.Unmarshal(review.Object, &object))
		mutator.Mutate(rng, object)
		review.Object, err = json.Marshal(object)
		must(t, err)
		found := set.Review(t.Context(), review).Errors
		if len(found) == 0 || slices.ContainsFunc(found, func(f validators.Finding) bool { return !recommended[f.Rule] }) {
			continue
		}
		asked++
		if shared.DryRun(t.Context(), podOf(t, home, review.Object)).Err == nil {
			t.Errorf("the API server accepts the Pod of %s, and fieldgate finds %+v", review.Object, found)
		}
	}
	t.Logf("%d mutants break only recommended rules", asked)
	if asked < 300 {
		t.Error("that is too few")
	}
}
