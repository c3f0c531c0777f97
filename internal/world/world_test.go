package world_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

var bakery = schema.GroupVersion{Group: "bakery.example", Version: "v1"}

type object struct {
	Spec struct{ Town, Flour string }
}

// mills are looked up by the town that they serve, and give their flour.
var mills = validators.Relate(validators.Need{GroupVersionKind: bakery.WithKind("Mill"), Resource: "mills"},
	func(text json.RawMessage) (validators.Entry[string], error) {
		var mill object
		err := json.Unmarshal(text, &mill)
		switch mill.Spec.Flour {
		case "sawdust":
			err = errors.New("that is no flour")
		case "timber":
			err = validators.ErrSkip
		case "dynamite":
			panic("boom")
		}
		return validators.Entry[string]{Key: mill.Spec.Town, Value: mill.Spec.Flour, Yields: mill.Spec.Flour == "spare"}, err
	})

var flourRule = &validators.Rule{ID: "loaf/flour"}

// loaves reports the answer to its lookup, after calling between if there is one.
type loaves struct {
	needs   []*validators.Need
	between func()
}

func (v loaves) Describe() validators.Description {
	return validators.Description{Name: "loaf", Rules: []*validators.Rule{flourRule}, Needs: v.needs}
}

func (loaves) Claim(schema.GroupVersionKind) validators.Claim { return validators.Claimed }

func (v loaves) Validate(_ context.Context, c *validators.Check) error {
	var loaf object
	if err := json.Unmarshal(c.Object, &loaf); err != nil {
		return err
	}
	if v.between != nil {
		mills.Lookup(c, loaf.Spec.Town)
		v.between()
	}
	flour, presence := mills.Lookup(c, loaf.Spec.Town)
	answers := map[validators.Presence]string{validators.Found: flour, validators.Absent: "absent", validators.NotLoaded: "not loaded"}
	c.Invalid(flourRule, nil, "%s", answers[presence])
	return nil
}

func newWorld(t *testing.T, between func()) *world.World {
	t.Helper()
	set, err := validators.NewSet(loaves{[]*validators.Need{mills.Need}, between})
	if err != nil {
		t.Fatal(err)
	}
	return world.New(set)
}

func text(kind, name, town, flour string) []byte {
	return fmt.Appendf(nil, `{"apiVersion": %q, "kind": %q, "metadata": {"name": %q}, "spec": {"town": %q, "flour": %q}}`+"\n", bakery, kind, name, town, flour)
}

func put(w *world.World, name, town, flour string) error {
	_, err := w.Cluster(mills.Need).Put("", name, text("Mill", name, town, flour))
	return err
}

