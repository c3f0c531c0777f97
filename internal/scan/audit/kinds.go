package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// coveredGroups have validators of their own. Like its template, the custom
// resource validator leaves them alone unless it is asked for by name.
var coveredGroups = sync.OnceValue(builtin.CoveredGroups)

func isLeftAlone(group string) bool {
	return slices.Contains(coveredGroups(), group) || strings.HasSuffix("."+group, ".gatekeeper.sh")
}

// reportUnreachable is for aggregated APIs that are down. Gardener's matters; a metrics API does not.
func (r *run) reportUnreachable(failures map[schema.GroupVersion]error) error {
	byName := func(a, b schema.GroupVersion) int { return cmp.Compare(a.String(), b.String()) }
	for _, version := range slices.SortedFunc(maps.Keys(failures), byName) {
		if !slices.Contains(coveredGroups(), version.Group) {
			r.results.Note("the API %s did not answer, and was left out: %v", version, failures[version])
			continue
		}
		cause := fmt.Errorf("the API %s did not answer: %w", version, failures[version])
		err := r.results.AddGap(scan.Unchecked(&input.Document{APIVersion: version.String()}, cause))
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
	return r.Namespace != "" && !kind.Namespaced || r.results.LeavesOut(kind.GroupKind())
}
