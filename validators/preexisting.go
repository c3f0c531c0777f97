package validators

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/identity"
)

// markPreexisting marks the findings that the old object has too, with the same value.
func markPreexisting(ctx context.Context, found, before *report) error {
	if before.object == nil {
		return nil
	}
	pairing := identity.Pair(ctx, found.object, before.object)
	if found.truncated() && found.repeats(before) {
		if _, unchanged := pairing.Counterpart("", ""); unchanged {
			markAll(found.errors)
			markAll(found.warnings)
			return ctx.Err()
		}
	}
	mark := func(findings, old []Finding) {
		type fault struct {
			rule, entry, clause string
			kind                field.ErrorType
			place               identity.Place
		}
		// Each old finding excuses one new finding, so a copy of a bad item is new.
		unclaimed := make(map[fault]int, len(old))
		for _, f := range old {
			if ctx.Err() != nil {
				return
			}
			unclaimed[fault{f.Rule, f.Entry, f.Fingerprint, f.Type, before.object.Place(f.Field)}]++
		}
		for i := 0; i < len(findings) && ctx.Err() == nil; i++ {
			f := &findings[i]
			place, unchanged := pairing.Counterpart(f.Field, f.Entry)
			if same := (fault{f.Rule, f.Entry, f.Fingerprint, f.Type, place}); unchanged && unclaimed[same] > 0 && f.Type != leftOut {
				unclaimed[same]--
				f.Preexisting = true
			}
		}
	}
	// A value that was only warned about and is now refused is a new error.
	mark(found.errors, before.errors)
	mark(found.warnings, slices.Concat(before.warnings, before.errors))
	return ctx.Err()
}

func markAll(findings []Finding) {
	for i := range findings {
		findings[i].Preexisting = true
	}
}

// sortOfFault is what is known of a finding whose path was never written.
type sortOfFault struct {
	rule, clause string
	kind         field.ErrorType
	isError      bool
}

func (r *report) count(f Finding) {
	if r.reported == nil {
		r.reported = map[sortOfFault]int{}
	}
	if !f.Preexisting {
		// What an update ratchets is an error of the stored object.
		r.reported[sortOfFault{f.Rule, f.Fingerprint, f.Type, f.Severity == SeverityError || f.Ratcheted}]++
	}
}

// repeats says whether the old object has as many faults of each sort. If the object is
// the same too, the update itself has brought none.
func (r *report) repeats(before *report) bool {
	for sort, count := range r.reported {
		if before.reported[sort] != count {
			return false
		}
	}
	return true
}
