package validators_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func prepared[T any](t *testing.T, kind validators.Kind, review validators.Review) (write validators.Write[T]) {
	t.Helper()
	kind.GroupVersionKind = kilnKind
	d := validators.Description{Name: "kiln", Kinds: validators.Kinds{kind}, PartialTypes: true}
	verdict := ruletest.Set(t, declared{d, func(c *validators.Check) (err error) {
		write, err = validators.Prepare[T](c)
		return err
	}}).Review(t.Context(), review)
	if verdict.Result != validators.Valid {
		t.Fatalf("%+v", verdict)
	}
	return write
}

func TestTheOldSelfOfEachOperation(t *testing.T) {
	type withoutMetadata struct {
		Colour string `json:"colour"`
	}
	prepare := func(operation validators.Operation) validators.Write[withoutMetadata] {
		return prepared[withoutMetadata](t, validators.Kind{}, validators.Review{
			Operation: operation, Object: ruletest.JSON(t, kiln, "colour: red"), OldObject: ruletest.JSON(t, kiln, "colour: blue"),
		})
	}
	if write := prepare(validators.Create); write.Object.Colour != "red" || write.Old != nil || write.Meta != nil {
		t.Errorf("create: %+v", write)
	}
	if write := prepare(validators.Update); write.Object.Colour != "red" || write.Old.Colour != "blue" {
		t.Errorf("update: %+v", write)
	}
	if write := prepare(validators.Stored); write.Old != write.Object {
		t.Errorf("stored: %+v", write)
	}
}

func TestPreparedMetadata(t *testing.T) {
	const (
		deleted = `creationTimestamp: "2026-01-01T00:00:00Z", deletionTimestamp: "2026-01-02T00:00:00Z", deletionGracePeriodSeconds: 5`
		stored  = `name: a, namespace: b, uid: c, resourceVersion: "7", generation: 3`
	)
	long := strings.Repeat("a", 58)
	for name, test := range map[string]struct {
		kind            validators.Kind
		review          validators.Review
		meta, old, want string
		flags           validators.Metadata
	}{
		"what a create cannot set": {
			review: validators.Review{Operation: validators.Create},
			meta:   `name: a, namespace: b, generation: -1, deletionTimestamp: "2026-01-02T00:00:00Z", managedFields: [{}]`,
			want:   "name: a, namespace: b, generation: 1",
		},
		"generated name": {
			review: validators.Review{Operation: validators.Create}, kind: validators.Kind{ClusterScoped: true},
			meta:  "namespace: b, generateName: " + long + "bb",
			want:  "generation: 1, generateName: " + long + "bb, name: " + long + "x7k2q",
			flags: validators.Metadata{NameGenerated: true},
		},
		"no namespace": {meta: "name: a", want: "name: a, namespace: default", flags: validators.Metadata{NamespaceAssumed: true}},
		"the kind's namespace": {
			kind: validators.Kind{DefaultNamespace: "garden"},
			meta: "name: a", want: "name: a, namespace: garden", flags: validators.Metadata{NamespaceAssumed: true},
		},
		"stored as it is":                {meta: stored + ", " + deleted, want: stored + ", " + deleted},
		"what an update may leave out":   {meta: "name: a, generation: 9", old: stored + ", " + deleted, want: stored + ", " + deleted},
		"a name that was generated once": {meta: "generateName: a", old: stored, want: stored + ", generateName: a", flags: validators.Metadata{NameGenerated: true}},
		"no resourceVersion where one is needed": {
			kind: validators.Kind{NeedsResourceVersion: true},
			meta: "name: a", old: stored, want: "name: a, namespace: b, uid: c, generation: 3",
		},
		"a manifest needs none": {
			kind: validators.Kind{NeedsResourceVersion: true}, review: validators.Review{Manifest: true},
			meta: "name: a", old: stored, want: stored,
		},
		"an old manifest": {
			meta: stored, old: "name: a", want: `name: a, namespace: b, uid: c, resourceVersion: "7", generation: 1`,
			flags: validators.Metadata{OldIsManifest: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.review.Object = ruletest.JSON(t, kiln, "metadata: {"+test.meta+"}")
			if test.old != "" {
				test.review.Operation, test.review.OldObject = validators.Update, ruletest.JSON(t, kiln, "metadata: {"+test.old+"}")
			}
			got, want := prepared[metav1.PartialObjectMetadata](t, test.kind, test.review).Metadata, test.flags
			if err := yaml.UnmarshalStrict([]byte("{"+test.want+"}"), &want.Meta); err != nil {
				t.Fatal(err)
			}
			if old := got.OldMeta; old != nil && (old.Name != got.Meta.Name || old.Namespace != got.Meta.Namespace || old.UID != got.Meta.UID) {
				t.Errorf("the old object is another one: %+v", old)
			}
			got.OldMeta = nil
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
