package fields

// Choice is one field of a union.
type Choice struct {
	name  string
	isSet bool
}

// Chosen names a field of a union, and says whether it is set.
func Chosen(name string, isSet bool) Choice {
	return Choice{name, isSet}
}

// ExactlyOne wants one field of a union. It reports none at the union, and several at each.
func ExactlyOne(f Field, choices ...Choice) bool {
	const usualMost = 16
	all, set := make([]string, 0, usualMost), make([]string, 0, usualMost)
	for _, choice := range choices {
		all = append(all, choice.name)
		if choice.isSet {
			set = append(set, choice.name)
		}
	}
	switch len(set) {
	case 0:
		f.Required("must set one of %s", List(all, "or"))
	case 1:
		return true
	default:
		for _, name := range set {
			f.Child(name).Forbidden("only one of %s may be set", List(set, "and"))
		}
	}
	return false
}
