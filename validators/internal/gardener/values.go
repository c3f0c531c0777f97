package gardener

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// DNSLabel wants a name such as eu-1.
func DNSLabel(c *validators.Check, rule *validators.Rule, at *field.Path, name string) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		c.Invalid(rule, at, "must be 1 to 63 lower-case letters, digits and hyphens, with no hyphen at either end")
	}
}

// DNSSubdomain wants a name such as eu-1.example.com.
func DNSSubdomain(c *validators.Check, rule *validators.Rule, at *field.Path, name string) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		c.Invalid(rule, at, "must be a DNS name of at most 253 characters: lower-case letters, digits and inner hyphens, in parts joined by dots")
	}
}

// QualifiedName wants what a label's key may be, such as example.com/internal.
func QualifiedName(c *validators.Check, rule *validators.Rule, at *field.Path, name string) {
	if len(content.IsLabelKey(name)) > 0 {
		c.Invalid(rule, at, "must be NAME or DOMAIN/NAME, where NAME is 1 to 63 letters, digits and inner '-', '_' or '.'")
	}
}

// OneOf wants one of a fixed set of values, and says whether it is.
func OneOf[T ~string](c *validators.Check, rule *validators.Rule, at *field.Path, value T, allowed ...T) bool {
	if slices.Contains(allowed, value) {
		return true
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	c.NotSupported(rule, at, "%q is not supported; use one of %s", value, strings.Join(names, ", "))
	return false
}

// Seen finds the repeats in a list.
type Seen map[string]struct{}

// Repeats records a value, and says whether it was there before.
func (s Seen) Repeats(value string) bool {
	_, repeated := s[value]
	s[value] = struct{}{}
	return repeated
}

// LibraryErrors reports apimachinery's errors with the key or value at fault, since
// their paths often end at a map, and without their regular expressions.
func LibraryErrors(c *validators.Check, rule *validators.Rule, errs ...*field.Error) {
	for _, err := range errs {
		detail, _, _ := strings.Cut(err.Detail, " (e.g. ")
		if value, isText := err.BadValue.(string); isText && value != "" && err.Type == field.ErrorTypeInvalid {
			c.Invalid(rule, field.NewPath(err.Field), "%.80q: %s", value, detail)
		} else {
			c.ReportErrors(rule, err)
		}
	}
}
