//go:build e2e

package upgrades

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const (
	objectsOfAKind = 4
	// markerVersion keeps every field, and so shows what is stored.
	markerVersion = "v0alpha1"
)

const partSchema = `
type: object
properties:
  extra: {type: string}
  spec:
    type: object
    properties:
      size: {type: integer, maximum: 9}
      colour: {type: string, enum: [red, green, blue]}
      note: {type: string}
      tags: {type: array, items: {type: string}}
      limits: {type: object, additionalProperties: {type: integer}}
      tuning: {type: object, x-kubernetes-preserve-unknown-fields: true}
      ports:
        type: array
        maxItems: 9
        items: {type: object, required: [name], properties: {name: {type: string}, number: {type: integer}}}
`

type tree = map[string]any

type crdVersion struct {
	name            string
	served, storage bool
	schema          tree
}

// crdVersions are in rising order of preference.
type crdVersions []crdVersion

func (all crdVersions) storage() string {
	return all[slices.IndexFunc(all, func(v crdVersion) bool { return v.storage })].name
}

func (all crdVersions) preferred() string { return all[len(all)-1].name }

func (all crdVersions) serves(name string) bool {
	return slices.ContainsFunc(all, func(v crdVersion) bool { return v.name == name && v.served })
}

// upgrade is one kind, its objects and a change of its CRD.
type upgrade struct {
	number           int
	today, candidate crdVersions
	changes          []string
	drops            bool
	objects          map[string]tree
	writtenAs        map[string]string
	// earlier, if set, is the CRD under which the objects are written, before today's.
	earlier crdVersions

	refusal        error
	fates          map[string]fate
	applyEndsEarly map[string]bool
}

func (u *upgrade) group() string { return fmt.Sprintf("g%d.upgrades.example.com", u.number) }
func (u *upgrade) name() string  { return "parts." + u.group() }
func (u *upgrade) String() string {
	return fmt.Sprintf("change %d: %s", u.number, strings.Join(u.changes, "; "))
}

func (u *upgrade) crd(versions crdVersions) *cluster.Object {
	var listed []any
	for _, v := range versions {
		listed = append(listed, tree{"name": v.name, "served": v.served, "storage": v.storage, "schema": tree{"openAPIV3Schema": v.schema}})
	}
	crd := cluster.Ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", u.name())
	crd.Object["spec"] = tree{"group": u.group(), "scope": "Namespaced", "names": tree{"kind": "Part", "plural": "parts"}, "versions": listed}
	return crd
}

