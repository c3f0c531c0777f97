package knative

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// What names must look like, for messages.
const (
	dnsLabelForm    = "at most 63 lower-case letters, digits and hyphens, with no hyphen at either end"
	serviceNameForm = "at most 63 lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen"
	subdomainForm   = "at most 253 lower-case letters, digits, hyphens and dots, with a letter or digit at both ends of each part"
	qualifiedForm   = "at most 63 letters, digits, hyphens, underscores and dots, after an optional DNS prefix and a slash"
)

// These take a field as its parent and its name, so that a valid one costs no path.

// present reports an empty text, and says whether there is one.
func (c *check) present(rule *validators.Rule, parent *field.Path, name, text string) bool {
	if text == "" {
		c.Required(rule, parent.Child(name), "must be set")
	}
	return text != ""
}

// wellFormed reports a text that is set and that a test from apimachinery finds fault with.
// The test must accept every plain name.
func (c *check) wellFormed(rule *validators.Rule, parent *field.Path, name, text string, faults func(string) []string, form string) {
	if text != "" && !isPlainName(text) && len(faults(text)) > 0 {
		c.Invalid(rule, parent.Child(name), "must be %s", form)
	}
}

// isPlainName finds the usual names, which need no regular expression.
func isPlainName(text string) bool {
	for i := range len(text) {
		if b := text[i]; (b < 'a' || b > 'z') && (i == 0 || (b != '-' && (b < '0' || b > '9'))) {
			return false
		}
	}
	return text != "" && len(text) <= validation.DNS1035LabelMaxLength && text[len(text)-1] != '-'
}

// among reports a value that is set and is none of the choices.
func among[T ~string](c *check, rule *validators.Rule, parent *field.Path, name string, value T, choices ...T) {
	if value == "" || slices.Contains(choices, value) {
		return
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	c.NotSupported(rule, parent.Child(name), "must be %s", listed(names, "or"))
}

func within[T int32 | int64](c *check, rule *validators.Rule, parent *field.Path, name string, value, least, most T) {
	if value < least || value > most {
		c.Invalid(rule, parent.Child(name), "must be from %d to %d", least, most)
	}
}

// member is one field of a union.
type member struct {
	name  string
	isSet bool
}

// exactlyOne reports a union without a member at its own path, and one with several at each.
func (c *check) exactlyOne(rule *validators.Rule, at *field.Path, members ...member) {
	count := 0
	for _, m := range members {
		if m.isSet {
			count++
		}
	}
	if count == 1 {
		return
	}
	var names []string
	for _, m := range members {
		if m.isSet || count == 0 {
			names = append(names, m.name)
		}
	}
	if count == 0 {
		c.Required(rule, at, "must set one of %s", listed(names, "or"))
		return
	}
	for _, name := range names {
		c.Forbidden(rule, at.Child(name), "only one of %s may be set", listed(names, "and"))
	}
}

func listed(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}
