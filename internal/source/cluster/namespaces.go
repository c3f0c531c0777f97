package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fieldgate/fieldgate/internal/kube"
)

var namespaces = Resource{GroupVersionKind: kube.Namespaces.GroupVersion().WithKind("Namespace"), Plural: kube.Namespaces.Resource}

// RequireNamespace fails if the cluster says that it has no such namespace. One who may
// read only what is in a namespace cannot ask.
func (c *Client) RequireNamespace(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	if len(validation.IsDNS1123Label(name)) == 0 {
		err := c.discovery.RESTClient().Get().AbsPath("/api/v1/namespaces", name).Do(ctx).Error()
		if !apierrors.IsNotFound(err) {
			return nil
		}
	}
	return fmt.Errorf("--namespace: the cluster has no namespace %q", name)
}

// NamespaceLabels gives the labels of the namespaces that a selector picks, among those
// named if any are. To name them takes no right to list them all.
func (c *Client) NamespaceLabels(ctx context.Context, names []string, selector labels.Selector) (map[string]map[string]string, error) {
	picked := map[string]map[string]string{}
	pick := func(text json.RawMessage) error {
		var namespace metav1.PartialObjectMetadata
		err := json.Unmarshal(text, &namespace)
		if selector.Matches(labels.Set(namespace.Labels)) {
			picked[namespace.Name] = namespace.Labels
		}
		return err
	}
	for _, name := range names {
		text, err := c.get(ctx, namespaces, "", name)
		if err == nil {
			err = pick(text)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(names) > 0 {
		return picked, nil
	}
	for o, err := range c.Objects(ctx, namespaces, Selection{LabelSelector: selector.String(), PageSize: 500}) {
		if err == nil {
			err = pick(o.JSON)
		}
		if err != nil {
			return nil, err
		}
	}
	return picked, nil
}
