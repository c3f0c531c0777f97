package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/yaml"
)

// Client reads and writes objects of any kind, with no rate limit.
type Client struct {
	Config  *rest.Config
	Dynamic dynamic.Interface
	// REST makes requests by path.
	REST rest.Interface

	mapper *restmapper.DeferredDiscoveryRESTMapper
	// gatekeeperPods is how many must say that they have loaded an object.
	gatekeeperPods int
}

// Outcome is the API server's answer to a write.
type Outcome struct {
	// Object is what was stored, or nil if Err is set.
	Object   *Object
	Err      error
	Warnings []string
}

// NewClient connects to an API server.
func NewClient(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandlerWithContext = -1, warningCollector{}
	discoverer, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(discoverer))
	return &Client{Config: config, Dynamic: client, REST: discoverer.RESTClient(), mapper: mapper}, nil
}

type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if outcome, ok := ctx.Value(warningCollector{}).(*Outcome); ok {
		outcome.Warnings = append(outcome.Warnings, text)
	}
}

// Resource is the endpoint for an object's kind and namespace.
func (c *Client) Resource(object *Object) (dynamic.ResourceInterface, error) {
	kind := object.GroupVersionKind()
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		c.mapper.Reset()
		if mapping, err = c.mapper.RESTMapping(kind.GroupKind(), kind.Version); err != nil {
			return nil, err
		}
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return c.Dynamic.Resource(mapping.Resource), nil
	}
	return c.Dynamic.Resource(mapping.Resource).Namespace(object.GetNamespace()), nil
}

func (c *Client) do(ctx context.Context, object *Object, request func(context.Context, dynamic.ResourceInterface) (*Object, error)) Outcome {
	resource, err := c.Resource(object)
	if err != nil {
		return Outcome{Err: err}
	}
	outcome := &Outcome{}
	outcome.Object, outcome.Err = request(context.WithValue(ctx, warningCollector{}, outcome), resource)
	return *outcome
}

// Create stores a new object.
func (c *Client) Create(ctx context.Context, object *Object) Outcome {
	return c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
		return r.Create(ctx, object, metav1.CreateOptions{})
	})
}

// DryRun asks whether Create would succeed. Admission runs as usual.
func (c *Client) DryRun(ctx context.Context, object *Object) Outcome {
	return c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
		return r.Create(ctx, object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	})
}

// Update replaces an object, or a subresource such as "status".
func (c *Client) Update(ctx context.Context, object *Object, subresource ...string) Outcome {
	return c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
		return r.Update(ctx, object, metav1.UpdateOptions{}, subresource...)
	})
}

// Patch merges YAML or JSON into an object, or into a subresource such as "status".
func (c *Client) Patch(ctx context.Context, object *Object, patch string, subresource ...string) Outcome {
	return c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
		body, err := yaml.YAMLToJSON([]byte(patch))
		if err != nil {
			return nil, err
		}
		return r.Patch(ctx, object.GetName(), types.MergePatchType, body, metav1.PatchOptions{}, subresource...)
	})
}

// Replace sets the whole of one field, named by a JSON pointer.
func (c *Client) Replace(ctx context.Context, object *Object, pointer string, value any) Outcome {
	return c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		body := fmt.Appendf(nil, `[{"op": "add", "path": %q, "value": %s}]`, pointer, encoded)
		return r.Patch(ctx, object.GetName(), types.JSONPatchType, body, metav1.PatchOptions{})
	})
}

// Delete removes an object.
func (c *Client) Delete(ctx context.Context, object *Object) Outcome {
	return c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
		return nil, r.Delete(ctx, object.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	})
}

// Get reads the stored state of an object.
func (c *Client) Get(ctx context.Context, object *Object) (*Object, error) {
	resource, err := c.Resource(object)
	if err != nil {
		return nil, err
	}
	return resource.Get(ctx, object.GetName(), metav1.GetOptions{})
}

// List reads all objects of a kind in a namespace, or in all if that is empty.
func (c *Client) List(ctx context.Context, apiVersion, kind, namespace string) ([]Object, error) {
	resource, err := c.Resource(Ref(apiVersion, kind, namespace, ""))
	if err != nil {
		return nil, err
	}
	list, err := resource.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// Apply creates or changes objects, and waits until CRDs among them are served
// and Gatekeeper has loaded its own.
func (c *Client) Apply(ctx context.Context, objects ...*Object) error {
	for _, object := range objects {
		// A constraint is refused until Gatekeeper has made a CRD of its template.
		err := Eventually(ctx, func(context.Context) error {
			_, err := c.Resource(object)
			return err
		})
		if err == nil {
			err = c.do(ctx, object, func(ctx context.Context, r dynamic.ResourceInterface) (*Object, error) {
				return r.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "test", Force: true})
			}).Err
		}
		if err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	for _, object := range objects {
		if err := c.WaitLoaded(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// ApplyYAML is Apply for YAML or JSON documents.
func (c *Client) ApplyYAML(ctx context.Context, documents string) error {
	objects, err := Parse(documents)
	if err != nil {
		return err
	}
	return c.Apply(ctx, objects...)
}

// ApplyFiles is Apply for the files that match a pattern.
func (c *Client) ApplyFiles(ctx context.Context, pattern string) error {
	objects, err := ParseFiles(pattern)
	if err != nil {
		return err
	}
	return c.Apply(ctx, objects...)
}
