package customresource

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

func countMembers(value any) (count int) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			count += 1 + countMembers(member)
		}
	case []any:
		for _, item := range value {
			count += countMembers(item)
		}
	}
	return count
}

// reportPruned reports what the submitted value has and the kept one lacks. The node may be nil.
func (r *reader) reportPruned(n *node, submitted, kept any, at trail, above *suggest.Place) {
	r.StopIfLate()
	if n == nil {
		n = &node{}
	}
	switch kept := kept.(type) {
	case []any:
		items, _ := submitted.([]any)
		for i, item := range items {
			r.reportPruned(n.items, item, kept[i], at.item(i), above)
		}
	case map[string]any:
		members, _ := submitted.(map[string]any)
		in := &suggest.Place{Schema: n, Path: at.path(), Parent: above}
		if n.values == nil {
			above = in
		}
		for _, key := range slices.Sorted(maps.Keys(members)) {
			child, step := n.member(key)
			if rest, isKept := kept[key]; isKept {
				r.reportPruned(child, members[key], rest, append(at, step), above)
			} else {
				r.pruned(append(at, step), in)
			}
		}
	}
}

func (r *reader) unknown(at *field.Path, name string, in *suggest.Place) {
	if r.Operation == validators.Stored {
		r.UnknownField(at, "unknown field: the API server prunes it, which is data loss; %s", remedy{in: in, name: name, isStored: true})
	} else {
		r.UnknownField(at, "unknown field; %s", remedy{in: in, name: name})
	}
}

// remedy is worked out only for a finding that is kept.
type remedy struct {
	in       *suggest.Place
	name     string
	isStored bool
}

func (r remedy) String() string {
	if r.isStored {
		if _, isMisspelt := suggest.Nearest(r.name, r.in.Schema.FieldNames()); !isMisspelt && r.in.Homes(r.name) == "" {
			return "add it to the schema to keep it"
		}
	}
	return r.in.Remedy(r.name)
}

// metadataSchema has the fields that authors write, which no CRD declares.
var metadataSchema = &node{names: []string{"annotations", "finalizers", "generateName", "labels", "name", "namespace", "ownerReferences"}}

// FieldNames implements suggest.Schema.
func (n *node) FieldNames() []string {
	if n.asResource != nil {
		return n.asResource().names
	}
	return n.names
}

// Inside implements suggest.Schema.
func (n *node) Inside(name string) (inner suggest.Schema, hasItems bool) {
	if name == "metadata" && n.asResource != nil {
		return metadataSchema, false
	}
	child, _ := n.properties[name].(*node)
	if child != nil && (child.items != nil || child.values != nil) {
		child, hasItems = cmp.Or(child.items, child.values), true
	}
	if child == nil || len(child.FieldNames()) == 0 {
		return nil, false
	}
	return child, hasItems
}
