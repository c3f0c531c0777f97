// Package audit judges the stored objects of a cluster.
package audit

import (
	"context"
	"fmt"
	"io"
	"slices"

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
}

// Run adds a result for each object that a validator judges, and an unchecked one for
// whatever it could not read.
func Run(ctx context.Context, options Options, results *scan.Results) error {
	r := &run{Options: options, results: results, progress: progress{to: options.Progress}}
	defer r.progress.clear()
	candidateCRDs := map[string]bool{}
	faults, err := r.World.ReadFiles(r.Related, r.Stdin, func(d *input.Document, candidate bool) {
		if candidate && d.GroupKind() == input.CRDKind {
			candidateCRDs[d.Name] = true
		}
	})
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
	if err := r.reportUnreachable(unreachable); err != nil {
		return err
	}
	served = slices.DeleteFunc(served, r.isOutOfScope)
	filling := cluster.Filling{Validator: r.Validator, KnativeNamespace: r.KnativeNamespace, LeftAlone: isLeftAlone}
	for _, fault := range append(faults, r.client.Fill(ctx, r.World, served, filling)...) {
		if err := results.AddGap(scan.Unchecked(fault.Document, fault.Err)); err != nil {
			return err
		}
	}

	if err := r.auditChangedCRDs(ctx, candidateCRDs); err != nil {
		return err
	}
	kinds := r.listed(served)
	for i, kind := range kinds {
		if err := r.auditKind(ctx, kind, fmt.Sprintf("%s (kind %d of %d)", kind.GroupKind(), i+1, len(kinds))); err != nil {
			return err
		}
	}
	results.Notes = append(results.Notes, r.World.Notes()...)
	return context.Cause(ctx)
}

// auditChangedCRDs judges the installed CRDs that have a candidate, whatever the selectors say.
func (r *run) auditChangedCRDs(ctx context.Context, names map[string]bool) error {
	const validator, pageSize = "customresource", 50
	if len(names) == 0 || r.Validator != "" && r.Validator != validator {
		return nil
	}
	judge, anyInstalled := r.Judge, false
	judge.Validator = validator
	for o, err := range r.client.Objects(ctx, cluster.CRDs, cluster.Selection{PageSize: pageSize}) {
		if err != nil {
			return r.results.AddGap(cannotList(cluster.CRDs, "", err))
		}
		if anyInstalled = anyInstalled || names[o.Name]; !names[o.Name] || r.Namespace != "" {
			continue
		}
		if result := review(ctx, judge, cluster.CRDs, o); result.Result != validators.Skipped {
			if err := r.results.Add(result); err != nil {
				return err
			}
		}
	}
	if !anyInstalled {
		r.results.Note("no candidate CRD has the name of one that was read from the cluster")
	}
	return nil
}

func (r *run) auditKind(ctx context.Context, kind cluster.Resource, caption string) error {
	var failure error
	objects := func(yield func(cluster.Object) bool) {
		for o, err := range r.client.Objects(ctx, kind, r.Selection) {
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
