// Package fields is the vocabulary of checks that the built-in validators share.
//
// A check takes the field and its value, reports under the field's rule, and says
// whether the value passed. An optional value is a pointer, and nil passes.
package fields

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

// Field is a place in the object, with the rule that holds there.
type Field struct {
	check  *validators.Check
	rule   *validators.Rule
	parent *field.Path
	// name is kept apart from parent, so that a valid field costs no path.
	name string
}

// At returns the field at a path.
func At(c *validators.Check, rule *validators.Rule, at *field.Path) Field {
	return Field{check: c, rule: rule, parent: at}
}

// Path is where the field is.
func (f Field) Path() *field.Path {
	if f.name == "" {
		return f.parent
	}
	return f.parent.Child(f.name)
}

// Child is a member of an object. It allocates only if f is itself a Child.
func (f Field) Child(name string) Field {
	return Field{f.check, f.rule, f.Path(), name}
}

// Index is an item of a list.
func (f Field) Index(i int) Field { return f.step(f.Path().Index(i)) }

// Key is an entry of a map.
func (f Field) Key(key string) Field { return f.step(f.Path().Key(key)) }

// Member is an entry of a map, written after a dot where that is unambiguous.
func (f Field) Member(key string) Field { return f.step(fieldpath.Member(f.Path(), key)) }

// step also ends a review that is late, so that a loop over items need not ask.
func (f Field) step(to *field.Path) Field {
	f.check.StopIfLate()
	return At(f.check, f.rule, to)
}

// Under is the same place, judged by another rule.
func (f Field) Under(rule *validators.Rule) Field {
	f.rule = rule
	return f
}

// About is one key, value or item of a map or list that findings name as a whole.
func (f Field) About(entry string) Field {
	f.check = f.check.About(entry)
	return f
}

// Unrecognised is the same place, for a name that a newer server may know.
func (f Field) Unrecognised() Field {
	f.check = f.check.Unrecognised()
	return f
}

// Report reports a finding of any type.
func (f Field) Report(kind field.ErrorType, format string, args ...any) {
	f.check.Report(f.rule, kind, f.Path(), format, args...)
}

// Required reports that the field must be set.
func (f Field) Required(format string, args ...any) {
	f.Report(field.ErrorTypeRequired, format, args...)
}

// Invalid reports a malformed or out-of-range value.
func (f Field) Invalid(format string, args ...any) {
	f.Report(field.ErrorTypeInvalid, format, args...)
}

// Forbidden reports a well-formed value that is not allowed here.
func (f Field) Forbidden(format string, args ...any) {
	f.Report(field.ErrorTypeForbidden, format, args...)
}

// NotSupported reports a value that is not one of a fixed set.
func (f Field) NotSupported(format string, args ...any) {
	f.Report(field.ErrorTypeNotSupported, format, args...)
}

// Duplicate reports a value that must be unique.
func (f Field) Duplicate(format string, args ...any) {
	f.Report(field.ErrorTypeDuplicate, format, args...)
}
