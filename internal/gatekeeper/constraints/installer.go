// Package constraints installs and removes fieldgate's constraints. A package
// manager cannot: their CRDs exist only once Gatekeeper has read the templates.
package constraints

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/certs"
	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	// managedLabel marks what Apply wrote, and may therefore prune.
	managedLabel = "app.kubernetes.io/managed-by"
	retryPause   = 500 * time.Millisecond
)

// Installer changes a cluster's constraints. It tries each step again until its context ends.
type Installer struct {
	Client dynamic.Interface
	// Progress gets a line for each change, and for each reason to wait.
	Progress io.Writer
}

// Apply makes the constraints that it manages equal to those given.
func (i Installer) Apply(ctx context.Context, wanted []*unstructured.Unstructured) error {
	// Pruning comes first: turning enforcement off must work when nothing else does.
	if err := i.deleteAll(ctx, managedLabel+"="+kube.FieldManager, wanted); err != nil {
		return err
	}
	if len(wanted) == 0 {
		return nil
	}
	// A namespace may have opted in already, and would be denied until a replica answers.
	if err := i.retry(ctx, "Provider "+kube.ProviderName, i.providerIsTrusted); err != nil {
		return err
	}
	for _, constraint := range wanted {
		if err := i.retry(ctx, describe(constraint), func(ctx context.Context) error { return i.apply(ctx, constraint) }); err != nil {
			return err
		}
		fmt.Fprintln(i.Progress, "applied", describe(constraint))
	}
	for _, constraint := range wanted {
		if err := i.retry(ctx, describe(constraint), func(ctx context.Context) error { return i.isLoaded(ctx, constraint) }); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes every constraint of fieldgate's templates, whoever made it: any
// that stayed would deny for want of a provider.
func (i Installer) Remove(ctx context.Context) error {
	return i.deleteAll(ctx, "", nil)
}

func (i Installer) providerIsTrusted(ctx context.Context) error {
	provider, err := kube.Get[kube.Provider](ctx, i.Client.Resource(kube.Providers), kube.ProviderName)
	if err != nil {
		return err
	}
	if len(certs.DecodeBundle(provider.Spec.CABundle).Unexpired(time.Now())) == 0 {
		return errors.New("no fieldgate pod has become ready and written its caBundle")
	}
	return nil
}

func (i Installer) apply(ctx context.Context, constraint *unstructured.Unstructured) error {
	constraint = constraint.DeepCopy()
	if err := unstructured.SetNestedField(constraint.Object, kube.FieldManager, "metadata", "labels", managedLabel); err != nil {
		return err
	}
	_, err := i.resource(templateOf(constraint)).Apply(ctx, constraint.GetName(), constraint,
		metav1.ApplyOptions{FieldManager: kube.FieldManager, Force: true})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("the ConstraintTemplate %s is missing, or Gatekeeper has not made its CRD", templateOf(constraint))
	}
	return err
}

// isLoaded is content with one pod, so that a Gatekeeper pod that is down fails no install.
func (i Installer) isLoaded(ctx context.Context, constraint *unstructured.Unstructured) error {
	stored, err := kube.Get[kube.Loadable](ctx, i.resource(templateOf(constraint)), constraint.GetName())
	if err != nil {
		return err
	}
	if slices.ContainsFunc(stored.Status.ByPod, func(report kube.PodReport) bool { return report.Loaded(stored.Generation) == nil }) {
		return nil
	}
	return stored.Status.Loaded(stored.Generation)
}

func (i Installer) deleteAll(ctx context.Context, selector string, except []*unstructured.Unstructured) error {
	for _, template := range Templates() {
		err := i.retry(ctx, "the constraints of "+template, func(ctx context.Context) error {
			list, err := i.resource(template).List(ctx, metav1.ListOptions{LabelSelector: selector})
			if err != nil {
				return ignoreNotFound(err)
			}
			for _, constraint := range list.Items {
				if contains(except, &constraint) {
					continue
				}
				if err := ignoreNotFound(i.resource(template).Delete(ctx, constraint.GetName(), metav1.DeleteOptions{})); err != nil {
					return err
				}
				fmt.Fprintln(i.Progress, "deleted", describe(&constraint))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// retry takes no refusal as final but that of a user's rights: right after an
// upgrade, a constraint may meet the CRD of the old template.
func (i Installer) retry(ctx context.Context, subject string, step func(context.Context) error) error {
	var last error
	for {
		err := step(ctx)
		switch {
		case err == nil:
			return nil
		case apierrors.IsUnauthorized(err), apierrors.IsForbidden(err):
			return fmt.Errorf("%s: %w", subject, err)
		case ctx.Err() != nil:
			return fmt.Errorf("gave up waiting for %s: %w", subject, cmp.Or(last, err))
		case last == nil || last.Error() != err.Error():
			fmt.Fprintf(i.Progress, "waiting for %s: %v\n", subject, err)
		}
		last = err
		select {
		case <-ctx.Done():
		case <-time.After(retryPause):
		}
	}
}

func (i Installer) resource(template string) dynamic.ResourceInterface {
	return i.Client.Resource(kube.Constraints.WithResource(template))
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
