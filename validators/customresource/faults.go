package customresource

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

// fault is a finding that is not reported yet, since together they decide whether CEL runs.
type fault struct {
	rule        *validators.Rule
	kind        field.ErrorType
	at, message string
	// ratcheted says that the server lets this update pass in spite of it.
	ratcheted bool
	// uncertain says that it may rest on digits that Gatekeeper lost.
	uncertain bool
	// inherited says that it comes from the old value, though only updates show it.
	inherited bool
}

// wrongType stands for the rule that a Set adds to every validator.
var wrongType = &validators.Rule{ID: "customresource/field-type"}

func (c *check) add(f fault) { c.faults = append(c.faults, f) }

func faultOf(rule *validators.Rule, err *field.Error) fault {
	return fault{rule: rule, kind: err.Type, at: err.Field, message: detailOf(err)}
}

func detailOf(err *field.Error) string {
	if err.Type == field.ErrorTypeRequired {
		return cmp.Or(err.Detail, mustBeSet)
	}
	return cmp.Or(err.Detail, err.Type.String())
}

// unchanged says whether an update leaves the value, or the nearest one around it
// that can be paired with an old value, as it was.
func (c *check) unchanged(at trail) bool {
	nearest := c.changes
	for _, step := range at {
		var next *common.CorrelatedObject
		if step.inList {
			next = nearest.Index(step.index)
		} else {
			next = nearest.Key(step.key)
		}
		if next == nil {
			break
		}
		nearest = next
	}
	return nearest.CachedDeepEqual()
}

// stopsCEL says whether the server runs no CEL rule after this fault.
func (f fault) stopsCEL() bool {
	switch f.kind {
	case field.ErrorTypeRequired, field.ErrorTypeNotSupported, field.ErrorTypeTypeInvalid, field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		return !f.ratcheted && !f.uncertain
	default:
		return false
	}
}

// holdsBackCEL leaves the rules out as the server does, but only for a fault that is
// sure to refuse the write. One that is exempt, or that the old object may have too,
// would let through an object whose rules nobody ran. A stored object is judged whole.
func (c *check) holdsBackCEL(ctx context.Context) bool {
	if c.Operation == validators.Stored || !slices.ContainsFunc(c.faults, fault.stopsCEL) {
		return false
	}
	type class struct {
		rule *validators.Rule
		kind field.ErrorType
	}
	known := map[class]bool{}
	if c.old != nil {
		before := check{Check: c.Check, spec: c.spec, version: c.version, schema: c.schema, object: c.old}
		before.structure(ctx)
		for _, f := range before.faults {
			known[class{f.rule, f.kind}] = true
		}
	}
	var first *fault
	for i, f := range c.faults {
		if f.stopsCEL() && c.Applies(f.rule) && !known[class{f.rule, f.kind}] && (first == nil || f.precedes(*first)) {
			first = &c.faults[i]
		}
	}
	if first != nil {
		first.message += "; the CRD's CEL rules run once this is mended"
	}
	return first != nil
}

func (f fault) precedes(other fault) bool {
	return cmp.Or(fieldpath.Compare(f.at, other.at), cmp.Compare(f.message, other.message)) < 0
}
