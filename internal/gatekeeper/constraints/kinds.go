package constraints

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/open-policy-agent/gatekeeper/v3/pkg/mutation/match"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// FollowsCRDs, set to "true", is the annotation of a constraint whose match.kinds the
// provider writes. With a wildcard there, Gatekeeper would run Rego for every object
// of the cluster, and list them all in spite of --audit-match-kind-only.
const FollowsCRDs = "fieldgate.dev/follows-crds"

// noKind stands for an empty list, which to Gatekeeper means every kind.
var noKind = match.Kinds{APIGroups: []string{"fieldgate.dev"}, Kinds: []string{"None"}}

type matching struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Match struct {
			Kinds []match.Kinds `json:"kinds"`
		} `json:"match"`
	} `json:"spec"`
}

// KeepKinds keeps a FieldgateCustomResource constraint matching the kinds given, for
// as long as it has the annotation FollowsCRDs.
func KeepKinds(ctx context.Context, client dynamic.Interface, name string, loop *kube.Loop, kinds func() ([]schema.GroupKind, error)) {
	followed := kube.Follow[matching](ctx, client, kube.Constraints.WithResource("fieldgatecustomresource"), cache.ObjectName{Name: name}, loop)
	go loop.Run(ctx, func(ctx context.Context) error {
		constraint, err := followed.Get()
		if constraint == nil || constraint.Annotations[FollowsCRDs] != "true" {
			return err
		}
		current, err := kinds()
		if err != nil {
			return err
		}
		wanted := byGroup(current)
		if reflect.DeepEqual(wanted, constraint.Spec.Match.Kinds) {
			return nil
		}
		return kube.SetFields(ctx, followed.Resource, constraint, map[string][]match.Kinds{"/spec/match/kinds": wanted})
	})
}

// byGroup sorts, so that replicas agree.
func byGroup(kinds []schema.GroupKind) []match.Kinds {
	if len(kinds) == 0 {
		return []match.Kinds{noKind}
	}
	names := map[string][]string{}
	for _, kind := range kinds {
		names[kind.Group] = append(names[kind.Group], kind.Kind)
	}
	var groups []match.Kinds
	for _, group := range slices.Sorted(maps.Keys(names)) {
		groups = append(groups, match.Kinds{APIGroups: []string{group}, Kinds: slices.Sorted(slices.Values(names[group]))})
	}
	return groups
}

// keepFollowedKinds gives a constraint that follows CRDs the kinds of the stored one,
// which may be nil, so that no audit meets the wildcard in its file.
func keepFollowedKinds(constraint, stored *unstructured.Unstructured) error {
	if constraint.GetAnnotations()[FollowsCRDs] != "true" {
		return nil
	}
	path := []string{"spec", "match", "kinds"}
	kinds := []any{map[string]any{"apiGroups": []any{noKind.APIGroups[0]}, "kinds": []any{noKind.Kinds[0]}}}
	if stored != nil {
		kinds, _, _ = unstructured.NestedSlice(stored.Object, path...)
	}
	return unstructured.SetNestedSlice(constraint.Object, kinds, path...)
}
