package customresource

import (
	"slices"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
)

// isHugeInteger says whether a number has more digits than Gatekeeper keeps.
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
