package customresource

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func atMost(t *testing.T, maximum int, changes ...string) []byte {
	return crdWith(t, fmt.Sprintf("{type: integer, maximum: %d}", maximum), changes...)
}

func TestAChangedCRDChangesTheNextVerdict(t *testing.T) {
	catalog := NewCatalog()
	judge, five := judgeWith(t, New(catalog, nil)), create(thing(t, "spec: 5"))
	expect(t, judge(five), "skipped")
	must(0, catalog.Put(atMost(t, 9)))
	expect(t, judge(five), "valid")
	must(0, catalog.Put(atMost(t, 4)))
	expect(t, judge(five), "invalid; schema spec")

	if err := catalog.Replace([][]byte{atMost(t, 9), []byte(`{}`)}); err == nil || !strings.Contains(err.Error(), "CRD 2 of 2") {
		t.Errorf("want an error that names the CRD, got %v", err)
	}
	expect(t, judge(five), "invalid; schema spec")
	must(0, catalog.Replace([][]byte{atMost(t, 9)}))
	expect(t, judge(five), "valid")
	must(0, catalog.Put(atMost(t, 9, "spec.names.kind: Other")))
	expect(t, judge(five), "skipped")
	must(0, catalog.Put(atMost(t, 9)))
	catalog.Delete("things.example.com")
	expect(t, judge(five), "skipped")
}

func TestAnUnchangedSpecIsCompiledOnce(t *testing.T) {
	catalog := catalogOf(t, atMost(t, 9))
	judge := judgeWith(t, New(catalog, nil))
	judge(create(thing(t)))
	must(0, catalog.Put(atMost(t, 9, "metadata.labels: {a: b}", "spec.versions[0].schema.openAPIV3Schema.description: reworded")))
	judge(create(thing(t)))
	must(0, catalog.Replace([][]byte{atMost(t, 9)}))
	judge(create(thing(t)))
	if compiled := len(catalog.compiled.entries); compiled != 1 {
		t.Errorf("compiled %d times", compiled)
	}
}

func TestACRDThatWasDeniedItsKindDoesNotJudgeIt(t *testing.T) {
	owner := atMost(t, 9, "metadata.uid: a\nstatus.acceptedNames.kind: Thing")
	rival := atMost(t, 4, "metadata: {uid: b, name: rivals.example.com}")
	catalog := catalogOf(t, owner, rival)
	judge, five := judgeWith(t, New(catalog, nil)), create(thing(t, "spec: 5"))
	expect(t, judge(five), "valid")
	catalog.Delete("things.example.com")
	expect(t, judge(five), "invalid; schema spec")
}

func TestPutRefusesOnlyWhatDefinesNoKind(t *testing.T) {
	for _, document := range []string{``, `{`, `[]`, `null`, `{"spec":7}`, `{"spec":{"group":"a.b"}}`, `{"kind":"Pod","spec":{"group":"a.b","names":{"kind":"A"}}}`} {
		if NewCatalog().Put([]byte(document)) == nil {
			t.Errorf("%q was accepted", document)
		}
	}
}

func TestACRDThatDoesNotCompileMakesItsObjectsUnchecked(t *testing.T) {
	rule := func(rule string) []byte {
		return crdWith(t, "{type: object, properties: {a: {type: string}}, x-kubernetes-validations: ["+rule+"]}")
	}
	for cause, crd := range map[string][]byte{
		"only apiextensions.k8s.io/v1":  atMost(t, 1, "apiVersion: apiextensions.k8s.io/v1beta1"),
		"spec.scope":                    atMost(t, 1, "spec.scope: null\nmetadata.name: 7"),
		"spec.versions":                 atMost(t, 1, "spec.versions: []"),
		"spec is malformed":             atMost(t, 1, `spec.versions[0].served: "yes"`),
		"openAPIV3Schema must be set":   atMost(t, 1, "spec.versions[0].schema: null"),
		"schema is malformed":           crdWith(t, "{type: integer, maximum: many}"),
		"not structural":                crdWith(t, "{properties: {a: {type: string}}}"),
		"$ref":                          crdWith(t, "{type: object, $ref: '#/a'}"),
		"pattern":                       crdWith(t, "{type: string, pattern: '(?=a)'}"),
		"properties[spec].type":         crdWith(t, "{type: strng}"),
		"uniqueItems":                   crdWith(t, "{type: array, uniqueItems: true, items: {type: string}}"),
		"x-kubernetes-list-type":        crdWith(t, "{type: array, x-kubernetes-list-type: bag, items: {type: string}}"),
		"x-kubernetes-list-map-keys":    crdWith(t, "{type: array, x-kubernetes-list-type: map, items: {type: object}}"),
		"together with properties":      crdWith(t, "{type: object, properties: {a: {type: string}}, additionalProperties: false}"),
		"schema has a type":             crdWith(t, "{x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: 'true'}]}"),
		"Syntax error":                  rule("{rule: 'self.a =='}"),
		"undefined field 'b'":           rule("{rule: has(self.b)}"),
		"must give a bool":              rule("{rule: self.a}"),
		"[0]: messageExpression":        rule("{rule: 'true', messageExpression: '1'}"),
		"x-kubernetes-validations[0]: ": rule("{rule: 'true', fieldPath: .b}"),
	} {
		// The object does not even have the faulty field.
		expect(t, judgeBy(t, crd)(create(thing(t))), "unchecked", "does not compile", cause)
	}
}

