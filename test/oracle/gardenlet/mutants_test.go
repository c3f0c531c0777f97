package gardenlet

import (
	"encoding/json"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/gardenlet"
)

var run = compare.Flags(15_000)

var asUpstream = json.RawMessage(`{"profile":"upstream","unknownFields":"ignore"}`)

// subject is one kind of object to mutate.
type subject struct {
	upstream upstream
	bases    []map[string]any
	// own changes the object, and inner the configuration at configAt in it.
	own, inner *mutate.Mutator
	configAt   string
	// encode makes the submitted object.
	encode      func(map[string]any) any
	differences *compare.Differences
}

func TestMain(m *testing.M) {
	// Gardener's libraries log repeated errors and deprecated gates.
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	m.Run()
}

func TestMutants(t *testing.T) {
	set, subjects := ruletest.Set(t, gardenlet.New()), subjectsOf(t)
	reasons := slices.Sorted(maps.Keys(excuses))
	used := subjects[0].differences.Excuses(reasons...)
	for i, rng := range run.Mutants() {
		s := subjects[i%len(subjects)]
		review, object := s.mutant(t, rng, i/len(subjects))
		expected, err := s.upstream.guarded(review)
		if err != nil {
			s.differences.Add(i, "upstream has no verdict", err.Error())
			continue
		}
		verdict := set.Review(t.Context(), review)
		o := outcome{s, review, object, verdict.Errors, expected}
		for _, reason := range reasons {
			if excuses[reason](&o) {
				used.Use(reason)
			}
		}
		s.differences.Compare(i, review, verdict, o.upstream)
	}
	for _, s := range subjects {
		s.differences.Report()
	}
}

// Under the default profile, a file is valid exactly if a gardenlet would accept it and
// Gardener the Seed that it registers. Feature gates have a test of their own.
func TestRecommendedMeansThatTheSeedRegisters(t *testing.T) {
	set, files := ruletest.Set(t, gardenlet.New()), subjectsOf(t)[0]
	judged, unregistered := 0, 0
	for i, rng := range run.Mutants() {
		if i%5 != 0 {
			continue
		}
		judged++
		mutant, _ := files.mutant(t, rng, i)
		review := validators.Review{Operation: validators.Create, Manifest: true, Object: mutant.Object, Parameters: []byte(`{"exempt": ["gardenlet/feature-gate"]}`)}
		errs, err := upstreamFile(review)
		if err != nil {
			t.Fatal(err)
		}
		starts := len(errs) == 0
		if seed := registeredBy(review.Object); starts && seed != nil && !isAccepted(seed) {
			starts = false
			unregistered++
		}
		if verdict := set.Review(t.Context(), review); (verdict.Result == validators.Valid) != starts {
			t.Fatalf("mutant %d: Gardener accepts it: %t; fieldgate: %+v\n%s", i, starts, verdict, review.Object)
		}
	}
	if unregistered == 0 && judged >= 1000 {
		t.Error("no mutant passed as a template and failed as a Seed")
	}
}

func subjectsOf(t *testing.T) []*subject {
	configs := mutator[config.GardenletConfiguration](t, []mutate.Hints{configHints, seedHints, labelHints, selectorHints},
		"logging", "monitoring", "etcdConfig", "server", "debugging", "seedConfig.metadata.managedFields", "seedConfig.metadata.ownerReferences")
	wrapped := func(name, configAt string, r resource, own *mutate.Mutator) *subject {
		plain := sample(t, name)
		rich := sample(t, name, configAt+": "+string(ruletest.JSON(t, sampleText(t, "configuration"), richConfiguration...)),
			configAt+".seedConfig.metadata: {labels: {set: aws-eu}}", configAt+".gardenClientConnection: null")
		pending := sample(t, name, pendingOperation)
		return &subject{upstream: r.judge, bases: []map[string]any{plain, rich, pending}, own: own, inner: configs, configAt: configAt}
	}
	unjudged := func(deployment string, more ...string) []string {
		return slices.Concat(more, serverMetadata, []string{deployment + ".additionalVolume", deployment + ".env", deployment + ".resources", deployment + ".tolerations"})
	}
	files := []map[string]any{
		sample(t, "configuration"), sample(t, "configuration", richConfiguration...),
		sample(t, "configuration", slices.Concat(richConfiguration, []string{"seedConfig.spec.networks: " + ipv6Networks})...),
	}
	richSpec := "spec: " + string(encode(t, fieldpath.Resolve(files[1], "seedConfig.spec").Value))
	subjects := []*subject{
		{upstream: upstreamFile, bases: files, own: configs},
		{upstream: upstreamConfigMap, bases: files, own: configs, configAt: "data[config.yaml]", encode: func(cfg map[string]any) any {
			text, err := yaml.Marshal(cfg)
			if err != nil {
				t.Fatal(err)
			}
			return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]string{configMapKey: string(text)}}
		}},
		wrapped("gardenlet", "spec.config", gardenlets, mutator[management.Gardenlet](t,
			[]mutate.Hints{labelHints, deploymentHints, chartHints}, unjudged("spec.deployment", "spec.config")...)),
		wrapped("managedseed", "spec.gardenlet.config", managedSeeds, mutator[management.ManagedSeed](t,
			[]mutate.Hints{labelHints, deploymentHints, bootstrapHints}, unjudged("spec.gardenlet.deployment", "spec.gardenlet.config")...)),
		wrapped("managedseedset", "spec.template.spec.gardenlet.config", managedSeedSets, mutator[management.ManagedSeedSet](t,
			[]mutate.Hints{labelHints, deploymentHints, bootstrapHints, selectorHints, setHints},
			unjudged("spec.template.spec.gardenlet.deployment", "spec.template.spec.gardenlet.config", "spec.shootTemplate",
				"spec.template.metadata.managedFields", "spec.template.metadata.ownerReferences")...)),
	}
	sets := subjects[len(subjects)-1]
	sets.bases = append(sets.bases, sample(t, "managedseedset", "status: {replicas: 2, nextReplicaNumber: 2, collisionCount: 2}"))
	for _, s := range subjects {
		s.differences = run.Differences(t, misspelt(s.configAt))
	}
	return append(subjects, &subject{
		upstream: seeds.judge, own: mutator[v1beta1.Seed](t, []mutate.Hints{seedHints, labelHints}, serverMetadata...),
		bases: []map[string]any{
			sample(t, "seed", pendingOperation), sample(t, "seed", richSpec, "status.clusterIdentity: eu1"),
			sample(t, "seed", richSpec, "spec.networks: "+ipv6Networks),
		},
		differences: run.Differences(t, nil),
	})
}

