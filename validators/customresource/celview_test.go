package customresource

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/cel-go/common/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
)

const viewedSchema = `
type: object
properties:
  name: {type: string}
  namespace: {type: string}
  dry-run: {type: boolean}
  port: {type: integer}
  share: {type: number}
  since: {type: string, format: date-time}
  target: {x-kubernetes-int-or-string: true}
  labels: {type: object, additionalProperties: {type: string}}
  tags: {type: array, items: {type: string}}
  main: &part
    type: object
    properties: {name: {type: string}, size: {type: integer}}
  spare: *part
  parts:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items: *part
`

// viewedValues are what each field may be, faulty values included. Few, so that views repeat.
var viewedValues = map[string][]string{
	"name":      {`"a"`, `"b"`, `"ab"`, `""`, `5`, `null`, `"` + strings.Repeat("a", 300) + `"`, `"` + strings.Repeat("a", 299) + `b"`},
	"namespace": {`"a"`, `"b"`},
	"dry-run":   {`true`, `false`},
	"port":      {`1`, `2`, `1.5`, `"a"`},
	"share":     {`0.5`, `1.5`, `1`},
	"since":     {`"2026-01-01T00:00:00Z"`, `"2027-01-01T00:00:00Z"`, `"soon"`},
	"target":    {`1`, `"a"`, `true`},
	"labels":    {`{}`, `{"a":"a"}`, `{"a":"b"}`},
	"tags":      {`[]`, `["a"]`, `["a","b"]`, `["ab"]`, `["b","a"]`},
	"main":      {`{}`, `{"name":"a"}`, `{"name":"a","size":1}`, `{"name":"b","size":2}`},
	"spare":     {`{}`, `{"name":"a"}`, `{"name":"a","size":1}`},
	"parts": {`[]`, `[{"name":"a"}]`, `[{"name":"b"}]`, `[{"name":"a","size":1}]`, `[{"name":"a","size":1},{"name":"a","size":2}]`,
		`[{"name":"a","size":1},{"name":"b","size":1}]`, `[{"name":"a","size":1},{"name":"a","size":1}]`},
}

func viewedValue(rng *rand.Rand, fields []string) (value map[string]any) {
	var members []string
	for _, field := range fields {
		if choices := viewedValues[field]; rng.IntN(4) > 0 {
			members = append(members, fmt.Sprintf("%q:%s", field, choices[rng.IntN(len(choices))]))
		}
	}
	must(0, utiljson.Unmarshal([]byte("{"+strings.Join(members, ",")+"}"), &value))
	return value
}

func programOf(t *testing.T, rule string) (*node, *program) {
	crd := crdWith(t, string(ruletest.JSON(t, viewedSchema, fmt.Sprintf("x-kubernetes-validations: [{rule: %q}]", rule))))
	spec := must(must(readDefinition(crd)).compile("v1")).root.property("spec")
	return spec, must(spec.rules[0].runnable()).evaluate
}

