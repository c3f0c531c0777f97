package cluster

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// Parse reads the objects of YAML or JSON documents.
func Parse(documents string) ([]*Object, error) {
	var objects []*Object
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(documents), 4096); ; {
		var document runtime.RawExtension
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Raw) == 0 {
			continue
		}
		object := &Object{}
		if err := object.UnmarshalJSON(document.Raw); err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
}

// Ref is an object that has only what names it.
func Ref(apiVersion, kind, namespace, name string) *Object {
	object := &Object{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

// ParseFiles reads the objects in the files that match a pattern.
func ParseFiles(pattern string) ([]*Object, error) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		return nil, errors.Join(fmt.Errorf("no file matches %s", pattern), err)
	}
	var all []*Object
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		objects, err := Parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// As converts an object to a Go type.
func As[T any](object *Object) (*T, error) {
	typed := new(T)
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed)
}

// LooseCRD defines a namespaced kind that takes any fields and has a status
// subresource. It stands in for the API server of the system that owns the kind.
func LooseCRD(apiVersion, kind, plural string) string {
	group, version, _ := strings.Cut(apiVersion, "/")
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[4]s.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: %[3]s, plural: %[4]s}
  versions:
  - name: %[2]s
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
`, group, version, kind, plural)
}

// BystanderTemplate stands for a policy that is not fieldgate's. It finds no violation.
const BystanderTemplate = `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: bystander}
spec:
  crd: {spec: {names: {kind: Bystander}}}
  targets:
  - target: admission.k8s.gatekeeper.sh
    rego: |
      package bystander
      violation[{"msg": "never"}] { false }
`
