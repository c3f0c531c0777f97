package admission

import (
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

// scene is a Shoot and its landscape, each object under a short name.
type scene map[string]any

func (s scene) shoot() map[string]any { return s["shoot"].(map[string]any) }

func (s scene) related(kind string) (objects []map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if object := s[name].(map[string]any); object["kind"] == kind {
			objects = append(objects, object)
		}
	}
	return objects
}

// set leaves alone a list item or a whole object that an earlier change has removed.
func (s scene) set(path string, value any) {
	if name, _, _ := strings.Cut(path, "."); s[name] != nil {
		_, _ = fieldpath.Set(map[string]any(s), path, runtime.DeepCopyJSONValue(value))
	}
}

func (s scene) setAll(changes map[string]any) {
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		s.set(path, changes[path])
	}
}

// theme is a group of fields that decide something together.
type theme struct {
	// Start has changes, of which one is made first.
	Start []map[string]any `json:"start"`
	// Choices has the values that each path can take.
	Choices map[string][]any `json:"choices"`
}

func (t theme) change(rng *rand.Rand, s scene) {
	path := pick(rng, slices.Sorted(maps.Keys(t.Choices)))
	s.set(path, pick(rng, t.Choices[path]))
}

func pick[T any](rng *rand.Rand, items []T) T { return items[rng.IntN(len(items))] }

// read makes dates relative, since Gardener reads the real clock.
func read(file string, into any) {
	text, err := os.ReadFile("testdata/" + file)
	check(err)
	in := func(days int) string { return `"` + time.Now().AddDate(0, 0, days).UTC().Format(time.RFC3339) + `"` }
	text, err = yaml.YAMLToJSON([]byte(strings.NewReplacer("LONG_AGO", in(-90), "PAST", in(-2), "SOON", in(2), "LATER", in(400)).Replace(string(text))))
	check(err)
	check(utiljson.Unmarshal(text, into))
}

// world is a whole cluster: what it lacks is absent.
type world map[*validators.Need]map[string]any

func newWorld(needs []*validators.Need, s scene, exported bool) world {
	w := world{}
	for _, need := range needs {
		w[need] = map[string]any{}
		for _, object := range s.related(need.Kind) {
			text := encoded(object)
			if exported {
				var err error
				text, err = need.Export(text)
				check(err)
			}
			entry, err := need.Read(text)
			check(err)
			w[need][entry.Key] = entry.Value
		}
	}
	return w
}

func (w world) Find(need *validators.Need, key string) (any, validators.Presence, error) {
	if value, found := w[need][key]; found {
		return value, validators.Found, nil
	}
	return nil, validators.Absent, nil
}

func (w world) Keys(need *validators.Need) []string { return slices.Collect(maps.Keys(w[need])) }
