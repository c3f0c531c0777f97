package kubernetes

import (
	"encoding/json"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// maxItemsToMerge is needed because a merge cannot be interrupted, and searches a list for each comparison of its sort.
const maxItemsToMerge = 2_000

// mergedLists are those that a patch merges item by item, and that may otherwise be long.
var mergedLists = []string{
	"conditions", "env", "finalizers", "hostAliases", "hostIPs", "imagePullSecrets", "matchConditions", "ownerReferences", "podCIDRs",
	"podIPs", "schedulingGates", "secrets", "variables", "volumeMounts", "volumes", "webhooks", "drivers", "reservedFor",
}

func itemsToMerge(name string, value jsonscan.Value) (count int) {
	switch {
	case value.IsObject():
		for key, member := range value.Members() {
			count += itemsToMerge(string(key.Text()), member)
		}
	case value.IsList():
		isMerged := slices.Contains(mergedLists, name)
		for item := range value.Items() {
			if count += itemsToMerge("", item); isMerged {
				count++
			}
		}
	}
	return count
}

// merge removes from the live object what was applied before and is now gone, and lays the manifest over the rest.
func (r *review) merge(lastApplied []byte, live runtime.Object) ([]byte, error) {
	versioned, err := r.server.toVersioned(live)
	if err != nil {
		return nil, err
	}
	current, err := json.Marshal(versioned)
	if err != nil {
		return nil, err
	}
	schema, err := strategicpatch.NewPatchMetaFromStruct(versioned)
	if err != nil {
		return nil, err
	}
	original, err := json.Marshal(knownPart(r.treeOf(lastApplied), schema.T))
	if err != nil {
		return nil, err
	}
	modified, err := json.Marshal(knownPart(r.treeOf(r.Object), schema.T))
	if err != nil {
		return nil, err
	}
	r.StopIfLate()
	patch, err := strategicpatch.CreateThreeWayMergePatch(original, modified, current, schema, true)
	if err != nil {
		return nil, err
	}
	r.StopIfLate()
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, schema)
}

func (r *review) decodeMerged(merged []byte) (runtime.Object, error) {
	versioned, err := r.server.scheme.New(r.server.typed)
	if err != nil {
		return nil, err
	}
	// The manifest's unknown fields and wrong types have been reported.
	if err := r.DecodeOldAt(merged, versioned); err != nil {
		return nil, err
	}
	return r.server.toInternal(versioned)
}

func validOrEmpty(document []byte) []byte {
	if !json.Valid(document) {
		return []byte("{}")
	}
	return document
}

// treeOf decodes valid JSON.
func (r *review) treeOf(document []byte) any {
	// Only a number beyond any float fails, and is left out.
	tree, _ := jsonscan.Tree(document, r.StopIfLate)
	return tree
}

// knownPart removes the fields that a type does not have, of which no patch can be made.
func knownPart(tree any, t reflect.Type) any {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if decode.IsLeaf(t) {
		return tree
	}
	switch tree := tree.(type) {
	case map[string]any:
		for name, value := range tree {
			switch {
			case t.Kind() == reflect.Map:
				tree[name] = knownPart(value, t.Elem())
			case t.Kind() == reflect.Struct && decode.FieldsOf(t).Types[name] != nil:
				tree[name] = knownPart(value, decode.FieldsOf(t).Types[name])
			default:
				delete(tree, name)
			}
		}
	case []any:
		for i, item := range tree {
			if t.Kind() == reflect.Slice {
				tree[i] = knownPart(item, t.Elem())
			}
		}
	}
	return tree
}
