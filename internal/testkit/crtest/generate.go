package crtest

import (
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// GadgetCRD is YAML for a CRD that uses every feature of a schema.
//
//go:embed gadget.yaml
var GadgetCRD string

// Gadget is YAML for a valid object of that CRD.
const Gadget = `
apiVersion: test.example.com/v1
kind: Gadget
metadata: {name: gadget, namespace: default}
spec:
  mode: Fast
  min: 1
  max: 10
  serial: a
  tags: [a]
  steps: [{run: a}]
  ports: [{port: 1, weight: 2}, {port: 2, name: a}]
  limits: {a.b/c: {size: 3}}
  template: {apiVersion: v1, kind: Note, metadata: {name: a}}
status: {replicas: 2, epoch: 2, conditions: [{type: a}]}
`

type schema = apiextensionsv1.JSONSchemaProps

var (
	texts = []any{"", "a", "b", "ééééé", "Upper", "longer-than-most", "a/b", "30s", "2h", "1Gi", "10.0.0.1", "::1", "2026-01-05T09:00:00Z", "/path", "example.com", "Service"}
	whole = []any{int64(-1), int64(0), int64(1), int64(2), int64(5), int64(7), int64(50), int64(100), int64(8080), int64(math.MaxInt32 + 1), int64(math.MaxInt64)}
	other = []any{nil, nil, true, 0.25, 1.5, 1e39, "a", int64(1), []any{}, []any{"a"}, map[string]any{}, map[string]any{"a": map[string]any{"b": nil}}}
	keys  = []string{"a", "b", "a.b/c", "x[0]"}

	metadata = map[string][]any{
		"name":            {"", "b", "bad", "Upper", "a/b", "a-name-of-more-than-thirty-characters", int64(1)},
		"generateName":    {"a-", "Upper-", "bad-"},
		"labels":          {map[string]any{"a": "b"}, map[string]any{"a": "b c"}, map[string]any{"-": "b"}, map[string]any{"a": int64(1)}, nil},
		"annotations":     {map[string]any{"a": "b c"}, map[string]any{"a b": ""}},
		"finalizers":      {[]any{"example.com/a"}, []any{"a b"}, []any{"orphan", "foregroundDeletion"}},
		"ownerReferences": {[]any{map[string]any{"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1"}}, []any{map[string]any{"name": "a"}}},
		"generation":      {int64(-1), int64(9)},
		"lables":          {map[string]any{}},
	}
)

// Mutate returns a copy of an object with a few changes that follow its schema, or just miss it.
func Mutate(rng *rand.Rand, object map[string]any, root *apiextensionsv1.JSONSchemaProps, changes int) map[string]any {
	object = runtime.DeepCopyJSON(object)
	for range changes {
		switch name := pick(rng, []string{"metadata", "status", "status", "status", "spec"}); {
		case rng.IntN(3) > 0:
			object["spec"] = change(rng, object["spec"], new(root.Properties["spec"]))
		case name == "metadata":
			changeMetadata(rng, object)
		default:
			object[name] = change(rng, object[name], new(root.Properties[name]))
		}
	}
	return object
}

func changeMetadata(rng *rand.Rand, resource map[string]any) {
	members, isObject := resource["metadata"].(map[string]any)
	if !isObject {
		members = map[string]any{}
	}
	name := pick(rng, slices.Sorted(maps.Keys(metadata)))
	members[name] = runtime.DeepCopyJSONValue(pick(rng, metadata[name]))
	resource["metadata"] = members
}

func change(rng *rand.Rand, value any, s *schema) any {
	switch value := value.(type) {
	case map[string]any:
		if rng.IntN(30) > 0 {
			changeMember(rng, value, s)
			return value
		}
	case []any:
		if s.Items != nil && len(value) > 0 && rng.IntN(30) > 0 {
			return changeItem(rng, value, s.Items.Schema)
		}
	}
	return generate(rng, s, 3)
}

func changeMember(rng *rand.Rand, members map[string]any, s *schema) {
	if s.XEmbeddedResource && rng.IntN(3) > 0 {
		if name := pick(rng, []string{"apiVersion", "kind", "", ""}); name != "" {
			members[name] = pick(rng, []any{"v1", "a/b/c", "", "No Kind", int64(1)})
		} else {
			changeMetadata(rng, members)
		}
		return
	}
	names := keys
	if len(s.Properties) > 0 && rng.IntN(30) > 0 {
		names = slices.Sorted(maps.Keys(s.Properties))
	}
	if len(members) > 0 && rng.IntN(2) == 0 {
		names = slices.Sorted(maps.Keys(members))
	}
	name := pick(rng, names)
	if _, isSet := members[name]; isSet && rng.IntN(8) == 0 {
		delete(members, name)
	} else {
		members[name] = change(rng, members[name], memberOf(s, name))
	}
}

func changeItem(rng *rand.Rand, items []any, s *schema) []any {
	switch i := rng.IntN(len(items)); rng.IntN(9) {
	case 0:
		return slices.Delete(items, i, i+1)
	case 1:
		return append(items, runtime.DeepCopyJSONValue(items[i]))
	case 2:
		return slices.Insert(items, i, generate(rng, s, 3))
	case 3:
		slices.Reverse(items)
	default:
		items[i] = change(rng, items[i], s)
	}
	return items
}

func generate(rng *rand.Rand, s *schema, depth int) any {
	switch {
	case rng.IntN(16) == 0:
	case len(s.Enum) > 0 && rng.IntN(6) > 0:
		return decoded(pick(rng, s.Enum).Raw)
	case s.Type == "string" || s.XIntOrString && rng.IntN(2) == 0:
		return pick(rng, texts)
	case s.Type == "integer" || s.Type == "number" && rng.IntN(2) == 0 || s.XIntOrString:
		return pick(rng, whole)
	case s.Type == "boolean":
		return rng.IntN(2) == 0
	case s.Type == "array":
		items := []any{}
		for range rng.IntN(2 + depth) {
			items = append(items, generate(rng, s.Items.Schema, max(depth-1, 0)))
		}
		return items
	case s.Type == "object":
		members := map[string]any{}
		for _, name := range s.Required {
			members[name] = generate(rng, memberOf(s, name), max(depth-1, 0))
		}
		for range rng.IntN(1 + depth) {
			changeMember(rng, members, s)
		}
		return members
	}
	return runtime.DeepCopyJSONValue(pick(rng, other))
}

func memberOf(s *schema, name string) *schema {
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		return s.AdditionalProperties.Schema
	}
	return new(s.Properties[name])
}

func decoded(text json.RawMessage) (value any) {
	if err := utiljson.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

func pick[T any](rng *rand.Rand, choices []T) T {
	return choices[rng.IntN(len(choices))]
}
