package openreports

import (
	"context"
	"fmt"

	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	client "github.com/openreports/reports-api/pkg/client/clientset/versioned/typed/openreports.io/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
)

// Group is the API group of Reports and ClusterReports.
const Group = api.GroupName

var version = schema.GroupVersion(api.GroupVersion)

// store has the Reports of one publication. Those of the namespace "" are ClusterReports, which have the same fields.
type store struct {
	reports  client.OpenreportsV1alpha1Interface
	metadata metadata.Interface
	selector string
}

func newStore(config *rest.Config, selector string) (s store, err error) {
	s.selector = selector
	if s.reports, err = client.NewForConfig(config); err == nil {
		s.metadata, err = metadata.NewForConfig(config)
	}
	return s, err
}

// requireCRDs leaves other failures to the requests that follow, which may have other rights.
func (s store) requireCRDs(ctx context.Context) error {
	var served metav1.APIResourceList
	err := s.reports.RESTClient().Get().AbsPath("/apis", version.String()).Do(ctx).Into(&served)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("cannot reach the cluster: %w", err)
	}
	has := map[string]bool{}
	for _, resource := range served.APIResources {
		has[resource.Name] = true
	}
	for _, resource := range []string{"reports", "clusterreports"} {
		if !has[resource] {
			return fmt.Errorf("the cluster does not serve %s of %s; install the OpenReports CRDs, from https://github.com/openreports/reports-api", resource, version)
		}
	}
	return nil
}

// namespaces lists those that have a Report, some more than once.
func (s store) namespaces(ctx context.Context) (names []string, _ error) {
	list, err := s.metadata.Resource(version.WithResource("reports")).List(ctx, metav1.ListOptions{LabelSelector: s.selector})
	if err != nil {
		return nil, err
	}
	for _, report := range list.Items {
		names = append(names, report.Namespace)
	}
	return names, nil
}

func (s store) list(ctx context.Context, namespace string) (reports []api.Report, _ error) {
	options := metav1.ListOptions{LabelSelector: s.selector}
	if namespace != "" {
		list, err := s.reports.Reports(namespace).List(ctx, options)
		if err != nil {
			return nil, err
		}
		return list.Items, nil
	}
	list, err := s.reports.ClusterReports().List(ctx, options)
	if err != nil {
		return nil, err
	}
	for _, report := range list.Items {
		reports = append(reports, api.Report(report))
	}
	return reports, nil
}

// write fails with a conflict if the Report has changed since it was read.
func (s store) write(ctx context.Context, report *api.Report) (err error) {
	create, update := metav1.CreateOptions{FieldManager: kube.FieldManager}, metav1.UpdateOptions{FieldManager: kube.FieldManager}
	switch isNew := report.ResourceVersion == ""; {
	case report.Namespace == "" && isNew:
		_, err = s.reports.ClusterReports().Create(ctx, (*api.ClusterReport)(report), create)
	case report.Namespace == "":
		_, err = s.reports.ClusterReports().Update(ctx, (*api.ClusterReport)(report), update)
	case isNew:
		_, err = s.reports.Reports(report.Namespace).Create(ctx, report, create)
	default:
		_, err = s.reports.Reports(report.Namespace).Update(ctx, report, update)
	}
	return err
}

func (s store) delete(ctx context.Context, report *api.Report) error {
	options := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{ResourceVersion: &report.ResourceVersion}}
	if report.Namespace == "" {
		return s.reports.ClusterReports().Delete(ctx, report.Name, options)
	}
	return s.reports.Reports(report.Namespace).Delete(ctx, report.Name, options)
}
