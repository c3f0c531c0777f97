package customresource

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// manyFaults has, for each source of faults, the schema of a list and an item that breaks it.
var manyFaults = map[string]struct{ schema, item string }{
	"keyword":    {"{type: array, items: {type: integer, maximum: 0}}", `1`},
	"wrong type": {"{type: array, items: {type: string}}", `1`},
	"required":   {"{type: array, items: {type: object, required: [a], properties: {a: {type: string}}}}", `{}`},
	"unknown":    {"{type: array, items: {type: object, properties: {a: {type: string}}}}", `{"z":1}`},
	"repeat":     {"{type: array, items: {type: array, x-kubernetes-list-type: set, items: {type: integer}}}", `[1,1]`},
	"embedded":   {"{type: array, items: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}", `{}`},
	"CEL":        {`{type: array, items: {type: string, x-kubernetes-validations: [{rule: "false", messageExpression: "'no'"}]}}`, `"text"`},
}

func underKey(key, item string, count int) []byte {
	return fmt.Appendf(nil, `{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"a"},"spec":{%q:[%s%s]}}`, key, strings.Repeat(item+",", count-1), item)
}

func TestALongKeyIsNotCopiedForEachFaultBelowIt(t *testing.T) {
	const keyBytes, count = 64 << 10, 4000
	for name, c := range manyFaults {
		judge := judgeBy(t, crdWith(t, "{type: object, additionalProperties: "+c.schema+"}"))
		object := underKey(strings.Repeat("k", keyBytes), c.item, count)
		for _, review := range []validators.Review{manifest(create(object)), update(object, object)} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			verdict := judge(review)
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; !verdict.Truncated || allocated > keyBytes*count/2 {
				t.Errorf("%s, %s: %s (%s), truncated %t, allocated %d MiB", name, review.Operation, verdict.Result, verdict.Reason, verdict.Truncated, allocated>>20)
			}
		}
	}
}

func TestATruncatedVerdictIsTheSameEveryTime(t *testing.T) {
	judge := judgeBy(t, crdWith(t, "{type: object, additionalProperties: {type: integer, maximum: 0}}"))
	var members strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&members, "k%d: 1,", i)
	}
	review := create(thing(t, "spec: {"+members.String()+"}"))
	if first := judge(review); !first.Truncated || !reflect.DeepEqual(first, judge(review)) {
		t.Errorf("two verdicts differ, or are not truncated (%t)", first.Truncated)
	}
}

// The time should hardly grow with the key.
func BenchmarkFaultsUnderALongKey(b *testing.B) {
	c := manyFaults["keyword"]
	set := ruletest.Set(b, New(catalogOf(b, crdWith(b, "{type: object, additionalProperties: "+c.schema+"}")), nil))
	for _, keyBytes := range []int{1 << 10, 1 << 20} {
		object := underKey(strings.Repeat("k", keyBytes), c.item, 20000)
		b.Run(fmt.Sprint(keyBytes), func(b *testing.B) {
			for b.Loop() {
				set.Review(b.Context(), update(object, object))
			}
		})
	}
}
