package openreports

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
)

// outcome counts Reports, and the stored results that were kept unchecked.
type outcome struct {
	written, deleted, unchanged, kept int
	err                               error
}

// publishIn starts again if another writer comes between its read and its writes.
func (p *Publisher) publishIn(ctx context.Context, namespace string) (o outcome) {
	isRace := func(err error) bool {
		return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
	}
	o.err = retry.OnError(retry.DefaultBackoff, isRace, func() error {
		stored, err := p.store.list(ctx, namespace)
		if err != nil {
			return err
		}
		c := p.changesIn(namespace, stored)
		o.unchanged, o.kept = c.unchanged, c.kept
		for _, report := range c.write {
			if err := p.store.write(ctx, report); isNamespaceGoing(err) {
				return nil
			} else if err != nil {
				return err
			}
			o.written++
		}
		for _, report := range c.delete {
			if err := p.store.delete(ctx, report); err != nil {
				return err
			}
			o.deleted++
		}
		return nil
	})
	if apierrors.IsAlreadyExists(o.err) {
		o.err = fmt.Errorf("%w without the labels %s; delete it, or publish under another name", o.err, p.labels())
	}
	return o
}

func isNamespaceGoing(err error) bool {
	if status, is := errors.AsType[*apierrors.StatusError](err); is && apierrors.IsNotFound(err) {
		return status.Status().Details != nil && status.Status().Details.Kind == "namespaces"
	}
	return apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

// changes bring the Reports of one namespace up to date.
type changes struct {
	write, delete   []*api.Report
	unchanged, kept int
}

func (p *Publisher) changesIn(namespace string, stored []api.Report) (c changes) {
	results, kept := p.merge(namespace, stored)
	c.kept = kept
	parts := divide(p.name, results, stored)
	if namespace == "" && len(parts) == 0 {
		// It shows that there was an audit.
		parts[p.name] = &part{}
	}
	for i, old := range stored {
		if parts[old.Name] == nil {
			c.delete = append(c.delete, &stored[i])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		old := api.Report{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
		if i := slices.IndexFunc(stored, func(report api.Report) bool { return report.Name == name }); i >= 0 {
			old = stored[i]
		}
		if report := p.filled(old, parts[name]); reflect.DeepEqual(report, &old) {
			c.unchanged++
		} else {
			c.write = append(c.write, report)
		}
	}
	return c
}

// filled leaves the labels and annotations of others as they are.
func (p *Publisher) filled(report api.Report, content *part) *api.Report {
	report.ObjectMeta = *report.ObjectMeta.DeepCopy()
	report.Labels = labels.Merge(report.Labels, p.labels())
	if delete(report.Annotations, changeAnnotation); p.change != "" {
		metav1.SetMetaDataAnnotation(&report.ObjectMeta, changeAnnotation, p.change)
	}
	report.Source, report.Summary, report.Results = p.name, content.summary(), content.results
	// Valid objects are not listed, as every new one would cause a write.
	report.Configuration = &api.ReportConfiguration{}
	for _, status := range statuses {
		report.Configuration.Limits.StatusFilter = append(report.Configuration.Limits.StatusFilter, api.StatusFilter(status))
	}
	return &report
}
