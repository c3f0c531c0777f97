package policy

import (
	"slices"

	"github.com/fieldgate/fieldgate/validators"
)

// kinds is an item of a constraint's match.kinds.
type kinds struct {
	APIGroups []string `json:"apiGroups"`
	Kinds     []string `json:"kinds"`
}

func constrainedKinds(declared validators.Kinds) (namespaced, clusterScoped []kinds) {
	for _, kind := range declared {
		switch {
		case kind.OnRequest || kind.Unconstrained:
		case kind.ClusterScoped:
			clusterScoped = withKind(clusterScoped, kind)
		default:
			namespaced = withKind(namespaced, kind)
		}
	}
	return namespaced, clusterScoped
}

func withKind(groups []kinds, kind validators.Kind) []kinds {
	i := slices.IndexFunc(groups, func(group kinds) bool { return group.APIGroups[0] == kind.Group })
	if i < 0 {
		return append(groups, kinds{APIGroups: []string{kind.Group}, Kinds: []string{kind.Kind}})
	}
	groups[i].Kinds = append(groups[i].Kinds, kind.Kind)
	return groups
}
