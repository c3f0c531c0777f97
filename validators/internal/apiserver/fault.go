package apiserver

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// Class is a sort of fault. Its text ends the IDs of rules, so it never changes.
type Class string

// The classes of faults.
const (
	Required    Class = "required"
	Invalid     Class = "invalid"
	Unsupported Class = "unsupported"
	Duplicate   Class = "duplicate"
	Forbidden   Class = "forbidden"
	// Reference is a name that nothing in the object has, such as that of a mount's volume.
	Reference Class = "reference"
	// Size is a text, list or map that is too long or too short.
	Size      Class = "size"
	Immutable Class = "immutable"
)

// Fault is one of Kubernetes' errors, at a real path and without secrets.
type Fault struct {
	Class Class
	Type  field.ErrorType
	// Field is a path in the submitted object, and nil for the object as a whole.
	Field *field.Path
	// Written says that the object has a value at Field.
	Written bool
	// Entry is the key, value or item at fault, where Field is a whole map or list.
	Entry   string
	Message string
}

// Report makes the fault a finding of the rule.
func (f Fault) Report(c *validators.Check, rule *validators.Rule) {
	if f.Entry != "" {
		c = c.About(f.Entry)
	}
	c.Report(rule, f.Type, f.Field, "%s", f.Message)
}

// Hand-written validation marks a refused change by its words alone.
var refusesChange = regexp.MustCompile(`immutable|updates (may not|to \w+ are forbidden)|may not (be )?(change|update)|` +
	`may not (add|remove)|can ?not be (modified|changed|updated)`)

// ClassOf sorts one of Kubernetes' errors.
func ClassOf(err *field.Error) Class {
	switch err.Type {
	case field.ErrorTypeRequired:
		return Required
	case field.ErrorTypeNotSupported:
		return Unsupported
	case field.ErrorTypeDuplicate:
		return Duplicate
	case field.ErrorTypeNotFound:
		return Reference
	case field.ErrorTypeTooLong, field.ErrorTypeTooShort, field.ErrorTypeTooMany, field.ErrorTypeTooFew:
		return Size
	}
	switch {
	case err.Origin == "immutable" || err.Origin == "update" || refusesChange.MatchString(ownWords(err.Detail)):
		return Immutable
	case err.Type == field.ErrorTypeForbidden:
		return Forbidden
	default:
		return Invalid
	}
}

// BadText is the text that an error objects to, if any. It may be secret.
func BadText(err *field.Error) string { return textOf(err.BadValue) }

// Sort orders errors, since Kubernetes finds those of a map in any order, and a verdict
// has room for only so many.
func Sort(errs field.ErrorList) {
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		if a.Field != b.Field {
			return strings.Compare(a.Field, b.Field)
		}
		return cmp.Or(strings.Compare(BadText(a), BadText(b)), strings.Compare(a.Detail, b.Detail))
	})
}

// ownWords is the start of a detail, before it quotes anything of the object's.
func ownWords(detail string) string {
	if end := strings.IndexAny(detail, "\"'\n"); end >= 0 {
		return detail[:end]
	}
	return detail
}

// redacted is what Kubernetes gives as the value when a Secret's JSON does not parse.
const redacted = "<secret contents redacted>"

var withoutDetail = map[Class]string{
	Required:  "must be set",
	Duplicate: "repeats an earlier item; each must be unique",
	Reference: "must name something that the object defines",
	Forbidden: "must not be set here",
}

// message never has the error's value, which may be a whole Pod or a Secret's data.
func message(err *field.Error) string {
	if value, _ := err.BadValue.(string); value == redacted {
		// The parser's words quote the text.
		return "must hold a JSON object"
	}
	// Further lines are a diff of the two objects, env values and all.
	detail, _, _ := strings.Cut(err.Detail, "\n")
	return cmp.Or(detail, withoutDetail[ClassOf(err)], "is not valid")
}
