package customresource

import (
	"maps"
	"slices"
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiserver/pkg/cel/common"
)

type adaptor = model.Structural

// node is the schema of one value. It is also the common.Schema through which CEL
// and ratcheting read objects: the library's own adaptor copies all of a schema's
// properties whenever one is looked up, which is most of what its CEL costs.
type node struct {
	adaptor
	// properties holds only nodes.
	properties map[string]common.Schema
	// names are those of the properties, sorted.
	names         []string
	items, values *node
	// asResource is set for the root and for embedded resources.
	asResource func() *node

	// These speak of the node and all below it.
	hasEmbedded, hasUniqueItems, hasRules, hasPods bool

	pod podForm

	rules []*celRule
	// ruled lists the properties that have rules, by name.
	ruled []property

	keywordsOnce sync.Once
	keywords     *keywords
}

type property struct {
	name string
	*node
}

// member returns the schema of an object's member, or nil, and the step that leads to it.
func (n *node) member(key string) (*node, step) {
	if child, declared := n.properties[key].(*node); declared {
		return child, step{key: key}
	}
	return n.values, step{key: key, inMap: n.values != nil}
}

// at returns the schema at the end of a trail, or nil.
func (n *node) at(steps trail) *node {
	for i := 0; n != nil && i < len(steps); i++ {
		if n.items != nil {
			n = n.items
		} else {
			n, _ = n.member(steps[i].key)
		}
	}
	return n
}

// withResourceFields adds what CEL sees of any resource: its type and its name.
func (n *node) withResourceFields() *node {
	s := model.WithTypeAndObjectMeta(n.Structural)
	resource := &node{adaptor: adaptor{Structural: s}, properties: map[string]common.Schema{}, values: n.values}
	resource.asResource = func() *node { return resource }
	maps.Copy(resource.properties, n.properties)
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		resource.properties[name] = bareNode(new(s.Properties[name]))
	}
	resource.names = slices.Sorted(maps.Keys(resource.properties))
	return resource
}

// bareNode has the shape of a schema, and none of its rules.
func bareNode(s *structural.Structural) *node {
	n := &node{adaptor: adaptor{Structural: s}}
	if s.Properties != nil {
		n.properties = make(map[string]common.Schema, len(s.Properties))
	}
	for name, child := range s.Properties {
		n.properties[name] = bareNode(&child)
	}
	if s.Items != nil {
		n.items = bareNode(s.Items)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
		n.values = bareNode(s.AdditionalProperties.Structural)
	}
	return n
}

func (n *node) Properties() map[string]common.Schema { return n.properties }

func (n *node) Items() common.Schema {
	if n.items == nil {
		return nil
	}
	return n.items
}

func (n *node) AdditionalProperties() common.SchemaOrBool {
	if n.values == nil {
		return n.adaptor.AdditionalProperties()
	}
	return mapValues{n.values}
}

func (n *node) WithTypeAndObjectMeta() common.Schema {
	if n.asResource == nil {
		return n
	}
	return n.asResource()
}

type mapValues struct{ schema *node }

func (m mapValues) Schema() common.Schema { return m.schema }
func (mapValues) Allows() bool            { return true }
