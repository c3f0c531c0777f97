package admission

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/gardener/gardener/pkg/features"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

var run = compare.Flags(10_000)

// admissionRules must each decide some verdict alone, or agreement would say nothing of them.
var admissionRules = []string{
	"not-found", "internal-api-version", "hibernation-possible", "cloud-profile-twice", "cloud-profile-move",
	"offered-provider", "offered-region", "offered-zone", "offered-kubernetes-version", "offered-access-restriction", "node-limit", "zone-pinning",
	"offered-machine-type", "offered-volume-type", "volume-minimum", "reservation", "offered-image", "image-capabilities", "image-runtime", "image-kubelet",
	"name-length", "project-deleted", "allowed-toleration", "default-domain",
	"seed-deleted", "seed-taints", "seed-selected", "seed-access-restriction", "seed-zones", "seed-networks",
	"seed-name-change", "change-during-migration", "migration", "live-migration",
}

func TestMutants(t *testing.T) {
	validator := shoot.New()
	set, needs, differences := ruletest.Set(t, validator), validator.Describe().Needs, run.Differences(t, nil)
	source := source{garden: newGarden()}
	read("scene.yaml", &source.base)
	read("themes.yaml", &source.themes)
	kinds, decided := map[string]int{}, map[string]int{}
	for i, rng := range run.Mutants() {
		m := source.next(t.Context(), rng)
		m.review.World = newWorld(needs, m.scene, rng.IntN(4) == 0)
		verdict := set.Review(t.Context(), m.review)
		differences.Count(m.review, verdict, m.refusal != nil, fmt.Sprintf("%v\nin %s", m.refusal, encoded(m.scene)))
		rules := map[string]bool{}
		for _, finding := range verdict.Errors {
			rules[finding.Rule] = true
		}
		names := slices.Sorted(maps.Keys(rules))
		switch {
		case verdict.Result == validators.Unchecked:
			differences.Add(i, "unchecked", verdict.Reason)
		case m.refusal == nil && verdict.Result != validators.Valid:
			differences.Add(i, fmt.Sprintf("%s: only we refuse, by %v", m.kind, names), fmt.Sprintf("%s: %s", verdict.Errors[0].Field, verdict.Errors[0].Message))
		case m.refusal != nil && verdict.Result != validators.Invalid:
			differences.Add(i, fmt.Sprintf("%s: only Gardener refuses: %.90v", m.kind, m.refusal), m.refusal.Error())
		case len(names) == 1:
			decided[names[0]]++
		}
		kinds[m.kind]++
	}
	t.Logf("by kind: %v", kinds)
	for _, rule := range admissionRules {
		if run.IsCI() && decided["shoot/"+rule] == 0 {
			t.Errorf("shoot/%s decided no verdict alone; add choices that reach it", rule)
		}
	}
	differences.Report()
}

type mutant struct {
	kind    string
	scene   scene
	review  validators.Review
	refusal error
}

type source struct {
	garden *garden
	base   map[string]any
	themes map[string]theme
}

func (s source) next(ctx context.Context, rng *rand.Rand) mutant {
	names := slices.Sorted(maps.Keys(s.themes))
	main := s.themes[pick(rng, names)]
	change := func(scene scene, count int) {
		for range count {
			if rng.IntN(8) == 0 {
				s.themes[pick(rng, names)].change(rng, scene)
			} else {
				main.change(rng, scene)
			}
		}
	}
	live := rng.IntN(8) > 0
	check(features.DefaultFeatureGate.SetFromMap(map[string]bool{string(features.LiveControlPlaneMigration): live}))
	m := mutant{kind: pick(rng, []string{"manifest", "manifest", "manifest", "create", "update", "update", "update", "applied manifest", "binding", "binding", "stored"})}
	m.review.Parameters = fmt.Appendf(nil, `{"profile":"upstream","featureGates":{"InPlaceNodeUpdates":true,"LiveControlPlaneMigration":%t}}`, live)

	// The old Shoot is one that Gardener has accepted, in an earlier landscape.
	var old map[string]any
	for tries := 0; ; tries++ {
		m.scene = runtime.DeepCopyJSON(s.base)
		if len(main.Start) > 0 {
			m.scene.setAll(pick(rng, main.Start))
		}
		if m.kind == "manifest" || m.kind == "create" {
			break
		}
		change(m.scene, rng.IntN(4))
		s.garden.hold(m.scene)
		created := s.garden.submit(ctx, m.scene.shoot(), nil, "")
		if tries == 200 {
			panic(fmt.Sprintf("Gardener accepts no Shoot of a theme: %v", created.refusal))
		}
		if old = created.stored; old != nil {
			copyServerFields(old, m.scene.shoot())
			m.scene["shoot"] = runtime.DeepCopyJSON(old)
			break
		}
	}
	change(m.scene, 1+rng.IntN(4))
	s.garden.hold(m.scene)
	if old != nil {
		copyServerFields(old, m.scene.shoot())
		m.aim(rng, old)
	}

	object := m.scene.shoot()
	o := s.garden.submit(ctx, object, old, m.review.SubResource)
	switch m.refusal = o.refusal; m.kind {
	case "manifest":
		m.review.Manifest = true
	case "applied manifest":
		m.review.Manifest, object = true, asManifest(rng, object, old)
	case "stored":
		m.review.Object = encoded(old)
		return m
	default:
		// A webhook sees what the mutating plugins have left. What they refuse to create is only ever a manifest.
		if o.mutated != nil {
			object = o.mutated
		} else if old == nil {
			m.review.Manifest = true
		}
	}
	m.review.Operation, m.review.Object = validators.Create, encoded(object)
	if old != nil {
		m.review.Operation, m.review.OldObject = validators.Update, encoded(old)
	}
	return m
}

