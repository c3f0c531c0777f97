package customresource

import (
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// roundedFields are the integers that lost their last digits in Gatekeeper. The key is
// the path of each value that holds some, and its trails lead on from there to them.
type roundedFields map[string][]trail

func findRounded(paths []string, root *node, object map[string]any) roundedFields {
	if len(paths) == 0 {
		return nil
	}
	rounded := roundedFields{}
	for _, path := range paths {
		found := fieldpath.Resolve(object, path)
		if found.Missing != "" {
			continue // It was pruned.
		}
		at := root.trailOf(found.Steps)
		for i := range len(at) + 1 {
			holder := at[:i].then("")
			rounded[holder] = append(rounded[holder], at[i:])
		}
	}
	return rounded
}

// trailOf follows steps as far as the schema describes them.
func (n *node) trailOf(steps []fieldpath.Step) trail {
	var at trail
	for _, s := range steps {
		child, next := n.member(s.Key)
		if s.IsIndex {
			child, next = n.items, step{index: s.Index, inList: true}
		}
		if child == nil {
			break
		}
		n, at = child, append(at, next)
	}
	return at
}

// below returns the trails from a value to the rounded integers in it.
func (r roundedFields) below(at trail) []trail {
	if len(r) == 0 {
		return nil
	}
	return r[at.then("")]
}

func (r roundedFields) within(at trail) bool { return len(r.below(at)) > 0 }

func isHugeInteger(value any) bool {
	integer, _ := value.(int64)
	return integer >= 1<<53 || integer <= -1<<53
}

// roundsTo says whether only an integer's last digits set it apart from a limit.
func roundsTo(value any, limit *float64) bool {
	integer, isInteger := value.(int64)
	return isInteger && limit != nil && float64(integer) == *limit
}

// readsDigits says whether an alternative of a schema could turn on a number's last digits.
func readsDigits(v structural.NestedValueValidation) bool {
	for _, child := range v.Properties {
		if readsDigits(child) {
			return true
		}
	}
	return v.MultipleOf != nil ||
		slices.ContainsFunc(v.Enum, func(allowed structural.JSON) bool { return anyWithin(allowed.Object, isHugeInteger) }) ||
		v.Items != nil && readsDigits(*v.Items) ||
		slices.ContainsFunc(alternativesOf(&v.ValueValidation), readsDigits)
}
