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
	// probePatience is how long a webhook pod may take to load the probe.
	probePatience = 10 * time.Second
)

// unknownToFirstChart are the templates that the role of chart 0.1.0 does not name. That
// chart may be given a later image.
var unknownToFirstChart = []string{"fieldgatekubernetes", ProbeTemplate}

// Installer changes a cluster's constraints. It tries each step again until its context ends.
type Installer struct {
	Client dynamic.Interface
	// Probe is that function, for this cluster.
	Probe func(context.Context) error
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
	// A change to a stored constraint, such as onFailure: allow, may be the way out of an outage.
	var first, added []*unstructured.Unstructured
	for _, constraint := range wanted {
		if stored, err := i.stored(ctx, constraint); err == nil && stored != nil || isProbe(constraint) {
			first = append(first, constraint)
		} else {
			added = append(added, constraint)
		}
	}
	if err := i.applyAll(ctx, first); err != nil {
		return err
	}
	if len(added) > 0 && slices.ContainsFunc(first, isProbe) {
		if err := i.awaitVerdict(ctx); err != nil {
			return err
		}
	}
	return i.applyAll(ctx, added)
}

func isProbe(constraint *unstructured.Unstructured) bool { return constraint.GetKind() == ProbeKind }

// awaitVerdict lets a Gatekeeper pass whose webhook is off, or is not sent the probe.
func (i Installer) awaitVerdict(ctx context.Context) error {
	start, wasProbed := time.Now(), false
	return i.retry(ctx, "a verdict by way of Gatekeeper", func(ctx context.Context) error {
		err := i.Probe(ctx)
		wasProbed = wasProbed || errors.As(err, new(NoVerdict))
		if errors.Is(err, ErrNotProbed) && !wasProbed && time.Since(start) > probePatience {
			fmt.Fprintln(i.Progress, "going on without a verdict; after the first audit, fieldgate doctor says whether they arrive")
			return nil
		}
		return err
	})
}

func (i Installer) applyAll(ctx context.Context, wanted []*unstructured.Unstructured) error {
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
		return errors.New("no fieldgate pod has become ready and written its caBundle; their logs say why")
	}
	return nil
}

func (i Installer) apply(ctx context.Context, constraint *unstructured.Unstructured) error {
	stored, err := i.stored(ctx, constraint)
	if err != nil {
		return err
	}
	constraint = constraint.DeepCopy()
	if err := keepFollowedKinds(constraint, stored); err != nil {
		return err
	}
	if err := unstructured.SetNestedField(constraint.Object, kube.FieldManager, "metadata", "labels", managedLabel); err != nil {
		return err
	}
	_, err = i.resource(templateOf(constraint)).Apply(ctx, constraint.GetName(), constraint,
		metav1.ApplyOptions{FieldManager: kube.FieldManager, Force: true})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("the ConstraintTemplate %s is missing, or Gatekeeper has not made its CRD", templateOf(constraint))
	}
	return err
}

// stored is nil if the cluster does not have the constraint.
func (i Installer) stored(ctx context.Context, constraint *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	stored, err := i.resource(templateOf(constraint)).Get(ctx, constraint.GetName(), metav1.GetOptions{})
	if err != nil {
		return nil, ignoreNotFound(err)
	}
	return stored, nil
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
			if apierrors.IsForbidden(err) && slices.Contains(unknownToFirstChart, template) {
				fmt.Fprintf(i.Progress, "left any constraints of %s alone: %v\n", template, err)
				return nil
			}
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