// aim makes the changed Shoot into an update of its kind.
func (m *mutant) aim(rng *rand.Rand, old map[string]any) {
	if m.kind == "stored" || m.kind == "binding" && rng.IntN(5) > 0 {
		changed := m.scene.shoot()
		m.scene["shoot"] = runtime.DeepCopyJSON(old)
		if m.kind == "binding" {
			m.scene.set("shoot.metadata.annotations", valueAt(changed, "metadata", "annotations"))
		}
	}
	if m.kind == "binding" {
		m.review.SubResource = "binding"
		m.scene.set("shoot.spec.seedName", pick(rng, []any{"north", "south", "south", "south"}))
	}
	for _, name := range []string{"name", "generateName", "namespace"} {
		m.scene.set("shoot.metadata."+name, valueAt(old, "metadata", name))
	}
	if m.kind == "applied manifest" {
		keepLeftOut(m.scene.shoot(), old)
	}
	// Gardener skips its checks in an update that changes nothing at all.
	m.scene.set("shoot.metadata.labels.touched", "yes")
}

// copyServerFields takes the changes that no client can make for what happened before the update.
func copyServerFields(old, changed map[string]any) {
	s := scene{"old": old}
	s.set("old.status", changed["status"])
	s.set("old.metadata.deletionTimestamp", valueAt(changed, "metadata", "deletionTimestamp"))
}

func valueAt(object map[string]any, names ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object, names...)
	return value
}

// asManifest leaves out some of the unchanged fields that `kubectl apply` would keep.
func asManifest(rng *rand.Rand, object, old map[string]any) map[string]any {
	manifest := runtime.DeepCopyJSON(object)
	leaveOut := func(object, old map[string]any, names ...string) {
		if rng.IntN(2) == 0 && reflect.DeepEqual(valueAt(object, names...), valueAt(old, names...)) {
			unstructured.RemoveNestedField(object, names...)
		}
	}
	eachKeptField(manifest, old, leaveOut)
	return manifest
}

// keepLeftOut does what `kubectl apply` does with those fields, if a change has removed one.
func keepLeftOut(object, old map[string]any) {
	keep := func(object, old map[string]any, names ...string) {
		if value, kept := valueAt(object, names...), valueAt(old, names...); (value == nil || value == "") && kept != nil {
			check(unstructured.SetNestedField(object, kept, names...))
		}
	}
	eachKeptField(object, old, keep)
	keep(object, old, "spec", "seedSelector")
}

func eachKeptField(object, old map[string]any, do func(object, old map[string]any, names ...string)) {
	for _, names := range [][]string{
		{"status"}, {"metadata", "uid"}, {"spec", "seedName"}, {"spec", "tolerations"}, {"spec", "kubernetes", "version"},
		{"spec", "networking", "pods"}, {"spec", "networking", "services"}, {"spec", "dns", "domain"},
	} {
		do(object, old, names...)
	}
	pools, _ := valueAt(object, "spec", "provider", "workers").([]any)
	oldPools, _ := valueAt(old, "spec", "provider", "workers").([]any)
	for i := range min(len(pools), len(oldPools)) {
		if pool, oldPool := pools[i].(map[string]any), oldPools[i].(map[string]any); pool["name"] == oldPool["name"] {
			do(pool, oldPool, "machine", "architecture")
			do(pool, oldPool, "machine", "image")
		}
	}
}
