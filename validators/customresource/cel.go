package customresource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/fieldgate/fieldgate/validators"
)

var ruleCEL = &validators.Rule{
	ID:      "customresource/cel",
	Summary: "Every CEL rule of the CRD holds, within the API server's cost limits.",
	Why: "These are the CRD's x-kubernetes-validations. The API server lets an update keep a faulty value " +
		"that it does not change; that is a warning.",
	Refuses: []validators.Example{{Change: "spec.storage: Memory", Field: "spec.retentionHours"}},
	Accepts: []validators.Example{{Change: "spec.storage: Memory\nspec.retentionHours: null"}},
}

var ruleTransition = &validators.Rule{
	ID:      "customresource/cel-transition",
	Summary: "Every CEL rule of the CRD that compares a value with oldSelf holds.",
	Why:     "Such a rule applies where the old object has the value too, and with optionalOldSelf also where it has not.",
	Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.storage: Memory\nspec.retentionHours: null", Field: "spec.storage"}},
	Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.retentionHours: 24"}},
}

// errTooCostly ends an evaluation whose last finding says why.
var errTooCostly = errors.New("the rules cost too much")

// evaluation runs the rules on one object, in a fixed order and on one budget.
type evaluation struct {
	*check
	ctx    context.Context
	budget uint64
	// scratch is room for the encoding of a view.
	scratch []byte
}

func (c *check) celRules(ctx context.Context) error {
	var old any
	if c.old != nil {
		old = c.old.fields
	}
	e := evaluation{check: c, ctx: ctx, budget: celconfig.RuntimeCELCostBudget, scratch: make([]byte, 0, maxViewBytes)}
	if err := e.walk(c.schema, c.object.fields, old, newTrail()); !errors.Is(err, errTooCostly) {
		return err
	}
	return nil
}

func (e *evaluation) walk(n *node, value, old any, at trail) error {
	if value == nil || !n.hasRules {
		return nil
	}
	if len(n.rules) > 0 {
		s := newSubject(n, value, old, at)
		for _, rule := range n.rules {
			err := e.apply(rule, s)
			if err == nil && e.bringsTransitionRule(rule, at) {
				// The server ratchets no such rule, so one that the value fails beside itself blocks every update.
				err = e.apply(rule, newSubject(n, value, value, at))
			}
			if err != nil {
				return err
			}
		}
	}
	switch value := value.(type) {
	case map[string]any:
		oldMembers, _ := old.(map[string]any)
		return e.walkMembers(n, value, oldMembers, at)
	case []any:
		oldItems, _ := old.([]any)
		return e.walkItems(n, value, oldItems, at)
	default:
		return nil
	}
}

func (e *evaluation) walkMembers(n *node, members, old map[string]any, at trail) error {
	for _, p := range n.ruled {
		if err := e.walk(p.node, members[p.name], old[p.name], append(at, step{key: p.name})); err != nil {
			return err
		}
	}
	if n.values == nil || !n.values.hasRules {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if err := e.walk(n.values, members[key], old[key], append(at, step{key: key, inMap: true})); err != nil {
			return err
		}
	}
	return nil
}

func (e *evaluation) walkItems(n *node, items, old []any, at trail) error {
	if n.items == nil || !n.items.hasRules {
		return nil
	}
	byKey := common.MakeMapList(n, old)
	for i, item := range items {
		if err := e.walk(n.items, item, byKey.Get(item), at.item(i)); err != nil {
			return err
		}
	}
	return nil
}

// subject is the value that a schema's rules are about.
type subject struct {
	schema        *node
	value, old    any
	at            trail
	self, oldSelf ref.Val
	// optionalOld is that of the rule being applied.
	optionalOld bool
}

func newSubject(n *node, value, old any, at trail) *subject {
	schema := n.WithTypeAndObjectMeta()
	s := &subject{schema: n, value: value, old: old, at: at, self: common.UnstructuredToVal(value, schema)}
	if old != nil {
		s.oldSelf = common.UnstructuredToVal(old, schema)
	}
	return s
}

