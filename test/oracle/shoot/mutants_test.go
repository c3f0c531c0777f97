package shoot

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

const samplesFolder = "../../../validators/shoot/samples/"

var run = compare.Flags(20_000)

// mutant is a review in a form that can be changed. A template has the shape of a Shoot.
type mutant struct {
	object, old map[string]any
	operation   validators.Operation
	subResource string
	inTemplate  bool
	inPlace     bool
}

func TestMutants(t *testing.T) {
	set, differences, source := ruletest.Set(t, shoot.New()), run.Differences(t, misspelt), newSource(t)
	excuses, kinds, panics := differences.Excuses(reasons()...), map[string]int{}, 0
	for i, rng := range run.Mutants() {
		for {
			m := source.next(rng, i)
			review := m.review(t)
			verdict := set.Review(t.Context(), review)
			want, err := upstream(t.Context(), m, review)
			if errors.Is(err, errPanicked) {
				if panics++; verdict.Result != validators.Invalid {
					differences.Add(i, "not refused where upstream panics", fmt.Sprintf("%v: %+v", err, verdict))
				}
				continue
			} else if err != nil {
				t.Fatalf("mutant %d: %v", i, err)
			}
			verdict, want = reconcile(m, verdict, want, differences.Speller, excuses.Use)
			differences.Compare(i, review, verdict, want)
			kinds[m.kind()]++
			break
		}
	}
	t.Logf("by kind: %v; %d more made upstream panic", kinds, panics)
	differences.Report()
}

func (m mutant) kind() string {
	name := map[validators.Operation]string{validators.Create: "create", validators.Update: "update", validators.Stored: "stored"}[m.operation]
	if m.inTemplate {
		return "template " + name
	}
	return strings.TrimSpace(m.subResource + " " + name)
}

func (m mutant) review(t testing.TB) validators.Review {
	review := validators.Review{
		Operation:   m.operation,
		SubResource: m.subResource,
		Object:      m.encode(t, m.object),
		Parameters:  fmt.Appendf(nil, `{"profile":"upstream","unknownFields":"ignore","featureGates":{"InPlaceNodeUpdates":%t}}`, m.inPlace),
	}
	if m.operation == validators.Update {
		review.OldObject = m.encode(t, m.old)
	}
	return review
}

