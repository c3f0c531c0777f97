package customresource

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/cel-go/interpreter"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
)

func TestCELIsHeldBackOnlyByASureRefusal(t *testing.T) {
	judge := judgeBy(t, crdWith(t, `
		type: object
		required: [owner]
		properties:
		  owner: {type: string}
		  size: {type: integer, x-kubernetes-validations: [{rule: self < 9}]}`))
	sound, ownerless, both := thing(t, "spec: {owner: a, size: 1}"), thing(t, "spec.size: 1"), thing(t, "spec.size: 9")
	expect(t, judge(create(both)), "invalid; schema spec.owner", "CEL rules run once this is mended")
	expect(t, judge(update(sound, both)), "invalid; schema spec.owner")
	expect(t, judge(with(`{"exempt":["customresource/schema"]}`, create(both))), "invalid; cel spec.size")
	expect(t, judge(with(`{"exempt":["customresource/field-type"]}`, create(thing(t, "spec: {owner: 1, size: 9}")))), "invalid; cel spec.size")
	expect(t, judge(update(ownerless, both)), "invalid; schema spec.owner old; cel spec.size")
	expect(t, judge(stored(both)), "invalid; schema spec.owner; cel spec.size")
}

func TestATransitionRuleThatCannotReadAnUnchangedValue(t *testing.T) {
	judge := judgeBy(t, crdWith(t, `
		type: object
		properties: {zone: {type: string}, size: {type: integer}}
		x-kubernetes-validations: [{rule: self.zone == oldSelf.zone}]`))
	zoneless := thing(t, "spec.size: 1")
	expect(t, judge(stored(zoneless)), "valid")
	expect(t, judge(update(zoneless, zoneless)), "invalid; cel-transition spec old")
	expect(t, judge(update(thing(t, "spec.zone: a"), zoneless)), "invalid; cel-transition spec")
}

func TestCELMessages(t *testing.T) {
	for rule, message := range map[string]string{
		`{rule: self.size < 3}`:             "must meet the rule self.size < 3",
		`{rule: "false", message: too big}`: "too big",
		`{rule: "false", message: too big, messageExpression: "string(self.size) + ' is big'"}`: "5 is big",
		`{rule: "false", message: too big, messageExpression: self.name}`:                       "too big",
		`{rule: "false", message: too big, messageExpression: "' '"}`:                           "too big",
		`{rule: self.name != ''}`:         "cannot be evaluated (name is not set)",
		`{rule: 1 / (self.size - 5) > 0}`: "cannot be evaluated (division by zero)",
	} {
		crd := crdWith(t, "{type: object, properties: {size: {type: integer}, name: {type: string}}, x-kubernetes-validations: ["+rule+"]}")
		expect(t, judgeBy(t, crd)(create(thing(t, "spec.size: 5"))), "invalid; cel spec", message)
	}
}

func TestOptionalOldSelfOnStoredObjects(t *testing.T) {
	judge := func(rule string) string {
		review := judgeBy(t, crdWith(t, `{type: integer, x-kubernetes-validations: [{optionalOldSelf: true, rule: "`+rule+`"}]}`))
		five := thing(t, "spec: 5")
		return fmt.Sprint(review(create(five)).Result, " ", review(update(five, five)).Result, " ", review(stored(five)).Result)
	}
	if got := judge("oldSelf.hasValue() || self == 0"); got != "invalid valid valid" {
		t.Errorf("a rule about creation gave: %s", got)
	}
	if got := judge("self == 0 || (oldSelf.hasValue() && oldSelf.value() != 0)"); got != "invalid valid invalid" {
		t.Errorf("a rule that ratchets gave: %s", got)
	}
}