func (s *subject) ResolveName(name string) (any, bool) {
	switch {
	case name == schemacel.ScopedVarName:
		return s.self, true
	case name != schemacel.OldScopedVarName:
		return nil, false
	case !s.optionalOld:
		return s.oldSelf, s.old != nil
	case s.old == nil:
		return types.OptionalNone, true
	default:
		return types.OptionalOf(s.oldSelf), true
	}
}

func (*subject) Parent() interpreter.Activation { return nil }

func (e *evaluation) apply(rule *celRule, s *subject) error {
	r, err := rule.runnable()
	if err != nil {
		return e.crd.unusable(err)
	}
	f := fault{rule: ruleCEL, kind: field.ErrorTypeInvalid, at: s.at, clause: rule.Rule}
	if r.usesOld {
		f.rule = ruleTransition
	}
	switch {
	case r.usesOld && s.old == nil && !rule.optionalOld, r.createOnly && e.Operation == validators.Stored && s.old == nil:
		return nil
	case !e.Applies(f.rule) && !e.Applies(ruleCEL):
		// An exempt transition rule still runs where its cost counts.
		return nil
	case r.parsesQuantities && (r.readsAny(s.schema, s.value, isOddQuantity) || r.readsAny(s.schema, s.old, isOddQuantity)):
		return fmt.Errorf("a CEL rule at %q would parse a quantity with an exponent of 1000 or more, which can take hours", cmp.Or(s.at.path(), field.NewPath("")))
	}

	s.optionalOld = rule.optionalOld
	result, err := e.run(r.evaluate, s)
	if err != nil || result == types.True {
		return err
	}
	f.uncertain = e.rounded && r.readsAny(s.schema, s.value, isHugeInteger)
	if failure, failed := result.(*types.Err); failed {
		f.message, f.inherited = rule.failedToRun(failure), r.usesOld && e.old != nil && reflect.DeepEqual(s.value, s.old)
		e.report(f)
		return nil
	}

	var explanation ref.Val
	if r.explain != nil {
		if explanation, err = e.run(r.explain, s); err != nil {
			return err
		}
	}
	f.kind, f.message, f.ratcheted = rule.errorType(), rule.message(explanation, s), !r.usesOld && e.ratchets(s.at, 0)
	f.at = append(s.at, r.fieldPath...)
	e.report(f)
	return nil
}

// run returns a program's value, which may be a CEL error. A Go error ends the evaluation.
func (e *evaluation) run(p *program, s *subject) (ref.Val, error) {
	result, cost := p.run(e.ctx, s, e.scratch)
	e.StopIfLate()
	switch {
	case cost > celconfig.PerCallLimit:
		return nil, e.tooCostly(s, fmt.Sprintf("a CEL rule exceeds the cost limit of %d for one rule", celconfig.PerCallLimit))
	case cost > e.budget:
		return nil, e.tooCostly(s, fmt.Sprintf("the CEL rules exceed the cost budget of %d for one object", celconfig.RuntimeCELCostBudget))
	}
	e.budget -= cost
	return result, nil
}

func (e *evaluation) tooCostly(s *subject, cause string) error {
	if !e.Applies(ruleCEL) {
		return errors.New(cause + ", so the remaining transition rules did not run")
	}
	e.report(fault{rule: ruleCEL, kind: field.ErrorTypeInvalid, at: s.at, message: cause + "; use fewer or shorter values"})
	// A finding about the whole object is new whenever anything changes, so no
	// change goes unjudged behind a preexisting one. Nor does any behind a waived one.
	if e.Operation != validators.Create || !e.Enforces(ruleCEL) {
		e.Unwaivable().Invalid(ruleCEL, nil, "the remaining CEL rules did not run, as an earlier one cost too much")
	}
	return errTooCostly
}
