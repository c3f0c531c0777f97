package audit

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/parallel"
	"github.com/fieldgate/fieldgate/validators"
)

// maxListedApart is the most namespaces that get a request each, if one for all is allowed.
const maxListedApart = 10

func (r *run) auditKind(ctx context.Context, kind cluster.Resource, caption string) error {
	r.cover(kind, r.World.Set().Claimants(kind.GroupVersionKind, r.Validator)...)
	namespaces := r.Coverage.Namespaces
	if r.Coverage.IsWholeCluster() || len(namespaces) > maxListedApart && !r.client.Forbids(ctx, kind) {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		if err := r.auditIn(ctx, kind, namespace, caption); err != nil {
			return err
		}
	}
	return nil
}

// objects lists a kind. Under a candidate it reads the storage version, since the server
// prunes what it serves in another, and puts each object in the kind's version itself.
func (r *run) objects(ctx context.Context, kind cluster.Resource, namespace string) iter.Seq2[cluster.Object, error] {
	stored := kind
	stored.Version = cmp.Or(r.storageVersions[kind.GroupKind()], kind.Version)
	selection := cluster.Selection{Namespace: namespace, LabelSelector: r.LabelSelector, FieldSelector: r.FieldSelector, PageSize: r.PageSize}
	hasOnlySchema := r.hasOnlyPublishedSchema(kind)
	return func(yield func(cluster.Object, error) bool) {
		for o, err := range r.client.Objects(ctx, stored, selection) {
			switch {
			case err != nil:
			case !r.Coverage.Includes(o.Namespace):
				continue
			case stored != kind:
				o.JSON, err = scan.InVersion(o.JSON, kind.GroupVersion().String())
			case hasOnlySchema:
				o.JSON, err = withoutManagedFields(o.JSON)
			}
			if !yield(o, err) {
				return
			}
		}
	}
}

func (r *run) auditIn(ctx context.Context, kind cluster.Resource, namespace, caption string) error {
	var failure error
	objects := func(yield func(cluster.Object) bool) {
		for o, err := range r.objects(ctx, kind, namespace) {
			if failure = err; err != nil || !yield(o) {
				return
			}
		}
	}
	r.showProgress(caption)
	for result := range parallel.Map(objects, func(o cluster.Object) scan.Result { return review(ctx, r.Judge, kind, o) }) {
		if ctx.Err() != nil {
			break
		}
		if result.Result == validators.Skipped {
			// Such as the ConfigMaps that hold no gardenlet configuration.
			r.results.Count(&result)
			r.Coverage.Skip(kind.GroupVersionKind, result.Namespace)
		} else if err := r.results.Add(result); err != nil {
			return err
		}
		if r.progress.isDue() {
			r.showProgress(caption)
		}
	}
	if ctx.Err() != nil || failure == nil {
		return context.Cause(ctx)
	}
	r.Coverage.Unlisted[coverage.Place{Kind: kind.GroupKind(), Namespace: namespace}] = true
	if r.isExpected(failure) {
		r.tenant.forbidden[kind.GroupKind()] = append(r.tenant.forbidden[kind.GroupKind()], namespace)
		return nil
	}
	return r.results.AddGap(cannotList(kind, namespace, failure))
}

func (r *run) showProgress(caption string) {
	r.progress.show(fmt.Sprintf("%d checked, %d invalid: %s", r.results.Judged(), r.results.Summary.Invalid, caption))
}

func review(ctx context.Context, judge scan.Judge, kind cluster.Resource, o cluster.Object) scan.Result {
	result := scan.Result{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: o.Namespace, Name: o.Name}
	judge.Review(ctx, validators.Review{Operation: validators.Stored, Object: o.JSON}, &result)
	return result
}

func cannotList(kind cluster.Resource, namespace string, cause error) scan.Result {
	at := &input.Document{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: namespace}
	return scan.Unchecked(at, fmt.Errorf("cannot list this kind: %w", cause))
}