func TestCostLimits(t *testing.T) {
	// Searching a text for itself costs the square of a tenth of its length.
	crd := crdWith(t, "{type: array, items: {type: string, x-kubernetes-validations: [{rule: self.contains(self)}]}}")
	texts := func(count, length int) []byte {
		return thing(t, "spec: ["+strings.Repeat(strings.Repeat("a", length)+",", count)+"]")
	}
	judge, server := judgeBy(t, crd), newStock(crd)
	for _, c := range []struct {
		object        []byte
		want, message string
	}{
		{texts(10, 9990), "valid", ""},
		{texts(1, 10010), "invalid; cel spec[0]", "cost limit of 1000000 for one rule"},
		{texts(11, 9990), "invalid; cel spec[10]", "cost budget of 10000000 for one object"},
	} {
		verdict := judge(create(c.object))
		expect(t, verdict, c.want, c.message)
		if errs, _, _ := server.review(t.Context(), create(c.object)); len(errs) != len(verdict.Errors) || len(errs) > 0 && errs[0].Field != verdict.Errors[0].Field {
			t.Errorf("%s: the server found %+v", c.want, errs)
		}
	}
	expect(t, judge(update(texts(1, 10010), texts(2, 10010))), "invalid; cel; cel spec[0] old")
}

func TestExemptingOneSortOfRuleRemovesNoFindingOfTheOther(t *testing.T) {
	judge := judgeBy(t, crdWith(t, "{type: string, x-kubernetes-validations: [{rule: self.contains(oldSelf)}, {rule: self.size() < 5}]}"))
	long := thing(t, "spec: "+strings.Repeat("a", 10010))
	const noCEL, noTransition = `{"exempt":["customresource/cel"]}`, `{"exempt":["customresource/cel-transition"]}`
	expect(t, judge(update(long, long)), "invalid; cel; cel spec")
	expect(t, judge(with(noTransition, update(long, long))), "invalid; cel; cel spec")
	expect(t, judge(with(noCEL, update(long, long))), "unchecked", "cost limit")
	expect(t, judge(with(noCEL, update(thing(t, "spec: a"), thing(t, "spec: bbbbb")))), "invalid; cel-transition spec")
}

// endingContext ends when a CEL program first asks for its channel.
type endingContext struct {
	context.Context
	end context.CancelFunc
}

func (c endingContext) Done() <-chan struct{} {
	c.end()
	return c.Context.Done()
}

func TestALoopStopsWhenTheContextEnds(t *testing.T) {
	crd := crdWith(t, `{type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a == b))"}]}`)
	spec, _ := must(must(readDefinition(crd)).compile("v1")).root.member("spec")
	numbers := make([]any, 200)
	for i := range numbers {
		numbers[i] = int64(1)
	}
	ctx, cancel := context.WithCancel(t.Context())
	result, cost := must(spec.rules[0].runnable()).evaluate.run(endingContext{ctx, cancel}, newSubject(spec, numbers, nil, nil), nil)
	if err, _ := result.(error); !errors.Is(err, interpreter.InterruptError{}) || cost > 2000 {
		t.Errorf("got %v at a cost of %d", result, cost)
	}

	ctx, cancel = context.WithCancel(t.Context())
	set := ruletest.Set(t, New(catalogOf(t, crd), nil))
	expect(t, set.Review(ctx, create(thing(t, "spec: [1, 2]"))), "invalid; cel spec")
	expect(t, set.Review(endingContext{ctx, cancel}, create(thing(t, "spec: [1, 2]"))), "unchecked", "context canceled")
}

func TestAQuantityThatWouldTakeHoursIsNotParsed(t *testing.T) {
	judge := judgeBy(t, crdWith(t, `
		type: object
		properties: {memory: {type: string}, commit: {type: string}}
		x-kubernetes-validations: [{rule: "quantity(self.memory).isLessThan(quantity('1Gi'))"}]`))
	expect(t, judge(create(thing(t, `spec: {memory: "1e999999999"}`))), "unchecked", "exponent")
	expect(t, judge(create(thing(t, `spec: {memory: 1Mi, commit: "12e3456"}`))), "valid")
}
