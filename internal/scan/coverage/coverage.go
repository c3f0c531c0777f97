// Package coverage records what an audit looked at, so that what hands its results out
// can tell a mended finding from one that it did not look for.
package coverage

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// Coverage is filled in while an audit runs.
type Coverage struct {
	// Namespaces are those that were chosen, in order. None means the whole cluster.
	Namespaces []string
	// Labels has those of each namespace, if they were asked for.
	Labels map[string]map[string]string
	// Selective says that a selector chose among the objects.
	Selective bool
	// Served are the cluster's kinds, but for those of the Unreachable groups.
	Served      map[schema.GroupKind]bool
	Unreachable map[string]bool
	// Asked has, for each kind, the validators that judged it.
	Asked map[schema.GroupKind][]string
	// Partial validators lacked some of what they judge by.
	Partial map[string]bool
	// Unlisted says where a listing failed. The namespace "" stands for all.
	Unlisted map[Place]bool
	// Skipped counts, by namespace, the objects that no validator judged.
	Skipped map[string]map[schema.GroupVersionKind]int

	// runGaps has their reasons.
	runGaps map[string]bool
}

// Place is a kind in a namespace.
type Place struct {
	Kind      schema.GroupKind
	Namespace string
}

// New has looked at nothing.
func New() *Coverage {
	return &Coverage{
		Served: map[schema.GroupKind]bool{}, Unreachable: map[string]bool{},
		Asked: map[schema.GroupKind][]string{}, Partial: map[string]bool{}, Unlisted: map[Place]bool{},
		Skipped: map[string]map[schema.GroupVersionKind]int{}, runGaps: map[string]bool{},
	}
}

// IsWholeCluster says that no namespaces were chosen.
func (c *Coverage) IsWholeCluster() bool { return len(c.Namespaces) == 0 }

// Includes says whether a namespace is part of the run. Cluster-scoped objects have "".
func (c *Coverage) Includes(namespace string) bool {
	_, chosen := slices.BinarySearch(c.Namespaces, namespace)
	return chosen || c.IsWholeCluster()
}

// Skip counts an object that no validator judged.
func (c *Coverage) Skip(kind schema.GroupVersionKind, namespace string) {
	if c.Skipped[namespace] == nil {
		c.Skipped[namespace] = map[schema.GroupVersionKind]int{}
	}
	c.Skipped[namespace][kind]++
}

// AddRunGap notes a result that is about no audited object, such as a related one that could not be read.
func (c *Coverage) AddRunGap(gap *scan.Result) { c.runGaps[gap.Reason] = true }

// IsRunGap says whether AddRunGap had the result.
func (c *Coverage) IsRunGap(r *scan.Result) bool { return c.runGaps[r.Reason] }

// ConcernsAll says whether a result is a gap that may hide findings in any namespace.
func (c *Coverage) ConcernsAll(r *scan.Result) bool {
	return c.IsRunGap(r) || r.Name == "" && r.Namespace == ""
}

// IsGone says that the cluster no longer has a kind, and so none of its objects.
func (c *Coverage) IsGone(kind schema.GroupKind) bool {
	return !c.Served[kind] && !c.Unreachable[kind.Group]
}

// SawAll says whether every object of a kind in a namespace was listed.
func (c *Coverage) SawAll(at Place) bool {
	_, asked := c.Asked[at.Kind]
	return asked && !c.Selective && c.Includes(at.Namespace) && !c.Unlisted[at] && !c.Unlisted[Place{Kind: at.Kind}]
}
