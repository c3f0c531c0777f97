package customresource

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/internal/object/decode"
)

// podForm is the way in which a value holds a Pod.
type podForm uint8

const (
	noPod podForm = iota
	podSpec
	// podTemplate has the Pod in metadata and spec.
	podTemplate
)

const (
	// fewestPodFields counts those of the spec and of a container. Much that is no Pod
	// has containers with a name and an image.
	fewestPodFields = 5
	// One field in so many may be unknown, as in the Pods of another Kubernetes version.
	fieldsPerUnknownField = 10
)

var podSpecType = reflect.TypeFor[corev1.PodSpec]()

// findPods reads from the node's shape whether it is a Pod. Its children must be built.
func (n *node) findPods(isRoot bool) {
	switch {
	case isRoot:
		// The root's metadata is the resource's own.
	case n.isPodSpec():
		n.pod = podSpec
	case n.isPodTemplate():
		n.pod = podTemplate
	}
	n.hasPods = n.hasPods || n.pod != noPod
}

func (n *node) isPodSpec() bool {
	containers := n.property("containers")
	if containers == nil || containers.items == nil {
		return false
	}
	container := containers.items
	return container.property("name") != nil && container.property("image") != nil &&
		len(n.names)+len(container.names) >= fewestPodFields &&
		n.hasFieldsOf(podSpecType) && container.hasFieldsOf(reflect.TypeFor[corev1.Container]()) &&
		n.hasTypesOf(podSpecType)
}

func (n *node) isPodTemplate() bool {
	spec := n.property("spec")
	return spec != nil && spec.pod == podSpec && !slices.ContainsFunc(n.names, func(name string) bool {
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec"}, name)
	})
}

// property returns the schema of a declared member, or nil.
func (n *node) property(name string) *node {
	child, _ := n.properties[name].(*node)
	return child
}

// hasFieldsOf says whether nearly all of the node's properties are fields of the struct.
func (n *node) hasFieldsOf(t reflect.Type) bool {
	fields, unknown := decode.FieldsOf(t).Types, 0
	for _, name := range n.names {
		if fields[name] == nil {
			unknown++
		}
	}
	return unknown*fieldsPerUnknownField <= len(n.names)
}

// hasTypesOf says whether the node and the Go type agree, at any depth, on the types
// of the fields that both have.
func (n *node) hasTypesOf(t reflect.Type) bool {
	if n == nil || t == nil || n.Structural.Type == "" {
		return true
	}
	switch schemaType := n.Structural.Type; {
	case t.Kind() == reflect.Pointer:
		return n.hasTypesOf(t.Elem())
	case t.Kind() == reflect.String:
		return schemaType == "string"
	case t.Kind() == reflect.Bool:
		return schemaType == "boolean"
	case t.Kind() == reflect.Int32, t.Kind() == reflect.Int64:
		return schemaType == "integer" || schemaType == "number"
	case decode.IsLeaf(t):
		// Generators write quantities, ports and times in several ways.
		return true
	case t.Kind() == reflect.Slice:
		return schemaType == "array" && n.items.hasTypesOf(t.Elem())
	case t.Kind() == reflect.Map:
		return schemaType == "object" && n.values.hasTypesOf(t.Elem())
	default:
		return schemaType == "object" && !slices.ContainsFunc(n.names, func(name string) bool {
			return !n.property(name).hasTypesOf(decode.FieldsOf(t).Types[name])
		})
	}
}