// mutant returns a review, and its object before encoding. Counting n up reaches every field.
func (s *subject) mutant(t *testing.T, rng *rand.Rand, n int) (validators.Review, map[string]any) {
	review := validators.Review{Validator: "gardenlet", Parameters: asUpstream}
	object := runtime.DeepCopyJSON(s.bases[rng.IntN(len(s.bases))])
	review.Operation = []validators.Operation{validators.Create, validators.Update}[rng.IntN(2)]
	if rng.IntN(10) == 0 {
		review.Operation = validators.Stored
	}
	if review.Operation == validators.Update {
		for range rng.IntN(3) {
			s.change(rng, object)
		}
		review.OldObject = s.submitted(t, object, true)
		if object["metadata"] != nil && rng.IntN(4) == 0 {
			review.SubResource = validators.StatusSubResource
		}
	}
	if s.inner != nil && n%3 == 0 {
		s.inner.MutateAt(rng, s.configIn(object), n/3)
	} else {
		s.own.MutateAt(rng, object, rng.IntN(len(s.own.Patterns())))
	}
	for range rng.IntN(4) {
		s.change(rng, object)
	}
	review.Object = s.submitted(t, object, review.Operation == validators.Stored)
	return review, object
}

func (s *subject) change(rng *rand.Rand, object map[string]any) {
	if s.inner != nil && rng.IntN(2) == 0 {
		s.inner.Mutate(rng, s.configIn(object))
	} else {
		s.own.Mutate(rng, object)
	}
}

// configIn returns a map that is not part of the object if a change removed the configuration.
func (s *subject) configIn(object map[string]any) map[string]any {
	if at := fieldpath.Resolve(object, s.configAt); at.Missing == "" {
		return at.Value.(map[string]any)
	}
	return map[string]any{}
}

// submitted encodes the object, with what every request or stored object has by the
// time it is validated.
func (s *subject) submitted(t *testing.T, object map[string]any, stored bool) json.RawMessage {
	if s.encode != nil {
		return encode(t, s.encode(object))
	}
	if object["kind"] == "GardenletConfiguration" {
		return encode(t, object)
	}
	ensure := func(path string, value any) {
		if at := fieldpath.Resolve(object, path); at.Missing != "" || at.Value == "" {
			if _, err := fieldpath.Set(object, path, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	ensure("metadata.resourceVersion", "7")
	ensure("metadata.creationTimestamp", "2026-01-01T00:00:00Z")
	if stored {
		ensure("metadata.name", "aws-eu")
		ensure("metadata.namespace", "garden")
		ensure("metadata.uid", "0b5c")
	}
	if stored && object["kind"] == "Seed" {
		delete(object["metadata"].(map[string]any), "namespace")
	}
	if object["kind"] == "ManagedSeedSet" {
		// Gardener panics when an update empties it.
		ensure("spec.shootTemplate", fieldpath.Resolve(s.bases[0], "spec.shootTemplate").Value)
	}
	return encode(t, object)
}

func mutator[T any](t testing.TB, hints []mutate.Hints, leave ...string) *mutate.Mutator {
	all := mutate.Hints{}
	for _, some := range hints {
		maps.Copy(all, some)
	}
	m, err := mutate.New[T](all, leave...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sampleText(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("../../../validators/gardenlet/samples", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sample(t testing.TB, name string, changes ...string) map[string]any {
	var object map[string]any
	if err := json.Unmarshal(ruletest.JSON(t, sampleText(t, name), changes...), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func encode(t testing.TB, value any) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
