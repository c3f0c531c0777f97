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
	// Namespaces, if any, are the only ones whose objects will be judged.
	Namespaces []string
	// NamespaceRights is for a user who may read only within them. The OpenAPI then stands
	// in for the CRDs, and what else is forbidden stays not loaded.
	NamespaceRights bool
}

// Filled says what Fill could not read as it is.
type Filled struct {
	Faults []world.Fault
	// Unread are the needs whose objects were not all read, for a fault or for lack of rights.
	Unread []*validators.Need
	// Published kinds have their schema from the OpenAPI. Of the Unpublished it says nothing.
	Published, Unpublished []schema.GroupKind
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

// Fill reads into the world the related objects that the judged kinds need, of those that are served.
func (c *Client) Fill(ctx context.Context, w *world.World, served, judged []Resource, filling Filling) (filled Filled) {
	for _, want := range filling.wantsAmong(w.Set(), judged) {
		at := slices.IndexFunc(served, func(kind Resource) bool { return kind.GroupKind() == want.need.GroupKind() })
		objects := c.related(ctx, want)
		switch {
		case want.optional && at < 0:
			continue
		case filling.NamespaceRights && want.resource == CRDs && want.need.DefinesKinds:
			kinds := slices.DeleteFunc(slices.Clone(judged), func(kind Resource) bool { return filling.drops(w, want.need, kind.GroupKind().String()) })
			objects = c.publishedCRDs(ctx, kinds, &filled)
			filled.Unread = append(filled.Unread, want.need)
		case filling.NamespaceRights && want.optional && served[at].Namespaced:
			objects = c.relatedIn(ctx, want, filling.Namespaces)
		}
		filling.put(w, want, objects, &filled)
	}
	return filled
}

func (f Filling) put(w *world.World, want wanted, objects iter.Seq2[Object, error], filled *Filled) {
	store, complete := w.Cluster(want.need), true
	for o, err := range objects {
		if (want.optional || f.NamespaceRights && !want.need.DefinesKinds) && apierrors.IsForbidden(err) {
			// The world's own note, on what was looked up in vain, is enough for one who expects no such right.
			if !f.NamespaceRights {
				w.Warn(want.need.Kind, "objects", []string{"you may not list them, so only those in files count"})
			}
			complete = false
			continue
		}
		if err == nil && f.EachCRD != nil && want.resource == CRDs && !f.NamespaceRights {
			err = f.EachCRD(o)
		}
		if err != nil {
			filled.Faults, complete = append(filled.Faults, want.fault(o, err)), false
			continue
		}
		entry, err := store.Put(o.Namespace, o.Name, o.JSON)
		w.Warn(want.need.Kind, path.Join(o.Namespace, o.Name), entry.Warnings)
		if err != nil && !errors.Is(err, validators.ErrSkip) {
			filled.Faults = append(filled.Faults, want.fault(o, err))
		} else if f.drops(w, want.need, entry.Key) {
			store.Delete(o.Namespace, o.Name)
		}
	}
	if complete {
		store.Complete(want.namespace)
	} else {
		filled.Unread = append(filled.Unread, want.need)
	}
}

func (f Filling) drops(w *world.World, need *validators.Need, key string) bool {
	return f.leavesAlone(need, key) && !w.HasCandidate(need, key)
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

// relatedIn is for objects that count only for those of their own namespace.
func (c *Client) relatedIn(ctx context.Context, want wanted, namespaces []string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		for _, want.namespace = range namespaces {
			for o, err := range c.related(ctx, want) {
				if !yield(o, err) {
					return
				}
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
