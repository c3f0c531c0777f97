package cluster

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

// relatedPageSize is small because CRDs are large.
const relatedPageSize = 50

// Filling says which of a cluster's related objects to read.
type Filling struct {
	// Validator, if set, is the only one whose needs count.
	Validator string
	// KnativeNamespace has Knative's ConfigMaps. If empty, they are not read.
	KnativeNamespace string
	// WithoutCRDs leaves the CRDs unread.
	WithoutCRDs bool
	// WithoutLandscape leaves unread what Shoots are judged by.
	WithoutLandscape bool
	// LeftAlone, if set, names the groups whose CRDs count only if they have a
	// candidate or Validator is set.
	LeftAlone func(group string) bool
	// EachCRD, if set, sees every CRD that Fill reads.
	EachCRD func(Object) error
}

// wanted is a need, and where a cluster has its objects.
type wanted struct {
	need      *validators.Need
	resource  Resource
	namespace string
	// optional objects stay not loaded if the kind is not served, or may not be listed.
	// A project's member can audit its Shoots without the right to read the whole garden.
	optional bool
}

// wants lists the needs of the validators for which counts is true.
func (f Filling) wants(set *validators.Set, counts func(validator string, need *validators.Need) bool) []wanted {
	var all []wanted
	for _, d := range set.Describe() {
		for _, need := range d.Needs {
			want := wanted{need, Resource{GroupVersionKind: need.GroupVersionKind, Plural: need.Resource}, need.Namespace, d.Name == "shoot"}
			if d.Name == "knative" {
				want.namespace = f.KnativeNamespace
			}
			if d.Name == "knative" && want.namespace == "" || f.WithoutCRDs && want.resource == CRDs || f.WithoutLandscape && d.Name == "shoot" {
				continue
			}
			if (f.Validator == "" || f.Validator == d.Name) && counts(d.Name, need) && !slices.Contains(all, want) {
				all = append(all, want)
			}
		}
	}
	return all
}

func everyNeed(string, *validators.Need) bool { return true }

// wantsAmong leaves out the needs of a validator that has nothing to judge in the
// cluster, so that no right to read them is needed.
func (f Filling) wantsAmong(set *validators.Set, served []Resource) []wanted {
	return f.wants(set, func(validator string, need *validators.Need) bool {
		return need.DefinesKinds || slices.ContainsFunc(served, func(kind Resource) bool {
			return kind.GroupKind() != need.GroupKind() && slices.Contains(set.Claimants(kind.GroupVersionKind, f.Validator), validator)
		})
	})
}

// Fill reads a cluster's related objects into the world, and returns those that it could not.
func (c *Client) Fill(ctx context.Context, w *world.World, served []Resource, filling Filling) []world.Fault {
	var faults []world.Fault
	for _, want := range filling.wantsAmong(w.Set(), served) {
		if want.optional && !slices.ContainsFunc(served, func(kind Resource) bool { return kind.GroupKind() == want.need.GroupKind() }) {
			continue
		}
		store, complete := w.Cluster(want.need), true
		for o, err := range c.related(ctx, want) {
			if want.optional && apierrors.IsForbidden(err) {
				w.Warn(want.need.Kind, "objects", []string{"you may not list them, so only those in files count"})
				complete = false
				continue
			}
			if err == nil && filling.EachCRD != nil && want.resource == CRDs {
				err = filling.EachCRD(o)
			}
			if err != nil {
				faults, complete = append(faults, want.fault(o, err)), false
				continue
			}
			entry, err := store.Put(o.Namespace, o.Name, o.JSON)
			w.Warn(want.need.Kind, path.Join(o.Namespace, o.Name), entry.Warnings)
			if err != nil && !errors.Is(err, validators.ErrSkip) {
				faults = append(faults, want.fault(o, err))
			} else if filling.leavesAlone(want.need, entry.Key) && !w.HasCandidate(want.need, entry.Key) {
				store.Delete(o.Namespace, o.Name)
			}
		}
		if complete {
			store.Complete(want.namespace)
		}
	}
	return faults
}

func (f Filling) leavesAlone(need *validators.Need, key string) bool {
	return need.DefinesKinds && f.Validator == "" && f.LeftAlone != nil && f.LeftAlone(schema.ParseGroupKind(key).Group)
}

// related reads a need's objects. A kind that is not served has none.
func (c *Client) related(ctx context.Context, want wanted) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		for _, name := range want.need.Names {
			object, err := c.get(ctx, want.resource, want.namespace, name)
			if !apierrors.IsNotFound(err) && !yield(Object{object, want.namespace, name}, err) {
				return
			}
		}
		if len(want.need.Names) > 0 {
			return
		}
		for o, err := range c.Objects(ctx, want.resource, Selection{Namespace: want.namespace, PageSize: relatedPageSize}) {
			if !apierrors.IsNotFound(err) && !yield(o, err) {
				return
			}
		}
	}
}

func (want wanted) fault(o Object, cause error) world.Fault {
	what := "this " + want.need.Kind + " cannot be read, so verdicts that rest on it may be missing or wrong"
	if o.Name == "" {
		what = "cannot list " + want.need.Resource + ", so only those in files count"
	}
	return world.Fault{
		Document: &input.Document{APIVersion: want.need.GroupVersion().String(), Kind: want.need.Kind, Namespace: o.Namespace, Name: o.Name},
		Err:      fmt.Errorf("%s: %w", what, cause),
	}
}
