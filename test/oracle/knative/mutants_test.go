package knative

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	autoscalingv1alpha1 "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

const (
	samplePath = "../../../examples/knative/valid.yaml"
	storedName = "basket"
)

// kindCycle is the kind of each mutant, by its number.
var kindCycle = []string{
	"Service", "Service", "Service", "Service", "Service", "Service", "Service", "Service", "Service", "Service", "Service", "Service",
	"Configuration", "Configuration", "Configuration", "Revision", "Revision", "Revision", "Route", "PodAutoscaler",
}

// breeder makes reviews from two large objects and from the rules' examples.
type breeder struct {
	t                    testing.TB
	validator            *validators.Set
	mutators             map[string]*mutate.Mutator
	sample, everyFeature map[string]any
	examples             map[string][]map[string]any
}

func newMutator[T any](t testing.TB, hints ...mutate.Hints) *mutate.Mutator {
	t.Helper()
	m, err := mutate.New[T](merged(hints...))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func readObject(t testing.TB, path string, changes ...string) json.RawMessage {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return ruletest.JSON(t, string(text), changes...)
}

func newBreeder(t testing.TB) *breeder {
	b := &breeder{
		t:         t,
		validator: ruletest.Set(t, knative.New(nil)),
		mutators: map[string]*mutate.Mutator{
			"Service":       newMutator[servingv1.Service](t, objectHints, podHints, trafficHints),
			"Configuration": newMutator[servingv1.Configuration](t, objectHints, podHints),
			"Revision":      newMutator[servingv1.Revision](t, objectHints, podHints),
			"Route":         newMutator[servingv1.Route](t, objectHints, trafficHints),
			"PodAutoscaler": newMutator[autoscalingv1alpha1.PodAutoscaler](t, objectHints, autoscalerHints),
		},
		sample:       unmarshal(t, readObject(t, samplePath)),
		everyFeature: unmarshal(t, readObject(t, "testdata/every-feature.yaml")),
		examples:     map[string][]map[string]any{},
	}
	for _, review := range validatortest.Reviews(t, knative.New(nil)) {
		object := unstructured.Unstructured{Object: unmarshal(t, review.Object)}
		// Upstream is handed a Go type, and never looks at the version.
		decodes := b.mutators[object.GetKind()] != nil && json.Unmarshal(review.Object, newResource(object.GetKind())) == nil
		if decodes && object.GetAPIVersion() != "serving.knative.dev/v0" {
			b.examples[object.GetKind()] = append(b.examples[object.GetKind()], object.Object)
		}
	}
	return b
}

// base mostly returns a valid object, since only there does one change decide the verdict.
func (b *breeder) base(rng *rand.Rand, kind string) (map[string]any, settings) {
	for {
		object, s := b.candidate(rng, kind)
		review := validators.Review{Operation: validators.Create, Object: marshal(b.t, object), Parameters: marshal(b.t, s)}
		if rng.IntN(8) == 0 || b.validator.Review(b.t.Context(), review).Result == validators.Valid {
			return object, s
		}
	}
}

// candidate returns an object of the kind, and settings that give it a chance.
func (b *breeder) candidate(rng *rand.Rand, kind string) (map[string]any, settings) {
	percentEnabled := pick(rng, []int{0, 50, 90, 100})
	if kind == "Route" || kind == "PodAutoscaler" {
		return runtime.DeepCopyJSON(pick(rng, b.examples[kind])), randomSettings(rng, percentEnabled)
	}
	object := b.sample
	switch rng.IntN(4) {
	case 0:
		object, percentEnabled = b.everyFeature, pick(rng, []int{90, 98, 100, 100})
	case 1, 2:
		object = pick(rng, b.examples["Service"])
	}
	object = runtime.DeepCopyJSON(object)
	object["kind"] = kind
	spec := object["spec"].(map[string]any)
	switch kind {
	case "Configuration":
		delete(spec, "traffic")
	case "Revision":
		object["spec"] = spec["template"].(map[string]any)["spec"]
	}
	return object, randomSettings(rng, percentEnabled)
}

func (b *breeder) change(rng *rand.Rand, kind string, object map[string]any, times int) {
	for range times {
		if rng.IntN(3) > 0 {
			b.mutators[kind].Mutate(rng, object)
			continue
		}
		place := []string{"metadata", "annotations"}
		if hasTemplate(kind) && rng.IntN(6) > 0 {
			place = append([]string{"spec", "template"}, place...)
		}
		for range 1 + rng.IntN(2) {
			key, value := randomAnnotation(rng)
			b.set(object, value, append(place, key)...)
		}
	}
}

func hasTemplate(kind string) bool {
	return kind == "Service" || kind == "Configuration"
}

func (b *breeder) set(object map[string]any, value string, path ...string) {
	if err := unstructured.SetNestedField(object, value, path...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *breeder) nameTemplate(object map[string]any) {
	b.set(object, (&unstructured.Unstructured{Object: object}).GetName()+"-v1", "spec", "template", "metadata", "name")
}

// mutant makes the review with this number. The first mutants of each kind count
// through its fields.
func (b *breeder) mutant(number int, rng *rand.Rand) (kind string, review validators.Review, s settings) {
	kind = kindCycle[number%len(kindCycle)]
	object, s := b.base(rng, kind)
	review = validators.Review{Validator: "knative", Operation: validators.Create, Parameters: marshal(b.t, s)}

	if rng.IntN(3) == 0 {
		review.Operation = validators.Update
		if rng.IntN(6) == 0 {
			review.SubResource = validators.StatusSubResource
		}
		object, review.OldObject = b.history(rng, kind, object, s)
	} else {
		review.Manifest = rng.IntN(2) == 0
	}
	if nth := ordinal(number); nth < len(b.mutators[kind].Patterns()) {
		b.mutators[kind].MutateAt(rng, object, nth)
	} else {
		b.change(rng, kind, object, pick(rng, []int{0, 1, 1, 1, 1, 2, 2, 3}))
	}
	if named := (&unstructured.Unstructured{Object: object}); review.Operation == validators.Update && named.GetName() == "" {
		// No update reaches a webhook without the name of its URL.
		named.SetName(storedName)
	}
	review.Object = marshal(b.t, object)
	return kind, review, s
}

// history returns the old object of an update, and what the new one starts from.
func (b *breeder) history(rng *rand.Rand, kind string, object map[string]any, s settings) (map[string]any, json.RawMessage) {
	if hasTemplate(kind) && rng.IntN(2) == 0 {
		b.nameTemplate(object)
	}
	changed := runtime.DeepCopyJSON(object)
	b.change(rng, kind, changed, pick(rng, []int{0, 0, 0, 1}))
	// No cluster holds an object that does not decode.
	if asStored(s.context(b.t), b.t, kind, marshal(b.t, changed)) != nil {
		object = changed
	}
	held := &unstructured.Unstructured{Object: object}
	held.SetName(cmp.Or(held.GetName(), storedName))
	held.SetUID("0b5c")
	held.SetResourceVersion("7")
	old := marshal(b.t, object)
	if stored := asStored(s.context(b.t), b.t, kind, old); rng.IntN(4) > 0 {
		old = stored
		if rng.IntN(2) == 0 {
			object = unmarshal(b.t, stored)
		}
	}
	// Whether this is refused hangs on every default, through the comparison of specs.
	if rng.IntN(5) == 0 {
		b.set(object, "other", "metadata", "annotations", serving+"lastModifier")
	}
	return object, old
}

// ordinal counts the earlier mutants of the same kind.
func ordinal(number int) int {
	place, count := number%len(kindCycle), 0
	for i, kind := range kindCycle {
		if kind == kindCycle[place] {
			count += number / len(kindCycle)
			if i < place {
				count++
			}
		}
	}
	return count
}
