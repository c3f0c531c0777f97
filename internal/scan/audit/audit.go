// Package audit judges the stored objects of a cluster.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/cluster"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/stream/parallel"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

// Options say what to audit, and how.
type Options struct {
	scan.Judge
	Cluster *rest.Config
	// A Selection with a namespace also leaves out the kinds that have none.
	cluster.Selection
	KnativeNamespace string
	// Related objects count in place of the cluster's own.
	Related world.Paths
	Stdin   io.Reader
	// Progress, if set, is a terminal on which one line is kept current.
	Progress io.Writer
}

type run struct {
	Options
	client   *cluster.Client
	results  *scan.Results
	progress progress

	candidates      scan.Candidates
	storageVersions map[schema.GroupKind]string
}

// Run adds a result for each object that a validator judges, and an unchecked one for
// whatever it could not read.
func Run(ctx context.Context, options Options, results *scan.Results) error {
	r := &run{Options: options, results: results, progress: progress{to: options.Progress}}
	defer r.progress.clear()
	defer r.candidates.Close()
	defer r.World.Close()
	faults, err := r.World.ReadFiles(r.Related, r.Stdin, r.candidates.See)
	if err != nil {
		return err
	}
	if r.client, err = cluster.Connect(options.Cluster); err != nil {
		return err
	}

	r.progress.show("Finding the kinds to check")
	served, unreachable, err := r.client.Discover(ctx)
	if err != nil {
		return fmt.Errorf("cannot reach the cluster: %w", err)
	}
	if err := r.client.RequireNamespace(ctx, r.Namespace); err != nil {
		return err
	}
	if err := r.reportUnreachable(unreachable); err != nil {
		return err
	}
	served = slices.DeleteFunc(served, r.isOutOfScope)
	filling := cluster.Filling{Validator: r.Validator, KnativeNamespace: r.KnativeNamespace, LeftAlone: isLeftAlone}
	filling.EachCRD = func(o cluster.Object) error { return r.seeCRD(ctx, o) }
	for _, fault := range append(faults, r.client.Fill(ctx, r.World, served, filling)...) {
		if err := results.AddGap(scan.Unchecked(fault.Document, fault.Err)); err != nil {
			return err
		}
	}

	r.progress.show("Checking the candidates")
	if err := r.ReviewCandidates(ctx, &r.candidates, results); err != nil {
		return err
	}
	r.storageVersions = r.candidates.StorageVersions()
	kinds := r.listed(served)
	for i, kind := range kinds {
		if err := r.auditKind(ctx, kind, fmt.Sprintf("%s (kind %d of %d)", kind.GroupKind(), i+1, len(kinds))); err != nil {
			return err
		}
	}
	sawAllShoots := r.Namespace == "" && r.LabelSelector == "" && r.FieldSelector == "" && results.Summary.Unchecked == 0 && !results.LeavesOut(scan.ShootKind)
	if err := r.ReviewProfiles(ctx, results, sawAllShoots); err != nil {
		return err
	}
	results.Notes = append(results.Notes, r.World.Notes()...)
	return context.Cause(ctx)
}

// seeCRD pairs an installed CRD with its candidate, and judges its stored versions.
func (r *run) seeCRD(ctx context.Context, o cluster.Object) error {
	if r.candidates.Awaits(o.Name) {
		return r.candidates.See(o.Document(cluster.CRDs), false)
	}
	judge := r.Judge
	if judge.Validator = "customresource"; r.Namespace != "" || r.Validator != "" && r.Validator != judge.Validator {
		return nil
	}
	if result := review(ctx, judge, cluster.CRDs, o); result.Result != validators.Skipped {
		return r.results.Add(result)
	}
	return nil
}

// objects lists a kind. Under a candidate it reads the storage version, since the server
// prunes what it serves in another, and puts each object in the kind's version itself.
func (r *run) objects(ctx context.Context, kind cluster.Resource) iter.Seq2[cluster.Object, error] {
	stored := kind
	stored.Version = cmp.Or(r.storageVersions[kind.GroupKind()], kind.Version)
	return func(yield func(cluster.Object, error) bool) {
		for o, err := range r.client.Objects(ctx, stored, r.Selection) {
			if err == nil && stored != kind {
				o.JSON, err = scan.InVersion(o.JSON, kind.GroupVersion().String())
			}
			if !yield(o, err) {
				return
			}
		}
	}
}

func (r *run) auditKind(ctx context.Context, kind cluster.Resource, caption string) error {
	var failure error
	objects := func(yield func(cluster.Object) bool) {
		for o, err := range r.objects(ctx, kind) {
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
		} else if err := r.results.Add(result); err != nil {
			return err
		}
		if r.progress.isDue() {
			r.showProgress(caption)
		}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case failure != nil:
		return r.results.AddGap(cannotList(kind, r.Namespace, failure))
	}
	return nil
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