func inFile(t *testing.T, objects ...[]byte) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mills.json")
	if err := os.WriteFile(path, slices.Concat(objects...), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func answer(t *testing.T, w *world.World, town string, planned bool) string {
	verdict := w.Set().Review(t.Context(), validators.Review{Object: text("Loaf", "l", town, ""), Planned: planned})
	if verdict.Result == validators.Unchecked {
		return verdict.Reason
	}
	return verdict.Errors[0].Message
}

func want(t *testing.T, w *world.World, town, wanted string) {
	t.Helper()
	if got := answer(t, w, town, false); got != wanted {
		t.Errorf("%s: got %q, want %q", town, got, wanted)
	}
}

func TestOnlyAClusterProvesAbsence(t *testing.T) {
	w := newWorld(t, nil)
	if _, err := w.ReadFiles(world.Paths{With: inFile(t, text("Mill", "a", "ely", "rye"))}, nil, nil); err != nil {
		t.Fatal(err)
	}
	want(t, w, "ely", "rye")
	want(t, w, "york", "not loaded")
	w.Cluster(mills.Need).Complete("")
	want(t, w, "york", "absent")
}

func TestCandidatesLieOverFilesAndFilesOverTheCluster(t *testing.T) {
	w := newWorld(t, nil)
	_, err := w.ReadFiles(world.Paths{
		With:      inFile(t, text("Mill", "a", "ely", "file"), text("Mill", "b", "york", "file")),
		Candidate: inFile(t, text("Mill", "a", "ely", "candidate")),
	}, nil, nil)
	if err := errors.Join(err, put(w, "a", "ely", "cluster"), put(w, "b", "york", "cluster"), put(w, "c", "bath", "cluster")); err != nil {
		t.Fatal(err)
	}
	for planned, wanted := range map[bool]string{false: "file file cluster", true: "candidate file cluster"} {
		if got := fmt.Sprintf("%s %s %s", answer(t, w, "ely", planned), answer(t, w, "york", planned), answer(t, w, "bath", planned)); got != wanted {
			t.Errorf("planned %t: got %q, want %q", planned, got, wanted)
		}
	}
}

func TestAnObjectThroughItsLife(t *testing.T) {
	w := newWorld(t, nil)
	const unusable = "loaf: the Mill ely cannot be used: that is no flour"
	for i, step := range []struct{ name, town, flour, inEly string }{
		{"a", "ely", "sawdust", unusable},
		{"a", "ely", "rye", "rye"},
		{"a", "ely", "sawdust", "rye"},
		{"a", "ely", "dynamite", "rye"},
		{"b", "ely", "spare", "rye"},
		{"c", "ely", "spelt", "spelt"},
		{"c", "york", "spelt", "rye"},
		{"a", "ely", "timber", "spare"},
	} {
		err := put(w, step.name, step.town, step.flour)
		if fails := slices.Contains([]string{"sawdust", "dynamite", "timber"}, step.flour); fails != (err != nil) {
			t.Errorf("step %d: got %v", i, err)
		}
		want(t, w, "ely", step.inEly)
	}
	w.Cluster(mills.Need).Delete("", "b")
	want(t, w, "ely", "not loaded")
}

func TestAReviewSeesOneStateOfAnObject(t *testing.T) {
	var w *world.World
	w = newWorld(t, func() { _ = put(w, "a", "ely", "rye") })
	loaf := text("Loaf", "l", "ely", "")
	verdict := w.Set().Review(t.Context(), validators.Review{Operation: validators.Update, Object: loaf, OldObject: loaf})
	if found := verdict.Errors[0]; found.Message != "not loaded" || !found.Preexisting {
		t.Errorf("got %+v", found)
	}
	want(t, w, "ely", "rye")
}

func TestWhatWasNotLoadedIsSaidOnce(t *testing.T) {
	w := newWorld(t, nil)
	for _, step := range []struct{ towns, named string }{
		{"york ely york", "no Mill ely or york was loaded"},
		{"g f e d c b a " + strings.Repeat("z", 5000), "no Mill such as a, b, c, d, e was loaded"},
	} {
		for town := range strings.FieldsSeq(step.towns) {
			answer(t, w, town, false)
		}
		if notes := w.Notes(); len(notes) != 1 || !strings.HasPrefix(notes[0], step.named) || !strings.Contains(notes[0], "--with") {
			t.Errorf("got %q, want %q", notes, step.named)
		}
	}
}

func TestFaultsInFiles(t *testing.T) {
	good, bad, other := text("Mill", "a", "ely", "rye"), text("Mill", "b", "york", "sawdust"), text("Oven", "o", "", "")
	w := newWorld(t, nil)
	faults, err := w.ReadFiles(world.Paths{With: inFile(t, bad, other, good)}, nil, nil)
	if err != nil || len(faults) != 1 || faults[0].Name != "b" || faults[0].Err.Error() != "--with: that is no flour" {
		t.Errorf("got %v and %v", faults, err)
	}
	want(t, w, "ely", "rye")

	for misuse, paths := range map[string]world.Paths{
		"--candidate: found no object":              {Candidate: inFile(t, other)},
		"--crds: found no CustomResourceDefinition": {CRDs: inFile(t, good)},
		"no such file": {With: []string{filepath.Join(t.TempDir(), "missing")}},
	} {
		if _, err := newWorld(t, nil).ReadFiles(paths, nil, nil); err == nil || !strings.Contains(err.Error(), misuse) {
			t.Errorf("got %v, want %q", err, misuse)
		}
	}
}

func TestNeedsMustBeSoundAndDeclared(t *testing.T) {
	read := func(json.RawMessage) (validators.Entry[bool], error) { return validators.Entry[bool]{}, nil }
	for refusal, need := range map[string]*validators.Need{
		"made by Relate": {GroupVersionKind: bakery.WithKind("Mill"), Resource: "mills"},
		"lacks":          validators.Relate(validators.Need{GroupVersionKind: bakery.WithKind("Mill")}, read).Need,
		"Secrets":        validators.Relate(validators.Need{GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: "Secret"}, Resource: "secrets"}, read).Need,
	} {
		if _, err := validators.NewSet(loaves{needs: []*validators.Need{need}}); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("got %v, want %q", err, refusal)
		}
	}
	set, _ := validators.NewSet(loaves{})
	if got := answer(t, world.New(set), "ely", false); !strings.Contains(got, "not among the needs") {
		t.Errorf("got %q", got)
	}
}
