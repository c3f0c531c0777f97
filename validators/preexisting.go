package validators

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// markPreexisting marks the findings that the old object has too, with the same value.
func markPreexisting(found, before *report, object, oldObject []byte) error {
	if len(before.errors)+len(before.warnings) == 0 {
		return nil
	}
	pairing, err := fieldpath.Pair(object, oldObject, found.listKeys)
	if err != nil {
		return err
	}
	// A value that was only warned about and is now refused is a new error.
	markAmong(found.errors, before.errors, pairing)
	markAmong(found.warnings, slices.Concat(before.warnings, before.errors), pairing)
	return nil
}

func markAmong(findings, before []Finding, pairing *fieldpath.Pairing) {
	type identity struct {
		rule, place, entry string
		kind               field.ErrorType
	}
	// Each old finding excuses one new finding, so a copy of a bad item is new.
	unclaimed := make(map[identity]int, len(before))
	for _, f := range before {
		unclaimed[identity{f.Rule, pairing.OldPlace(f.Field), f.Entry, f.Type}]++
	}
	for i, f := range findings {
		old := pairing.Counterpart(f.Field)
		id := identity{f.Rule, old.Place, f.Entry, f.Type}
		if unclaimed[id] > 0 && (old.Unchanged || old.HadEntry(f.Entry)) {
			unclaimed[id]--
			findings[i].Preexisting = true
		}
	}
}
