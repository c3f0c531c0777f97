package audit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world"
)

// tenant is a user who may not list CRDs. Hardly any has rights to every kind of a
// cluster, so those that are forbidden are a note, and do not fail the run.
type tenant struct {
	// forbidden has the namespaces in which a kind may not be listed.
	forbidden map[schema.GroupKind][]string
}

// isExpected is false where the user has asked for every kind, or for this one.
func (r *run) isExpected(failure error) bool {
	return r.tenant != nil && apierrors.IsForbidden(failure) && len(r.Kinds) == 0 && !r.results.FailsOn(scan.FailOnSkipped)
}

// reportUnseen says what a tenant's run lacked. A namespace in which all was forbidden is unchecked.
func (r *run) reportUnseen(kindsTried int) error {
	if r.tenant == nil {
		return nil
	}
	if len(r.filled.Published) > 0 {
		r.results.Note("you may not list CRDs, so schemas come from the cluster's OpenAPI, " +
			"which lacks their limits on metadata, their scale paths, and which versions are deprecated or not served")
	}
	if len(r.filled.Unpublished) > 0 {
		r.results.Note("not checked, as the cluster's OpenAPI has no schema for them: %s", strings.Join(kindNames(r.filled.Unpublished), ", "))
	}
	r.results.UnseenKinds = len(r.tenant.forbidden) + len(r.filled.Unpublished)
	var unseen []string
	refusals := map[string]int{}
	for kind, namespaces := range r.tenant.forbidden {
		if len(namespaces) == len(r.Coverage.Namespaces) {
			unseen = append(unseen, kind.String())
		} else {
			unseen = append(unseen, fmt.Sprintf("%s (in %s)", kind, strings.Join(namespaces, ", ")))
		}
		for _, namespace := range namespaces {
			refusals[namespace]++
		}
	}
	if slices.Sort(unseen); len(unseen) > 0 {
		r.results.Note("not checked, as you may not list them (%d of %d kinds): %s", len(unseen), kindsTried, strings.Join(unseen, ", "))
	}
	for _, namespace := range r.Coverage.Namespaces {
		if kindsTried > 0 && refusals[namespace] == kindsTried {
			cause := fmt.Errorf("you may list none of the judged kinds in the namespace %s", namespace)
			if err := r.results.AddGap(scan.Unchecked(&input.Document{Namespace: namespace}, cause)); err != nil {
				return err
			}
		}
	}
	return nil
}

func kindNames(kinds []schema.GroupKind) (names []string) {
	for _, kind := range kinds {
		names = append(names, kind.String())
	}
	return names
}

// suggestNamespace is for a tenant who has asked for the whole cluster.
func (r *run) suggestNamespace() {
	forbidsCRDs := func(fault world.Fault) bool {
		return fault.GroupKind() == input.CRDKind && apierrors.IsForbidden(fault.Err)
	}
	if r.Coverage.IsWholeCluster() && slices.ContainsFunc(r.filled.Faults, forbidsCRDs) {
		r.results.Note("if you have rights in some namespaces only, name them with -n")
	}
}

func (r *run) hasOnlyPublishedSchema(kind cluster.Resource) bool {
	return slices.Contains(r.filled.Published, kind.GroupKind()) && !slices.Contains(r.World.DefinedKinds(kind.Group), kind.Kind)
}

// withoutManagedFields prevents a false error: in the OpenAPI, a version that a client wrote
// in and that is no longer served looks like one that the CRD has dropped.
func withoutManagedFields(object json.RawMessage) (_ json.RawMessage, err error) {
	var members, metadata map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(members["metadata"], &metadata); err != nil {
		return nil, err
	}
	delete(metadata, "managedFields")
	if members["metadata"], err = json.Marshal(metadata); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}
