package audit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// coveredGroups have validators of their own. Like its template, the custom
// resource validator leaves them alone unless it is asked for by name.
var coveredGroups = []string{
	"autoscaling.internal.knative.dev",
	"core.gardener.cloud",
	"gardenlet.config.gardener.cloud",
	"seedmanagement.gardener.cloud",
	"serving.knative.dev",
}

func isLeftAlone(group string) bool {
	return slices.Contains(coveredGroups, group) || strings.HasSuffix("."+group, ".gatekeeper.sh")
}

// discover returns what can be listed, each resource in its preferred version, as
// Gatekeeper's audit lists it.
func (r *run) discover(ctx context.Context) ([]resource, error) {
	lists, err := r.client.ServerPreferredResourcesWithContext(ctx)
	if partial, is := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); is {
		err = r.reportUnreachable(partial.Groups)
	}
	if err != nil {
		return nil, err
	}
	var resources []resource
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, served := range list.APIResources {
			isSecret := version.Group == "" && served.Kind == "Secret"
			if slices.Contains(served.Verbs, "list") && !isSecret && (served.Namespaced || r.Namespace == "") {
				resources = append(resources, resource{version.WithKind(served.Kind), served.Name})
			}
		}
	}
	slices.SortFunc(resources, func(a, b resource) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind)) })
	return resources, nil
}

// reportUnreachable is for aggregated APIs that are down. Gardener's matters; a metrics API does not.
func (r *run) reportUnreachable(failures map[schema.GroupVersion]error) error {
	byName := func(a, b schema.GroupVersion) int { return cmp.Compare(a.String(), b.String()) }
	for _, version := range slices.SortedFunc(maps.Keys(failures), byName) {
		if !slices.Contains(coveredGroups, version.Group) {
			r.results.Note("the API %s did not answer, and was left out: %v", version, failures[version])
			continue
		}
		err := r.addUnchecked(scan.Result{APIVersion: version.String()}, "the API %s did not answer: %v", version, failures[version])
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) claimed(served []resource) []resource {
	return slices.DeleteFunc(served, func(kind resource) bool { return len(r.set.Claimants(kind.GroupVersionKind, r.Validator)) == 0 })
}
