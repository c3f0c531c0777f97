//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	lifecycle "k8s.io/api/lifecycle/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/test/cluster"
)

const evictionPodUID = "3f6b2d10-8c44-4e7a-9b55-0a1d2c3e4f60"

func newEviction(namespace, name string) *lifecycle.Eviction {
	return &lifecycle.Eviction{
		TypeMeta:   metav1.TypeMeta{APIVersion: lifecycle.SchemeGroupVersion.String(), Kind: "Eviction"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       lifecycle.EvictionSpec{Target: lifecycle.EvictionTarget{Pod: &lifecycle.EvictionPodReference{Name: "basket-0", UID: evictionPodUID}}},
	}
}

func newEvictionRequest(namespace, name string) *lifecycle.EvictionRequest {
	return &lifecycle.EvictionRequest{
		TypeMeta:   metav1.TypeMeta{APIVersion: lifecycle.SchemeGroupVersion.String(), Kind: "EvictionRequest"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: lifecycle.EvictionRequestSpec{
			Target:    lifecycle.EvictionRequestTarget{Pod: &lifecycle.EvictionRequestPodReference{Name: "basket-0", UID: evictionPodUID}},
			Requester: "ops.example.com/drain",
			Intent:    lifecycle.EvictionRequestIntentEviction,
		},
	}
}

func evictionObject[T lifecycle.Eviction | lifecycle.EvictionRequest](t *testing.T, typed *T) *cluster.Object {
	t.Helper()
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		t.Fatal(err)
	}
	object := &cluster.Object{Object: fields}
	object.SetManagedFields(nil)
	return object
}

func typedEviction(t *testing.T, object *cluster.Object) *lifecycle.Eviction {
	t.Helper()
	typed, err := cluster.As[lifecycle.Eviction](object)
	if err != nil {
		t.Fatal(err)
	}
	return typed
}

// plantAged stores an Eviction as it would be once some time has passed.
func plantAged(t *testing.T, c *cluster.Cluster, object *cluster.Object, age time.Duration) *cluster.Object {
	t.Helper()
	typed := typedEviction(t, object)
	for i := range typed.Status.Responders {
		for _, at := range responderTimes(&typed.Status.Responders[i]) {
			if *at != nil {
				*at = new(metav1.NewTime((*at).Add(-age)))
			}
		}
	}
	planted, err := c.Plant(t.Context(), "evictions", evictionObject(t, typed))
	if err != nil {
		t.Fatal(err)
	}
	return planted
}

func (w *evictionWalk) mustCreate(object *cluster.Object) *cluster.Object {
	outcome := w.cluster.Create(w.t.Context(), object)
	if outcome.Err != nil {
		w.t.Fatal(outcome.Err)
	}
	return outcome.Object
}

// handOverEpisode takes one Eviction through status writes: steps of a sound
// hand-over, slips, and both at once.
func (w *evictionWalk) handOverEpisode() {
	const steps = 25
	ages := []time.Duration{20 * time.Second, 19 * time.Minute, 1169 * time.Second, 1170 * time.Second, 20 * time.Minute, time.Hour}
	stored := w.mustCreate(evictionObject(w.t, newEviction("default", fmt.Sprint("walk-", w.episode))))
	for step := 0; step < steps && w.writes < *evictionSteps; step++ {
		if w.rng.IntN(6) == 0 {
			stored = plantAged(w.t, w.cluster, stored, ages[w.rng.IntN(len(ages))])
		}
		typed := typedEviction(w.t, stored)
		change := statusChange{rng: w.rng, status: &typed.Status, now: time.Now()}
		slips := []int{0, 0, 0, 1, 1, 1, 2, 3}[w.rng.IntN(8)]
		if slips == 0 || len(typed.Status.TargetResponders) == 0 || w.rng.IntN(2) == 0 {
			change.advance()
		}
		for range slips {
			change.slip()
		}
		if serverCannotJudge(&typed.Status) {
			continue
		}

		object := evictionObject(w.t, typed)
		if next := w.write(object, stored, "status"); next != nil {
			stored = next
			if !w.damaged {
				w.states[handOverState(&typed.Status)] = true
			}
		} else if step > steps/2 && w.rng.IntN(15) == 0 {
			// Going on from a refused state shows which faults the server lets stay.
			stored, w.damaged = plantAged(w.t, w.cluster, object, 24*time.Hour), true
		}
	}
}

// serverCannotJudge says that kube-apiserver 1.37 would drop the request with a
// panic: targetResponders repeats a name, and responders has another in its place.
func serverCannotJudge(status *lifecycle.EvictionStatus) bool {
	targets, reports := map[string]bool{}, map[string]bool{}
	for _, report := range status.Responders {
		reports[report.Name] = true
	}
	for _, target := range status.TargetResponders {
		if targets[target.Name] = true; !reports[target.Name] {
			return false
		}
	}
	return len(status.TargetResponders) == len(status.Responders) && len(targets) < len(reports)
}

func handOverState(status *lifecycle.EvictionStatus) string {
	state := fmt.Sprint(hasEvictionEnded(status))
	for _, responder := range inEvictionOrder(status) {
		state += " " + string(responder.State)
	}
	return state
}

// evictionMutators change any field of a kind, for a create and for an update.
type evictionMutators map[string]struct{ create, update *mutate.Mutator }

func newEvictionMutators(t *testing.T) evictionMutators {
	hints := mutate.Hints{
		"pod.uid":                  `[3f6b2d10-8c44-4e7a-9b55-0a1d2c3e4f61, 3F6B2D10-8C44-4E7A-9B55-0A1D2C3E4F60, 3f6b2d108c444e7a9b550a1d2c3e4f60]`,
		"intent":                   `[Eviction, Withdrawn, withdrawn]`,
		"generateName":             `[basket-, basket., Basket-, "basket%"]`,
		"finalizers[]":             `[orphan, foregroundDeletion, kubernetes, example.com/cleanup, cleanup]`,
		"conditions[]":             `[{type: Failed, status: "True", reason: EvictionInvalid, lastTransitionTime: "2026-06-01T12:00:00Z"}]`,
		"conditions[].status":      `["True", "False", Unknown]`,
		"metadata.labels{key}":     `[example.com/team, team, -team]`,
		"ownerReferences[]":        `[{apiVersion: v1, kind: Pod, name: a, uid: "1", controller: true}, {apiVersion: v1, kind: Event, name: b, uid: "2"}]`,
		"status.conditions[].type": `[Failed, TargetEvicted, example.com/Paused]`,
	}
	mutators := evictionMutators{"Eviction": evictionMutatorsOf[lifecycle.Eviction](t, hints)}
	hints["spec.requester"] = `[k8s.io/a, drain.k8s.io/a, kubernetes.io/a, a.kubernetes.io/b, x-k8s.io/a, k8s.io.example.com/a, K8S.IO/a, k8s.io, example.com/a/b]`
	mutators["EvictionRequest"] = evictionMutatorsOf[lifecycle.EvictionRequest](t, hints)
	return mutators
}

func evictionMutatorsOf[T any](t *testing.T, hints mutate.Hints) (pair struct{ create, update *mutate.Mutator }) {
	// With these wrong, a request is turned away before it is validated.
	routing := []string{"metadata.namespace", "metadata.resourceVersion"}
	var err error
	if pair.create, err = mutate.New[T](hints, routing...); err != nil {
		t.Fatal(err)
	}
	if pair.update, err = mutate.New[T](hints, slices.Concat(routing, []string{"metadata.name", "metadata.uid"})...); err != nil {
		t.Fatal(err)
	}
	return pair
}

// mutantEpisode creates and updates an object of either kind, with any fields changed.
func (w *evictionWalk) mutantEpisode(mutators evictionMutators) {
	name := fmt.Sprint("mutant-", w.episode)
	base := evictionObject(w.t, newEvictionRequest("default", name))
	if w.rng.IntN(3) == 0 {
		base = evictionObject(w.t, newEviction("default", name))
	}
	mutant := func(of *cluster.Object, mutator *mutate.Mutator) *cluster.Object {
		object := of.DeepCopy()
		object.SetManagedFields(nil)
		for range 1 + w.rng.IntN(3) {
			mutator.Mutate(w.rng, object.Object)
		}
		object.SetNamespace("default")
		return object
	}
	pair := mutators[base.GetKind()]

	for range 6 {
		if created := w.write(mutant(base, pair.create), nil); created != nil {
			w.remove(created)
		}
	}
	stored := w.mustCreate(base)
	if w.rng.IntN(4) == 0 {
		stored = w.terminating(stored)
	}
	for range 8 {
		object := mutant(stored, pair.update)
		object.SetName(name)
		object.SetResourceVersion(stored.GetResourceVersion())
		if stored.GetDeletionTimestamp() != nil && len(object.GetFinalizers()) == 0 {
			// That would end the object's life.
			continue
		}
		if stored.GetKind() == "Eviction" && serverCannotJudge(&typedEviction(w.t, object).Status) {
			continue
		}
		if next := w.write(object, stored, [][]string{nil, {"status"}}[w.rng.IntN(2)]...); next != nil {
			stored = next
		}
	}
}

// remove frees a name for the next mutant.
func (w *evictionWalk) remove(object *cluster.Object) {
	for _, err := range []error{
		w.cluster.Patch(w.t.Context(), object, "metadata: {finalizers: null}").Err,
		w.cluster.Delete(w.t.Context(), object).Err,
	} {
		if err != nil {
			w.t.Fatal(err)
		}
	}
}

func (w *evictionWalk) terminating(object *cluster.Object) *cluster.Object {
	if err := w.cluster.Patch(w.t.Context(), object, "metadata: {finalizers: [example.com/hold]}").Err; err != nil {
		w.t.Fatal(err)
	}
	if err := w.cluster.Delete(w.t.Context(), object).Err; err != nil {
		w.t.Fatal(err)
	}
	held, err := w.cluster.Get(w.t.Context(), object)
	if err != nil {
		w.t.Fatal(err)
	}
	return held
}
