package eviction

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// namedList describes a status list whose items are requesters or responders.
type namedList[T any] struct {
	rule  *validators.Rule
	at    *field.Path
	limit int
	name  func(T) string
}

// each judges the list's length and names, and calls judge with each item and the
// old item of its name, which is nil if there was none.
func (l namedList[T]) each(c check, items, oldItems []T, judge func(at *field.Path, item T, old *T)) {
	unchanged := same(items, oldItems)
	if c.spares(unchanged) || !c.fits(l.rule, l.at, len(items), l.limit) {
		return
	}
	seen := make(map[string]bool, len(items))
	for i, item := range items {
		at, name := l.at.Index(i), l.name(item)
		if seen[name] {
			c.Duplicate(l.rule, at, "%q is in the list already; each name may appear once", name)
		}
		seen[name] = true
		var old *T
		if unchanged {
			// An item that repeats a name must not be compared with its twin.
			old = &oldItems[i]
		} else if j := slices.IndexFunc(oldItems, func(item T) bool { return l.name(item) == name }); j >= 0 {
			old = &oldItems[j]
		}
		if !c.spares(old != nil) {
			c.participantName(l.rule, at.Child("name"), name)
		}
		judge(at, item, old)
	}
}

// byName indexes items. Of several with one name, the last counts.
func byName[T any](items []T, name func(T) string) map[string]*T {
	index := make(map[string]*T, len(items))
	for i, item := range items {
		index[name(item)] = &items[i]
	}
	return index
}

func (c check) fits(rule *validators.Rule, at *field.Path, length, limit int) bool {
	if length > limit {
		c.Report(rule, field.ErrorTypeTooMany, at, "has %d items; at most %d are allowed", length, limit)
	}
	return length <= limit
}

func (c check) participantName(rule *validators.Rule, at *field.Path, name string) {
	if name == "" {
		c.Required(rule, at, "must be set to DOMAIN/KEY, such as example.com/drain")
	} else if len(content.IsPrefixedLabelKey(name)) > 0 {
		c.Invalid(rule, at, "must be DOMAIN/KEY, such as example.com/drain: a lower-case DNS subdomain, "+
			"then at most 63 letters, digits, '-', '_' and '.' with a letter or digit at each end")
	}
}

func enum[T ~string](c check, rule *validators.Rule, at *field.Path, value T, choices []T) {
	if value == "" {
		c.Required(rule, at, "must be set to %s", oneOf(choices))
	} else if !slices.Contains(choices, value) {
		c.NotSupported(rule, at, "must be %s", oneOf(choices))
	}
}

// oneOf writes "a, b or c".
func oneOf[T ~string](choices []T) string {
	var text strings.Builder
	for i, choice := range choices {
		switch {
		case i == 0:
		case i == len(choices)-1:
			text.WriteString(" or ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(choice))
	}
	return text.String()
}
