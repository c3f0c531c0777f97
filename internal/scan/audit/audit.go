// Package audit judges the stored objects of a cluster.
package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/stream/parallel"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/knative"
)

// Options say what to audit, and how.
type Options struct {
	Cluster *rest.Config
	// Namespace, if set, also leaves out the kinds that have no namespace.
	Namespace, LabelSelector, FieldSelector string
	PageSize                                int
	KnativeNamespace                        string

	// CRDs are paths of CRDs that count in place of the cluster's own.
	CRDs, CandidateCRDs []string
	Validator           string
	Parameters          json.RawMessage
	// ParametersToday, if set, are compared with Parameters to tell what is new.
	ParametersToday json.RawMessage
	Now             func() time.Time

	// Progress, if set, is a terminal on which one line is kept current.
	Progress io.Writer
}

type run struct {
	Options
	client   *discovery.DiscoveryClient
	results  *scan.Results
	progress progress

	known builtin.Options
	set   *validators.Set
	// changedCRDs are the installed CRDs that have a candidate.
	changedCRDs []changedCRD
}

// Run adds a result to the report for each object that a validator judges, and
// an unchecked one for whatever it could not read.
func Run(ctx context.Context, options Options, results *scan.Results) (err error) {
	r := &run{Options: options, results: results, progress: progress{to: options.Progress}}
	defer r.progress.clear()
	r.known = builtin.Options{Now: options.Now, CRDs: customresource.NewCatalog(), Knative: knative.NewSettings()}
	files, err := r.readCRDFiles()
	if err != nil {
		return err
	}
	if r.set, err = builtin.NewSet(r.known); err != nil {
		return err
	}
	if r.client, err = discovery.NewDiscoveryClientForConfig(options.Cluster); err != nil {
		return err
	}

	r.progress.show("Finding the kinds to check")
	served, err := r.discover(ctx)
	if err != nil {
		return fmt.Errorf("cannot reach the cluster: %w", err)
	}
	if err := r.loadCRDs(ctx, files); err != nil {
		return err
	}
	kinds := r.claimed(served)
	if err := r.loadKnativeSettings(ctx, kinds); err != nil {
		return err
	}
	if err := r.judgeStoredVersions(ctx); err != nil {
		return err
	}
	for i, kind := range kinds {
		if err := r.auditKind(ctx, kind, fmt.Sprintf("%s (kind %d of %d)", kind.GroupKind(), i+1, len(kinds))); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (r *run) auditKind(ctx context.Context, kind resource, caption string) error {
	list := listing{
		client: r.client.RESTClient(), resource: kind, namespace: r.Namespace,
		selection: metav1.ListOptions{Limit: int64(r.PageSize), LabelSelector: r.LabelSelector, FieldSelector: r.FieldSelector},
	}
	var failure error
	objects := func(yield func(object) bool) {
		for o, err := range list.objects(ctx) {
			if failure = err; err != nil || !yield(o) {
				return
			}
		}
	}
	r.showProgress(caption)
	for result := range parallel.Map(objects, func(o object) scan.Result { return r.judge(ctx, kind, o) }) {
		if ctx.Err() != nil {
			break
		}
		if result.Result == validators.Skipped {
			// Such as the ConfigMaps that hold no gardenlet configuration.
			r.results.Count(result)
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
		return r.addUnchecked(kind.result(r.Namespace, ""), "cannot list this kind: %v", failure)
	}
	return nil
}

func (r *run) showProgress(caption string) {
	r.progress.show(fmt.Sprintf("%d checked, %d invalid: %s", r.results.Judged(), r.results.Summary.Invalid, caption))
}

func (r resource) result(namespace, name string) scan.Result {
	return scan.Result{APIVersion: r.GroupVersion().String(), Kind: r.Kind, Namespace: namespace, Name: name}
}

func (r *run) addUnchecked(result scan.Result, format string, args ...any) error {
	result.Result, result.Reason = validators.Unchecked, fmt.Sprintf(format, args...)
	return r.results.Add(result)
}

func (r *run) judge(ctx context.Context, kind resource, o object) scan.Result {
	result := kind.result(o.metadata.Namespace, o.metadata.Name)
	result.SetVerdict(r.review(ctx, o.json, r.Parameters))
	r.judgeWriters(ctx, kind, o, &result)
	// Most objects have no finding, and need no second review.
	if r.ParametersToday != nil && len(result.Errors)+len(result.Warnings) > 0 {
		markNew(&result, r.review(ctx, o.json, r.ParametersToday))
	}
	return result
}

func (r *run) review(ctx context.Context, object, parameters json.RawMessage) validators.Verdict {
	review := validators.Review{Validator: r.Validator, Operation: validators.Stored, Object: object, Parameters: parameters}
	return r.set.Review(ctx, review)
}
