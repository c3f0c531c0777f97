//go:build e2e

package kubernetes

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/fieldgate/fieldgate/internal/testkit/builtintest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	writes = flag.Int("writes", 3000, "how many creates and updates to compare; a third as many status updates and applies are added")
	seed   = flag.Uint64("seed", 1, "the seed of the mutants")
)

// gatedFields exist only behind the feature gates that the server needs to serve all kinds.
var gatedFields = regexp.MustCompile(`"(evictionResponders|schedulingGroup|scheduling|compositePodGroupTemplates|parentCompositePodGroupName|schedulingConstraints)":`)

// beyondTheObject matches refusals that rest on the cluster's other objects or its address ranges.
var beyondTheObject = regexp.MustCompile(`failed to allocate|provided port is already allocated|admin access to devices requires`)

type comparison struct {
	*server
	t   *testing.T
	rng *rand.Rand
	// compared and refused count by the sort of write.
	compared, refused map[string]int
	differences       int
}

func (s *server) testDifferential(t *testing.T) {
	c := &comparison{server: s, t: t, rng: rand.New(rand.NewPCG(*seed, 0)), compared: map[string]int{}, refused: map[string]int{}}
	samples := builtintest.Samples(t)
	if err := s.Create(t.Context(), cluster.Ref("v1", "Namespace", "", "shop")).Err; err != nil {
		t.Fatal(err)
	}
	repeat := func(sort string, count int, write func(builtintest.Sample)) {
		for i := 0; c.compared[sort] < count && c.differences < 25; i++ {
			write(samples[i%len(samples)])
		}
		t.Logf("%s: the server refused %d of %d", sort, c.refused[sort], c.compared[sort])
		if share := 100 * c.refused[sort] / max(c.compared[sort], 1); share < 10 || share > 90 {
			t.Errorf("%s: %d%% were refused, so this shows little", sort, share)
		}
	}
	repeat("create", *writes/2, c.create)
	for _, sample := range samples {
		if err := s.Create(t.Context(), sample.Unstructured).Err; err != nil {
			t.Fatalf("%s: %v", sample.GetKind(), err)
		}
		stored := must(json.Marshal(c.live(sample)))
		for _, operation := range []validators.Operation{validators.Stored, validators.Create} {
			// Admission is shown a new object as it will be stored.
			verdict := s.set.Review(t.Context(), validators.Review{Operation: operation, Object: stored})
			if verdict.Result != validators.Valid || slices.ContainsFunc(verdict.Warnings, func(f validators.Finding) bool { return f.Ratcheted }) {
				t.Errorf("the stored %s, as %q: %+v", sample.GetKind(), operation, verdict)
			}
		}
	}
	repeat("update", *writes/2, func(sample builtintest.Sample) { c.update(sample, "") })
	repeat("status update", *writes/6, func(sample builtintest.Sample) {
		if s.hasStatus[sample.GroupVersionKind()] {
			c.update(sample, validators.StatusSubResource)
		}
	})
	repeat("apply", *writes/6, c.apply)
}

func (c *comparison) live(sample builtintest.Sample) *cluster.Object {
	object := must(c.Get(c.t.Context(), sample.Unstructured))
	object.SetManagedFields(nil)
	return object
}

func (c *comparison) create(sample builtintest.Sample) {
	mutant := sample.Mutant(c.rng, sample.Unstructured, false)
	mutant.SetNamespace(sample.GetNamespace())
	body := must(json.Marshal(mutant))
	said := dryRun(c.t, c.REST.Post().AbsPath(c.collection(mutant)).SetHeader("Content-Type", "application/json"), body)
	c.compare("create", validators.Review{Operation: validators.Create, Manifest: true, Object: body}, said)
}

// changed keeps what names the object.
func (c *comparison) changed(sample builtintest.Sample, old *cluster.Object, inStatus bool) []byte {
	mutant := sample.Mutant(c.rng, old, inStatus)
	mutant.SetName(old.GetName())
	mutant.SetNamespace(old.GetNamespace())
	mutant.SetResourceVersion(old.GetResourceVersion())
	return must(json.Marshal(mutant))
}

func (c *comparison) update(sample builtintest.Sample, subresource string) {
	old := c.live(sample)
	body := c.changed(sample, old, subresource != "")
	said := dryRun(c.t, c.REST.Put().AbsPath(c.collection(old), old.GetName(), subresource).SetHeader("Content-Type", "application/json"), body)
	sort := "update"
	if subresource != "" {
		sort = "status update"
	}
	c.compare(sort, validators.Review{Operation: validators.Update, SubResource: subresource, Object: body, OldObject: must(json.Marshal(old))}, said)
}

// apply sends the patch that kubectl would. The validator sees only the two manifests.
func (c *comparison) apply(sample builtintest.Sample) {
	before, after := must(json.Marshal(sample.Unstructured)), c.changed(sample, sample.Unstructured, false)
	schema := must(strategicpatch.NewPatchMetaFromStruct(reflect.New(sample.Type).Interface()))
	patch, err := strategicpatch.CreateThreeWayMergePatch(before, after, must(json.Marshal(c.live(sample))), schema, true)
	// The validator takes a claim to be bound, which no controller does here.
	if err != nil || sample.GetKind() == "PersistentVolumeClaim" {
		return
	}
	said := dryRun(c.t, c.REST.Patch(types.StrategicMergePatchType).AbsPath(c.collection(sample.Unstructured), sample.GetName()), patch)
	c.compare("apply", validators.Review{Operation: validators.Update, Manifest: true, Object: after, OldObject: before}, said)
}

func (c *comparison) compare(sort string, review validators.Review, said answer) {
	// A conflict is with the server's own controllers.
	if gatedFields.Match(review.Object) || apierrors.IsConflict(said.err) || said.err != nil && beyondTheObject.MatchString(said.err.Error()) {
		return
	}
	c.compared[sort]++
	review.Parameters = []byte(`{"profile": "upstream"}`)
	verdict := c.set.Review(c.t.Context(), review)
	var types []string
	for _, f := range verdict.Errors {
		types = append(types, string(f.Type))
	}
	slices.Sort(types)

	agrees := verdict.Result == validators.Valid && len(verdict.Warnings) == len(said.warnings)
	if said.err != nil {
		c.refused[sort]++
		agrees = verdict.Result == validators.Invalid && (said.errorTypes() == nil || slices.Equal(said.errorTypes(), slices.Compact(types)))
	}
	if !agrees {
		c.differences++
		c.t.Errorf("%s of %s\nserver: %s\nfieldgate: %+v", sort, review.Object, said, verdict)
	}
}