// A cluster may be newer, and know CEL functions that these libraries do not.
func TestAClustersRuleIsCompiledWhenAnObjectNeedsIt(t *testing.T) {
	judge := judgeBy(t, fromCluster(crdWith(t, "{type: string, x-kubernetes-validations: [{rule: self.isNovel()}]}")))
	expect(t, judge(create(thing(t))), "valid")
	expect(t, judge(create(thing(t, "spec: a"))), "unchecked", "does not compile", "isNovel")
}

func TestDescriptionsAreDroppedOnlyFromSchemas(t *testing.T) {
	crd := crdWith(t, `
		description: `+strings.Repeat("words ", 10000)+`
		type: object
		default: {description: kept}
		enum: [{description: kept}]
		required: [description]
		properties: {description: {description: dropped, type: string}}`)
	if size := must(readDefinition(crd)).spec.size; size > 1000 {
		t.Errorf("%d bytes are kept", size)
	}
	expect(t, judgeBy(t, crd)(create(thing(t))), "valid")
	expect(t, judgeBy(t, crd)(create(thing(t, "spec.description: other"))), "invalid; schema spec")
}

func TestALargeCRDIsCompressed(t *testing.T) {
	var properties strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&properties, "field%d: {type: integer, maximum: %[1]d},", i)
	}
	crd := crdWith(t, "{type: object, properties: {"+properties.String()+"}}")
	if kept := len(must(readDefinition(crd)).spec.content); kept > len(crd)/4 {
		t.Errorf("%d of %d bytes are kept", kept, len(crd))
	}
	expect(t, judgeBy(t, crd)(create(thing(t, "spec.field1999: 2000"))), "invalid; schema spec.field1999")
}

func TestTheCacheKeepsRecentResultsWithinItsBudget(t *testing.T) {
	cache, compilations := newSchemaCache(), ""
	cache.budget = 2 * entryWeight
	for _, version := range strings.Fields("a b a c a b") {
		_, err := cache.get(t.Context(), schemaKey{version: version}, func() (*compiledSchema, error) {
			compilations += version
			panic(version)
		})
		if err == nil || !strings.HasSuffix(err.Error(), "panicked: "+version) {
			t.Errorf("%s: got %v", version, err)
		}
	}
	if compilations != "abcb" {
		t.Errorf("compiled %q", compilations)
	}
}

func TestACompilationOutlivesTheReviewThatStartedIt(t *testing.T) {
	cache, finish, compiled := newSchemaCache(), make(chan struct{}), &compiledSchema{}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := cache.get(ctx, schemaKey{}, func() (*compiledSchema, error) {
		<-finish
		return compiled, nil
	})
	close(finish)
	if again, _ := cache.get(t.Context(), schemaKey{}, nil); !errors.Is(err, context.Canceled) || again != compiled {
		t.Errorf("got %v, then %v", err, again)
	}
}

func TestReviewsSeeOneCRDOrTheOtherWhileTheyChange(t *testing.T) {
	crds := [][]byte{
		crdWith(t, "{type: integer, maximum: 4, x-kubernetes-validations: [{rule: self < 9}]}"),
		crdWith(t, "{type: integer, maximum: 9, x-kubernetes-validations: [{rule: self < 4}]}"),
	}
	catalog := catalogOf(t, crds[0])
	catalog.compiled.budget = 0
	set, five := ruletest.Set(t, New(catalog, nil)), create(thing(t, "spec: 5"))
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for i := range 40 {
				if verdict := set.Review(t.Context(), five); verdict.Result != validators.Invalid || len(verdict.Errors) != 1 {
					t.Errorf("got %+v", verdict)
				}
				must(0, errors.Join(catalog.Put(crds[i%2]), catalog.Replace(crds[i%2:])))
			}
		})
	}
	clients.Wait()
}