func (m mutant) encode(t testing.TB, object map[string]any) json.RawMessage {
	if m.inTemplate {
		object = map[string]any{
			"apiVersion": "seedmanagement.gardener.cloud/v1alpha1",
			"kind":       "ManagedSeedSet",
			"metadata":   map[string]any{"name": "seeds", "namespace": "garden", "resourceVersion": "1"},
			"spec": map[string]any{
				"selector":      map[string]any{"matchExpressions": []any{map[string]any{"key": "web", "operator": "DoesNotExist"}}},
				"shootTemplate": map[string]any{"metadata": object["metadata"], "spec": object["spec"]},
			},
		}
	}
	text, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// source makes mutants of the base Shoots in testdata and of the rules' examples.
type source struct {
	t               testing.TB
	mutator         *mutate.Mutator
	bases, examples []mutant
	// status and hot index the mutator's patterns.
	status, hot []int
}

func newSource(t testing.TB) *source {
	mutator, err := mutate.New[v1beta1.Shoot](hints, "metadata.managedFields")
	if err != nil {
		t.Fatal(err)
	}
	s := &source{t: t, mutator: mutator}
	for i, pattern := range mutator.Patterns() {
		if slices.ContainsFunc(judgedStatus, func(prefix string) bool { return strings.HasPrefix(pattern, prefix) }) {
			s.status = append(s.status, i)
		}
		if slices.Contains(interacting, pattern) {
			s.hot = append(s.hot, i)
		}
	}
	if len(s.hot) != len(interacting) {
		t.Fatalf("only %d of the %d interacting fields exist", len(s.hot), len(interacting))
	}
	files, _ := filepath.Glob("testdata/*.yaml")
	samples, _ := filepath.Glob(samplesFolder + "*.yaml")
	for _, file := range slices.Concat(files, samples) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		s.bases = append(s.bases, s.read(validators.Review{Object: ruletest.JSON(t, string(text))}))
	}
	for _, review := range validatortest.Reviews(t, shoot.New()) {
		// An object of an unknown version, or with a value of the wrong type, never reaches upstream's validation.
		var object v1beta1.Shoot
		if json.Unmarshal(review.Object, &object) == nil && !strings.HasSuffix(object.APIVersion, "/v0") && object.Kind != "CloudProfile" {
			s.examples = append(s.examples, s.read(review))
		}
	}
	for _, seed := range pastStops {
		text, err := os.ReadFile(samplesFolder + seed.sample + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		old, object := ruletest.JSON(t, string(text), seed.before), ruletest.JSON(t, string(text), seed.before, seed.change)
		s.examples = append(s.examples, s.read(validators.Review{Operation: validators.Update, Object: object, OldObject: old}))
	}
	return s
}

func (s *source) read(review validators.Review) mutant {
	m := mutant{operation: review.Operation, subResource: review.SubResource}
	decode := func(document []byte) (object map[string]any) {
		if err := utiljson.Unmarshal(document, &object); err != nil {
			s.t.Fatal(err)
		}
		if template, isSet := valueAt(object, "spec.shootTemplate").(map[string]any); isSet {
			object, m.inTemplate = template, true
		}
		s.put(object, "metadata.resourceVersion", "1")
		s.put(object, "metadata.uid", "7c1e4a52")
		s.put(object, "metadata.creationTimestamp", "2026-01-05T09:00:00Z")
		return object
	}
	m.object = decode(review.Object)
	if m.old = m.object; review.OldObject != nil {
		m.old = decode(review.OldObject)
	}
	return m
}

func (s *source) put(object map[string]any, path string, value any) {
	if _, err := fieldpath.Set(object, path, value); err != nil {
		s.t.Fatal(err)
	}
}

func (s *source) next(rng *rand.Rand, number int) mutant {
	for {
		m := s.start(rng)
		// Changes to both make for odd stored objects; those after it are the update.
		for range rng.IntN(3) {
			seed := rng.Uint64()
			s.mutate(rand.New(rand.NewPCG(seed, 0)), m.object)
			s.mutate(rand.New(rand.NewPCG(seed, 0)), m.old)
		}
		switch {
		case m.subResource != "":
			s.mutator.MutateAt(rng, m.object, s.status[rng.IntN(len(s.status))])
		case number%4 == 0:
			s.mutator.MutateAt(rng, m.object, number/4)
		default:
			for range rng.IntN(3) {
				s.mutate(rng, m.object)
			}
		}
		if m.operation == validators.Stored {
			m.old = m.object
		}
		if m.operation == validators.Create || m.oldCouldBeStored() {
			return m
		}
	}
}

func (s *source) start(rng *rand.Rand) mutant {
	m := s.examples[rng.IntN(len(s.examples))]
	if rng.IntN(2) == 0 {
		m = s.bases[rng.IntN(len(s.bases))]
		m.operation = []validators.Operation{validators.Create, validators.Update, validators.Update}[rng.IntN(3)]
	}
	switch choice := rng.IntN(20); {
	case choice == 0 && !m.inTemplate:
		m.operation, m.subResource = validators.Update, validators.StatusSubResource
	case choice == 1:
		m.operation, m.subResource = validators.Stored, ""
	case choice <= 3 && m.subResource == "":
		m.inTemplate = true
	}
	m.object, m.old, m.inPlace = runtime.DeepCopyJSON(m.object), runtime.DeepCopyJSON(m.old), rng.IntN(3) > 0
	return m
}

func (s *source) mutate(rng *rand.Rand, object map[string]any) {
	switch rng.IntN(10) {
	case 0:
		s.put(object, []string{operationPath, operationPath, maintenanceOperationPath}[rng.IntN(3)], someOperations(rng))
	case 1, 2, 3:
		s.mutator.MutateAt(rng, object, s.hot[rng.IntN(len(s.hot))])
	default:
		s.mutator.Mutate(rng, object)
	}
}

func someOperations(rng *rand.Rand) string {
	var chosen []string
	for range []int{1, 1, 1, 2, 2, 3}[rng.IntN(6)] {
		chosen = append(chosen, operations[rng.IntN(len(operations))])
	}
	return strings.Join(chosen, []string{";", " ; "}[rng.IntN(2)])
}

// oldCouldBeStored rules out old objects that no Gardener holds: it completes each
// one's metadata, and checks Kubernetes versions against the CloudProfile.
func (m mutant) oldCouldBeStored() bool {
	old := m.old
	generation, _ := valueAt(old, "metadata.generation").(int64)
	incomplete := slices.ContainsFunc([]string{"name", "namespace", "uid", "resourceVersion", "creationTimestamp"}, func(name string) bool {
		return textAt(old, "metadata."+name) == ""
	})
	if !m.inTemplate && (incomplete || generation < 0) {
		return false
	}
	versions := []any{textAt(old, "spec.kubernetes.version")}
	pools, _ := valueAt(old, "spec.provider.workers").([]any)
	for i := range pools {
		versions = append(versions, valueAt(old, fmt.Sprintf("spec.provider.workers[%d].kubernetes.version", i)))
	}
	return !slices.ContainsFunc(versions, func(version any) bool {
		text, isSet := version.(string)
		_, err := semver.NewVersion(text)
		return isSet && err != nil
	})
}
