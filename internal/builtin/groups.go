package builtin

import (
	"slices"
	"strings"
	"sync"
)

// CoveredGroups are the API groups that built-in validators judge by their own rules.
// The custom resource validator leaves them alone, in its template and in an audit.
// A validator that a program adds takes no group away from it.
func CoveredGroups() []string {
	var groups []string
	for _, validator := range all(Options{}) {
		for _, kind := range validator.Describe().Kinds {
			if !kind.OnRequest && !kind.Unconstrained {
				groups = append(groups, kind.Group)
			}
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

var coveredGroups = sync.OnceValue(CoveredGroups)

// IsCovered says whether a group is among the CoveredGroups.
func IsCovered(group string) bool { return slices.Contains(coveredGroups(), group) }

// IsLeftAlone says whether a group's objects are judged by their CRDs only on request:
// it is covered, or Gatekeeper's own.
func IsLeftAlone(group string) bool {
	return IsCovered(group) || strings.HasSuffix("."+group, ".gatekeeper.sh")
}