func TestARememberedRunIsThatOfTheInterpreter(t *testing.T) {
	for rule, hasView := range map[string]bool{
		"self.name == 'a'":                                          true,
		"self.name.endsWith('a')":                                   true,
		"has(self.name) && has(self.port)":                          true,
		"has(self.name) && self.name != 'b'":                        true,
		"has(self.since)":                                           true,
		"has(self.target) && has(self.labels) && has(self.tags)":    true,
		"self.since < timestamp('2026-06-01T00:00:00Z')":            true,
		"self.namespace == 'a' && self.dry__dash__run":              true,
		"self.__namespace__ == 'a'":                                 true,
		"self.share < 1.0 || self.port == 2":                        true,
		"self.tags == ['a', 'b'] || self.tags.join('') == 'a'":      true,
		"self.?main.size.orValue(2) == 2":                           false,
		"self.?main.?name.hasValue()":                               false,
		"self.parts.size() == 1":                                    true,
		"self.parts[0].name == 'a'":                                 true,
		"self.parts[?1].?size.orValue(1) == 1":                      false,
		"self.parts.all(p, has(p.size))":                            true,
		"self.parts.filter(p, p.name == 'a').size() <= 1":           true,
		"self.parts.filter(p, has(p.size)).all(p, p.name == 'a')":   true,
		"self.parts.map(p, p.name) == ['a']":                        true,
		"self.parts.exists(i, p, i == 1 && p.size == 1)":            true,
		"[1].all(self, self == 1) && self.port == 1":                true,
		"self.parts.size() < 2 || self.parts[0] == self.parts[1]":   false,
		"self.parts[0] in self.parts.slice(1, self.parts.size())":   false,
		"self.parts.distinct().size() == 1":                         false,
		"(self.parts + self.parts).size() == 2":                     false,
		"optional.ofNonZeroValue(self.main).hasValue()":             false,
		"dyn(self.main) == dyn(self.spare)":                         false,
		"dyn(self.main).size() == 1":                                false,
		"self.target == 1":                                          false,
		"self.labels.a == 'a'":                                      false,
		"self.?labels.?a.orValue('') == 'a'":                        false,
		"{'k': self.main}.all(k, v, has(v.size))":                   false,
		"self.name == oldSelf.name":                                 false,
		"[1].all(oldSelf, self.name == .oldSelf.name)":              false,
		"[1].all(self, .self.port == self)":                         true,
		"(false ? null : self.main) == (false ? null : self.spare)": false,
	} {
		t.Run(rule, func(t *testing.T) {
			spec, p := programOf(t, rule)
			if (p.view != nil) != hasView {
				t.Errorf("want a view: %t, got %+v", hasView, p.view)
			}
			rng, passed := rand.New(rand.NewPCG(*stockSeed, 0)), map[bool]bool{}
			for range 500 {
				s := newSubject(spec, viewedValue(rng, spec.names), viewedValue(rng, spec.names), nil)
				got, gotCost := p.run(t.Context(), s, nil)
				want, wantCost := p.interpret(t.Context(), s)
				if (got == types.True) != (want == types.True) || gotCost != wantCost {
					t.Fatalf("%v: want %v at a cost of %d, got %v at %d", s.value, want, wantCost, got, gotCost)
				}
				passed[want == types.True] = true
			}
			if len(passed) != 2 {
				t.Errorf("the rule should both pass and fail, got %v", passed)
			}
		})
	}
}

func TestARuleIsNotInterpretedAgainForWhatItCannotSee(t *testing.T) {
	spec, p := programOf(t, "self.name == 'a' && has(self.port)")
	_, wantCost := p.run(t.Context(), newSubject(spec, map[string]any{"name": "a", "port": int64(1)}, nil, nil), nil)
	p.Program = nil
	got, cost := p.run(t.Context(), newSubject(spec, map[string]any{"name": "a", "port": int64(2), "share": 0.5}, nil, nil), nil)
	if got != types.True || cost != wantCost {
		t.Errorf("want true at a cost of %d, got %v at %d", wantCost, got, cost)
	}
}

// Two would double the view at each level of nesting.
func TestBothSpellingsOfAFieldAreOneInTheView(t *testing.T) {
	if _, p := programOf(t, "self.namespace == 'a' && has(self.__namespace__)"); len(p.view.fields) != 1 {
		t.Errorf("want one field, got %+v", p.view.fields)
	}
}

func TestEncodingStopsAtItsLimit(t *testing.T) {
	wide := &view{fields: slices.Repeat([]viewField{{"name", &view{}}}, 10*maxViewBytes)}
	if got := len(wide.encode(nil, map[string]any{})); got != maxViewBytes+1 {
		t.Errorf("want %d bytes, got %d", maxViewBytes+1, got)
	}
}

func TestAnInterruptedRunIsNotRemembered(t *testing.T) {
	spec, p := programOf(t, "lists.range(1000).all(i, i >= 0) || self.port == 1")
	s := newSubject(spec, map[string]any{"port": int64(1)}, nil, nil)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, cutShort := p.run(ended, s, nil)
	if _, cost := p.run(t.Context(), s, nil); cost <= cutShort {
		t.Errorf("a whole run cost %d, and one that was cut short %d", cost, cutShort)
	}
}
