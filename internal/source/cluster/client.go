// Package cluster reads objects from an API server: it lists them, and fills a world
// once or keeps it current.
package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// Resource is a kind, in the version that it is read in.
type Resource struct {
	schema.GroupVersionKind
	Plural     string
	Namespaced bool
}

// CRDs is the resource of CustomResourceDefinitions.
var CRDs = Resource{GroupVersionKind: input.CRDKind.WithVersion(kube.CRDs.Version), Plural: kube.CRDs.Resource}

// Client only reads.
type Client struct {
	config    *rest.Config
	discovery *discovery.DiscoveryClient
}

// Connect makes no request yet.
func Connect(config *rest.Config) (*Client, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	return &Client{config, client}, err
}

// Discover returns what can be listed, but for Secrets: each resource in its preferred
// version, as Gatekeeper's audit lists it. Unreachable are aggregated APIs that are down.
func (c *Client) Discover(ctx context.Context) (served []Resource, unreachable map[schema.GroupVersion]error, err error) {
	lists, err := c.discovery.ServerPreferredResourcesWithContext(ctx)
	if partial, is := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); is {
		unreachable = partial.Groups
	} else if err != nil {
		return nil, nil, err
	}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, nil, err
		}
		for _, resource := range list.APIResources {
			isSecret := version.Group == "" && resource.Kind == "Secret"
			if slices.Contains(resource.Verbs, "list") && !isSecret {
				served = append(served, Resource{version.WithKind(resource.Kind), resource.Name, resource.Namespaced})
			}
		}
	}
	slices.SortFunc(served, func(a, b Resource) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind)) })
	return served, unreachable, nil
}

// Forbids says whether the user may not list a kind in the whole cluster.
func (c *Client) Forbids(ctx context.Context, kind Resource) bool {
	return apierrors.IsForbidden(c.discovery.RESTClient().Get().AbsPath(kind.path("")).Param("limit", "1").Do(ctx).Error())
}

// CRD returns nil if there is none of this name.
func (c *Client) CRD(ctx context.Context, name string) (json.RawMessage, error) {
	crd, err := c.get(ctx, CRDs, "", name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return crd, err
}

func (c *Client) get(ctx context.Context, resource Resource, namespace, name string) (json.RawMessage, error) {
	reply := c.discovery.RESTClient().Get().AbsPath(resource.path(namespace), name).SetHeader("Accept", "application/json").Do(ctx)
	object, _ := reply.Raw()
	return object, reply.Error()
}