func treeOf(text string) (parsed tree) {
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		panic(err)
	}
	return parsed
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func randomUpgrade(rng *rand.Rand, number int) *upgrade {
	u := &upgrade{number: number, objects: map[string]tree{}, writtenAs: map[string]string{}, fates: map[string]fate{}, applyEndsEarly: map[string]bool{}}
	names := oneOf(rng, []string{"v1"}, []string{"v1beta1", "v1"})
	storage := oneOf(rng, names...)
	for _, name := range names {
		u.today = append(u.today, crdVersion{name, true, name == storage, treeOf(partSchema)})
		u.candidate = append(u.candidate, crdVersion{name, true, name == storage, treeOf(partSchema)})
	}
	u.changes = []string{fmt.Sprintf("today %v, stored as %s", names, storage)}
	for i := range objectsOfAKind {
		name := fmt.Sprintf("p%d-%d", number, i)
		u.objects[name], u.writtenAs[name] = randomPart(rng), oneOf(rng, names...)
	}

	switch rng.IntN(6) {
	case 0:
		u.candidate = append(u.candidate, crdVersion{name: "v2", served: true, schema: treeOf(partSchema)})
		u.moveStorage("v2")
		if u.candidate[0].served = rng.IntN(2) == 0; !u.candidate[0].served {
			u.changes = append(u.changes, names[0]+" is not served")
		}
	case 1:
		u.moveStorage("v1")
		// The preferred version has lacked a field all along, which only storage has kept so far.
		if storage != "v1" {
			for _, versions := range []crdVersions{u.today, u.candidate} {
				delete(versions[1].schema["properties"].(tree), "extra")
			}
			for name := range u.writtenAs {
				u.writtenAs[name] = storage
			}
		}
	case 2:
		if len(names) == 1 {
			u.candidate = append(u.candidate, crdVersion{name: "v2", served: true, schema: treeOf(partSchema)})
		}
		u.candidate, u.drops, u.changes = u.candidate[1:], true, append(u.changes, names[0]+" is dropped")
		u.moveStorage(u.candidate.preferred())
	}
	if storage != names[0] && rng.IntN(2) == 0 {
		u.earlier, u.changes = slices.Clone(u.today), append(u.changes, "the objects still lie in "+names[0])
		u.earlier[0].storage, u.earlier[1].storage = true, false
	}
	for range 1 + rng.IntN(3) {
		u.changeSchema(rng)
	}
	marker := crdVersion{name: markerVersion, served: true, schema: tree{"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
	u.candidate = slices.Insert(u.candidate, 0, marker)
	return u
}

func (u *upgrade) moveStorage(to string) {
	for i, version := range u.candidate {
		u.candidate[i].storage = version.name == to
	}
	u.changes = append(u.changes, "stored as "+to)
}

// schemaChanges are merged into the schema at a path. Null removes a keyword, and nothing the field.
var schemaChanges = [][2]string{
	// Tightened
	{"spec.size", "maximum: 4"}, {"spec.colour", "enum: [red, green]"}, {"spec.note", "maxLength: 3"}, {"spec.note", "pattern: ^a"},
	{"spec.tags", "x-kubernetes-list-type: set"}, {"spec.tags", "maxItems: 1"}, {"spec.ports.*.number", "minimum: 100"},
	{"spec.ports", "{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}"}, {"spec.limits.*", "maximum: 3"},
	{"spec", "required: [note]"}, {"", "required: [extra]"}, {"spec.ports.*", "required: [name, number]"},
	{"spec", "x-kubernetes-validations: [{rule: '!has(self.size) || self.size % 2 == 0'}]"},
	{"", "x-kubernetes-validations: [{rule: 'has(self.spec.note)'}]"},
	{"spec.size", "x-kubernetes-validations: [{rule: 'self == oldSelf && self < 7'}]"},
	{"spec.colour", "x-kubernetes-validations: [{rule: 'self == oldSelf'}]"},
	{"spec.tuning", "x-kubernetes-embedded-resource: true"},
	// Loosened
	{"spec.size", "maximum: null"}, {"spec.colour", "enum: null"}, {"spec.note", "default: a"}, {"spec", "x-kubernetes-preserve-unknown-fields: true"},
	// Pruned
	{"extra", ""}, {"spec.note", ""}, {"spec.ports", ""}, {"spec.ports.*.number", ""}, {"spec.tuning", "x-kubernetes-preserve-unknown-fields: null"},
	{"spec.limits", "{additionalProperties: null, properties: {cpu: {type: integer}}}"},
	// Re-typed
	{"spec.size", "{type: string, maximum: null}"}, {"spec.note", "type: integer"}, {"spec.tags.*", "type: integer"},
	{"spec.tags", "{type: string, items: null}"}, {"spec.limits", "{type: string, additionalProperties: null}"},
	{"spec.size", "{type: null, x-kubernetes-int-or-string: true}"},
	// Refused
	{"spec.size", "default: 50"}, {"spec.tags", "x-kubernetes-validations: [{rule: 'self.all(a, self.all(b, a.contains(b)))'}]"},
}

// changeSchema changes all versions, or only the one in storage, or only the first.
func (u *upgrade) changeSchema(rng *rand.Rand) {
	change, only := oneOf(rng, schemaChanges...), oneOf(rng, "", "", u.candidate.storage(), u.candidate[0].name)
	u.changes = append(u.changes, fmt.Sprintf("%q in %q", change, only))
	for _, version := range u.candidate {
		if only == "" || only == version.name {
			changeAt(version.schema, strings.FieldsFunc(change[0], func(r rune) bool { return r == '.' }), change[1])
		}
	}
}

func changeAt(schema tree, path []string, change string) {
	properties, _ := schema["properties"].(tree)
	switch {
	case schema == nil:
	case len(path) == 0:
		maps.Copy(schema, treeOf(change))
		maps.DeleteFunc(schema, func(_ string, value any) bool { return value == nil })
	case path[0] == "*":
		for _, keyword := range []string{"items", "additionalProperties"} {
			inner, _ := schema[keyword].(tree)
			changeAt(inner, path[1:], change)
		}
	case len(path) == 1 && change == "":
		delete(properties, path[0])
	default:
		inner, _ := properties[path[0]].(tree)
		changeAt(inner, path[1:], change)
	}
}

func randomPart(rng *rand.Rand) tree {
	port := func() any {
		return oneOf[any](rng, tree{"name": "web", "number": int64(80)}, tree{"name": "web"}, tree{"name": "admin", "number": int64(900)})
	}
	spec := tree{
		"size": int64(rng.IntN(10)), "colour": oneOf(rng, "red", "green", "blue"), "note": oneOf(rng, "a", "about", "by"),
		"tags":   oneOf(rng, []any{"x"}, []any{"x", "y"}, []any{"x", "x"}),
		"limits": oneOf(rng, tree{"cpu": int64(2)}, tree{"cpu": int64(5), "disk": int64(1)}),
		"tuning": oneOf(rng, tree{"rpm": int64(90)}, tree{"deep": tree{"down": true}}),
		"ports":  []any{port(), port()},
	}
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if name != "colour" && rng.IntN(4) == 0 {
			delete(spec, name)
		}
	}
	return runtime.DeepCopyJSON(oneOf(rng, tree{"spec": spec}, tree{"spec": spec, "extra": "x"}))
}
