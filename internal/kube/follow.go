package kube

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
)

// Followed is the last known state of one object.
type Followed[T any] struct {
	Resource dynamic.ResourceInterface
	informer *Informer
}

// Follow watches one object by name, so that a role may grant that name alone.
// It wakes the loop after every change.
func Follow[T any](ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource, name cache.ObjectName, loop *Loop) *Followed[T] {
	f := &Followed[T]{Resource: client.Resource(resource).Namespace(name.Namespace)}
	f.informer = Inform(ctx, f.Resource, Interest{
		What:           fmt.Sprintf("%s %s", resource.Resource, name),
		FieldSelector:  fields.OneTermEqualSelector("metadata.name", name.Name).String(),
		Changed:        func(string) { loop.Wake() },
		MayNotBeServed: resource.Group == Constraints.Group,
		Logger:         loop.logger,
	})
	return f
}

// Get returns the object, nil if there is none, or an error while that is unknown.
func (f *Followed[T]) Get() (*T, error) {
	if err := f.informer.Synced(); err != nil {
		return nil, err
	}
	for _, item := range f.informer.Objects() {
		if object, ok := item.(*unstructured.Unstructured); ok {
			return As[T](object)
		}
	}
	return nil, nil
}
