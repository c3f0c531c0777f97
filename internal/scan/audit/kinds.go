package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// reportUnreachable is for aggregated APIs that are down. Gardener's matters; a metrics API does not.
func (r *run) reportUnreachable(failures map[schema.GroupVersion]error) error {
	byName := func(a, b schema.GroupVersion) int { return cmp.Compare(a.String(), b.String()) }
	for _, version := range slices.SortedFunc(maps.Keys(failures), byName) {
		r.Coverage.Unreachable[version.Group] = true
		if !builtin.IsCovered(version.Group) {
			r.results.Note("the API %s did not answer, and was left out: %v", version, failures[version])
			continue
		}
		cause := fmt.Errorf("the API %s did not answer: %w", version, failures[version])
		err := r.addRunGap(scan.Unchecked(&input.Document{APIVersion: version.String()}, cause))
		if err != nil {
			return err
		}
	}
	return nil
}

// listed chooses the kinds that a validator claims, or all if one that none does fails the run.
func (r *run) listed(served []cluster.Resource) []cluster.Resource {
	return slices.DeleteFunc(served, func(kind cluster.Resource) bool {
		isWanted := r.results.FailsOn(scan.FailOnSkipped) || len(r.World.Set().Claimants(kind.GroupVersionKind, r.Validator)) > 0
		// Otherwise CRDs are judged only where they have a candidate.
		return !isWanted || kind.GroupKind() == input.CRDKind && r.Validator != "kubernetes"
	})
}

// isOutOfScope goes by the flags alone.
func (r *run) isOutOfScope(kind cluster.Resource) bool {
	isChosen := len(r.Kinds) == 0 || slices.ContainsFunc(r.Kinds, func(name string) bool { return isNamed(kind, name) })
	isOutput := r.OutputGroup != "" && kind.Group == r.OutputGroup
	return !isChosen || isOutput || !r.Coverage.IsWholeCluster() && !kind.Namespaced || r.results.LeavesOut(kind.GroupKind())
}

// isNamed reads a name as --skip-kind does, and takes the plural too, as kubectl does.
func isNamed(kind cluster.Resource, name string) bool {
	named := scan.Gate{SkipKinds: []string{name}}.LeavesOut
	return named(kind.GroupKind()) || named(schema.GroupKind{Group: kind.Group, Kind: kind.Plural})
}

func anyIsNamed(kinds []cluster.Resource, name string) bool {
	return slices.ContainsFunc(kinds, func(kind cluster.Resource) bool { return isNamed(kind, name) })
}

// requireKinds fails on a --kind that the cluster does not have, if all its APIs have answered.
func (r *run) requireKinds(served []cluster.Resource, allAnswered bool) error {
	for _, name := range r.Kinds {
		if !allAnswered || anyIsNamed(served, name) {
			continue
		}
		var known []string
		for _, kind := range served {
			known = append(known, kind.Kind, kind.GroupKind().String())
		}
		return fmt.Errorf("--kind: the cluster has no kind %q that audit lists; %s", name, suggest.Remedy(name, known))
	}
	return nil
}

// reportUnjudged keeps a --kind that leads to no verdict from looking clean.
func (r *run) reportUnjudged(listed []cluster.Resource) error {
	for _, name := range r.Kinds {
		if anyIsNamed(listed, name) || r.judgesCRDs() && isNamed(cluster.CRDs, name) {
			continue
		}
		cause := fmt.Errorf("nothing in this run judges --kind %s: built-in kinds need --validator kubernetes, "+
			"custom resources a schema, and cluster-scoped kinds an audit of the whole cluster", name)
		if err := r.addRunGap(scan.Unchecked(&input.Document{}, cause)); err != nil {
			return err
		}
	}
	return nil
}
