package kube

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

// As converts an object to a Go type.
func As[T any](object *unstructured.Unstructured) (*T, error) {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return typed, nil
}

// Get reads one object.
func Get[T any](ctx context.Context, resource dynamic.ResourceInterface, name string) (*T, error) {
	object, err := resource.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return As[T](object)
}

// List reads the objects that a label selector picks.
func List[T any](ctx context.Context, resource dynamic.ResourceInterface, selector string) ([]*T, error) {
	list, err := resource.List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	typed := make([]*T, len(list.Items))
	for i := range list.Items {
		if typed[i], err = As[T](&list.Items[i]); err != nil {
			return nil, err
		}
	}
	return typed, nil
}

// SetFields gives values to fields, named by JSON pointer, of an object. It fails
// with a conflict if the object has changed since it was read.
func SetFields[V any](ctx context.Context, resource dynamic.ResourceInterface, object metav1.Object, fields map[string]V) error {
	patch := []json.RawMessage{fmt.Appendf(nil, `{"op":"replace","path":"/metadata/resourceVersion","value":%q}`, object.GetResourceVersion())}
	for path, value := range fields {
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		patch = append(patch, fmt.Appendf(nil, `{"op":"add","path":%q,"value":%s}`, path, encoded))
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	_, err = resource.Patch(ctx, object.GetName(), types.JSONPatchType, body, metav1.PatchOptions{FieldManager: FieldManager})
	return err
}
