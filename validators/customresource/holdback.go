package customresource

import (
	"cmp"
	"context"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// stopsCEL says whether the server runs no CEL rule after an error of this type.
func stopsCEL(kind field.ErrorType) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeRequired, field.ErrorTypeNotSupported, field.ErrorTypeTypeInvalid, field.ErrorTypeTooLong, field.ErrorTypeTooMany,
	}, kind)
}

// holdsBackCEL leaves the rules out as the server does, but only for a fault that is
// sure to refuse the write. One that is exempt or waived, or that the old object may have too,
// would let through an object whose rules nobody ran. A stored object is judged whole.
func (c *check) holdsBackCEL(ctx context.Context, f fault) bool {
	isError := !f.ratcheted && !f.uncertain && c.Enforces(f.rule)
	return c.schema.hasRules && c.Operation != validators.Stored && stopsCEL(f.kind) && isError && !c.oldHasLike(ctx, f)
}

// metadataHoldsBackCEL is the same for the metadata of a new object.
func (c *check) metadataHoldsBackCEL() bool {
	if c.Operation != validators.Create || !c.Enforces(ruleMetadata) {
		return false
	}
	meta := c.write.Meta
	ownerErrors := apivalidation.ValidateOwnerReferences(meta.OwnerReferences, nil)
	return meta.Name == "" || apivalidation.ValidateAnnotationsSize(meta.Annotations) != nil ||
		slices.ContainsFunc(ownerErrors, func(err *field.Error) bool { return stopsCEL(err.Type) })
}

type faultClass struct {
	rule *validators.Rule
	kind field.ErrorType
}

// oldHasLike says whether the old object has a fault of the same rule and type, anywhere.
func (c *check) oldHasLike(ctx context.Context, f fault) bool {
	if c.old != nil && c.oldClasses == nil {
		c.oldClasses = map[faultClass]bool{}
		before := check{Check: c.Check, spec: c.spec, version: c.version, schema: c.schema, object: c.old}
		before.structure(ctx, func(f fault) { c.oldClasses[faultClass{f.rule, f.kind}] = true })
	}
	return c.oldClasses[faultClass{f.rule, f.kind}]
}

// blockers has the first fault of each rule that holds back CEL. Its message says so.
type blockers map[*validators.Rule]fault

func (b blockers) add(f fault) {
	if first, has := b[f.rule]; !has || f.compare(first) < 0 {
		f.at = slices.Clone(f.at)
		b[f.rule] = f
	}
}

func (b blockers) has(f fault) bool {
	first, has := b[f.rule]
	return has && f.compare(first) == 0
}

func (f fault) compare(other fault) int {
	bySteps := slices.CompareFunc(f.at, other.at, func(a, b step) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	return cmp.Or(bySteps, cmp.Compare(f.message, other.message))
}
