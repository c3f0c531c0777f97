package eviction

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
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
func (l namedList[T]) each(c check, items, oldItems []T, judge func(at fields.Field, item T, old *T)) {
	unchanged := fields.Same(items, oldItems)
	if c.ratchets(unchanged) {
		return
	}
	list, seen := c.at(l.rule, l.at), fields.Seen{}
	if !fields.MaxItems(list, len(items), l.limit) && c.stopsAt(l.rule) {
		return
	}
	firstOld := make(map[string]*T, len(oldItems))
	for i, item := range slices.Backward(oldItems) {
		firstOld[l.name(item)] = &oldItems[i]
	}
	for i, item := range items {
		at, name := list.Index(i), l.name(item)
		if seen.Repeats(name) {
			at.Duplicate("%q is in the list already; each name may appear once", name)
		}
		old := firstOld[name]
		if unchanged {
			// An item that repeats a name must not be compared with its twin.
			old = &oldItems[i]
		}
		if !c.ratchets(old != nil) {
			participantName(at.Child("name"), name)
		}
		judge(at, item, old)
	}
}

// stops says whether a list that is too long or repeats a name keeps the rules that
// look its items up from being applied. An old fault does not, if the list has changed.
func (l namedList[T]) stops(c check, items, oldItems []T) bool {
	return c.stopsAt(l.rule) && !l.isWellFormed(items) && (l.isWellFormed(oldItems) || fields.Same(items, oldItems))
}

func (l namedList[T]) isWellFormed(items []T) bool {
	return len(items) <= l.limit && len(byName(items, l.name)) == len(items)
}

// byName indexes items. Of several with one name, the last counts.
func byName[T any](items []T, name func(T) string) map[string]*T {
	index := make(map[string]*T, len(items))
	for i, item := range items {
		index[name(item)] = &items[i]
	}
	return index
}

func participantName(at fields.Field, name string) {
	if name == "" {
		at.Required("must be set to DOMAIN/KEY, such as example.com/drain")
	} else if len(fields.IfShort(content.IsPrefixedLabelKey)(name)) > 0 {
		at.Invalid("must be DOMAIN/KEY, such as example.com/drain: a lower-case DNS subdomain, " +
			"then at most 63 letters, digits, '-', '_' and '.' with a letter or digit at each end")
	}
}

func requiredChoice[T ~string](at fields.Field, value T, choices []T) {
	if value == "" {
		at.Required("must be set to %s", fields.List(choices, "or"))
	} else {
		fields.OneOf(at, &value, choices...)
	}
}
