// Package mutate makes seeded, type-aware changes to Kubernetes objects, for
// differential and property tests. A mutant still decodes into its Go type.
package mutate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/object/decode"
)

// Hints are values worth trying, as a YAML list for each ending of a field's
// pattern. In a pattern, [] is any list item and {} any map value:
//
//	"kubernetes.version": `["1.30.0", "1.35.2"]`
//	"ports[]":            `[{containerPort: 8012}]`
//	"annotations{}":      `["true", "0"]`
//	"annotations{key}":   `[example.com/team]`
type Hints map[string]string

// Mutator changes objects of one Go type.
type Mutator struct {
	root   *site
	sites  []*site
	hints  map[string][]any
	hinted map[string]bool
}

// site is a field, list item or map value of the type.
type site struct {
	pattern string
	// name is a field's name, or empty for a list item or map value.
	name     string
	t        reflect.Type
	parent   *site
	children []*site
	values   []any
	keys     []any
}

// New prepares to mutate objects of type T. Fields whose patterns start with one of
// leave are never changed, and neither are the top-level apiVersion and kind.
func New[T any](hints Hints, leave ...string) (*Mutator, error) {
	return ForType(reflect.TypeFor[T](), hints, leave...)
}

// ForType is New for a type that is known only at run time.
func ForType(t reflect.Type, hints Hints, leave ...string) (*Mutator, error) {
	m := &Mutator{hints: map[string][]any{}, hinted: map[string]bool{}}
	for ending, text := range hints {
		var values []any
		if err := utilyaml.Unmarshal([]byte(text), &values); err != nil {
			return nil, fmt.Errorf("hint %s: %w", ending, err)
		}
		m.hints[ending] = values
	}
	m.root = &site{t: t}
	m.explore(m.root, append([]string{"apiVersion", "kind"}, leave...))
	for ending := range hints {
		if !m.hinted[ending] {
			return nil, fmt.Errorf("hint %s matches no field", ending)
		}
	}
	return m, nil
}

func (m *Mutator) explore(s *site, leave []string) {
	add := func(name, pattern string, t reflect.Type) {
		for t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if s.isWithin(t) || slices.ContainsFunc(leave, func(prefix string) bool { return strings.HasPrefix(pattern, prefix) }) {
			return
		}
		child := &site{pattern: pattern, name: name, t: t, parent: s, values: m.hintsFor(pattern), keys: m.hintsFor(pattern + "{key}")}
		s.children, m.sites = append(s.children, child), append(m.sites, child)
		m.explore(child, leave)
	}
	switch {
	case decode.IsLeaf(s.t):
	case s.t.Kind() == reflect.Slice:
		add("", s.pattern+"[]", s.t.Elem())
	case s.t.Kind() == reflect.Map:
		add("", s.pattern+"{}", s.t.Elem())
	default:
		fields := decode.FieldsOf(s.t)
		for _, name := range fields.Names {
			add(name, strings.TrimPrefix(s.pattern+"."+name, "."), fields.Types[name])
		}
	}
}

// isWithin stops the exploration of recursive types.
func (s *site) isWithin(t reflect.Type) bool {
	return s != nil && ((s.t == t && t.Kind() == reflect.Struct) || s.parent.isWithin(t))
}

func (m *Mutator) hintsFor(pattern string) []any {
	var values []any
	for _, ending := range slices.Sorted(maps.Keys(m.hints)) {
		if pattern == ending || strings.HasSuffix(pattern, "."+ending) {
			m.hinted[ending] = true
			values = append(values, m.hints[ending]...)
		}
	}
	return values
}

// Patterns lists every field that can be changed.
func (m *Mutator) Patterns() []string {
	patterns := make([]string, len(m.sites))
	for i, s := range m.sites {
		patterns[i] = s.pattern
	}
	return patterns
}

// MutateAt changes the field that has this index in Patterns, making its parents
// if need be. Counting through the indexes reaches every field.
func (m *Mutator) MutateAt(rng *rand.Rand, object map[string]any, index int) {
	var route []*site
	for s := m.sites[index%len(m.sites)]; s != m.root; s = s.parent {
		route = append(route, s)
	}
	slices.Reverse(route)
	change(rng, object, route)
}

// Mutate changes one field and returns its pattern. Mostly that is a field which
// the object has or one beside it, since those interact with the rest.
func (m *Mutator) Mutate(rng *rand.Rand, object map[string]any) string {
	candidates := m.sites
	if rng.IntN(4) > 0 {
		candidates = m.root.near(object, nil)
	}
	chosen := pick(rng, candidates)
	m.MutateAt(rng, object, slices.Index(m.sites, chosen))
	return chosen.pattern
}

// near collects the sites that a value has, twice, and their siblings once.
func (s *site) near(value any, found []*site) []*site {
	members, _ := value.(map[string]any)
	for _, child := range s.children {
		var present []any
		switch {
		case s.t.Kind() == reflect.Slice:
			present, _ = value.([]any)
		case s.t.Kind() == reflect.Map:
			for _, key := range slices.Sorted(maps.Keys(members)) {
				present = append(present, members[key])
			}
		case members[child.name] != nil:
			present = []any{members[child.name]}
		}
		found = append(found, child)
		for _, inner := range present {
			found = child.near(inner, append(found, child))
		}
	}
	return found
}

// change follows a route from a container and returns the changed container.
func change(rng *rand.Rand, container any, route []*site) any {
	s, last := route[0], len(route) == 1
	next := func(current any) any {
		if last {
			return s.generate(rng, 2)
		}
		if current == nil && len(s.values) > 0 {
			current = runtime.DeepCopyJSONValue(pick(rng, s.values))
		}
		return change(rng, current, route[1:])
	}

	if s.parent.t.Kind() == reflect.Slice {
		items, _ := container.([]any)
		if len(items) == 0 || (last && rng.IntN(3) == 0) {
			return append(items, next(nil))
		}
		i := rng.IntN(len(items))
		switch action := rng.IntN(5); {
		case last && action == 0:
			return slices.Delete(items, i, i+1)
		case last && action == 1:
			return append(items, runtime.DeepCopyJSONValue(items[i]))
		case last && action == 2:
			items[0], items[i] = items[i], items[0]
		default:
			items[i] = next(items[i])
		}
		return items
	}

	members, _ := container.(map[string]any)
	if members == nil {
		members = map[string]any{}
	}
	key := s.name
	if key == "" && len(members) > 0 && rng.IntN(2) == 0 {
		key = pick(rng, slices.Sorted(maps.Keys(members)))
	} else if key == "" {
		key = s.parent.generateKey(rng)
	}
	if _, present := members[key]; last && present && rng.IntN(4) == 0 {
		delete(members, key)
	} else {
		members[key] = next(members[key])
	}
	return members
}

func pick[T any](rng *rand.Rand, choices []T) T {
	return choices[rng.IntN(len(choices))]
}
