package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// judgeApply judges what kubectl apply would make of the manifest. The old object is either
// the cluster's, or the manifest that was applied before.
func (r *review) judgeApply(ctx context.Context, object, old runtime.Object, oldIsManifest bool) error {
	lastApplied := validOrEmpty([]byte(metaOf(old).Annotations[corev1.LastAppliedConfigAnnotation]))
	if jsonscan.Scan(lastApplied).Depth > jsonscan.MaxDepth || apiserver.CheckSize(lastApplied) != nil {
		return fmt.Errorf("the old object's annotation %s is too large to judge", corev1.LastAppliedConfigAnnotation)
	}
	if oldIsManifest {
		lastApplied = r.OldObject
		if service, is := old.(*core.Service); is {
			assumeAllocated(service, object.(*core.Service))
		}
		if refused := r.server.create(ctx, old, false); len(refused.errors) > 0 {
			// No server would have stored the old manifest, so the new one may have to be created.
			created := r.server.create(ctx, object.DeepCopyObject(), false)
			if r.report(created); len(created.errors) == 0 {
				return nil
			}
		}
		// Only a bound claim may grow, and a controller will have bound it by now.
		if claim, is := old.(*core.PersistentVolumeClaim); is {
			claim.Status.Phase, claim.Status.Capacity = core.ClaimBound, claim.Spec.Resources.Requests
		}
	}

	for _, document := range [][]byte{r.Object, r.OldObject, lastApplied} {
		if itemsToMerge("", jsonscan.Index(document)) > maxItemsToMerge {
			return fmt.Errorf("the lists that kubectl would merge, such as env and volumeMounts, have more than the limit of %d items", maxItemsToMerge)
		}
	}
	merged, err := r.merge(lastApplied, old)
	if err != nil {
		// Mostly a list item lacks its key, which validation names. If not, the manifest replaces the object.
		said := r.server.create(ctx, object, false)
		if len(said.errors) == 0 {
			said = r.server.update(ctx, object, old, "")
		}
		r.report(said)
		return nil
	}
	if err := apiserver.CheckSize(merged); err != nil {
		return err
	}
	if object, err = r.decodeMerged(merged); err != nil {
		return fmt.Errorf("the manifest, applied to the old object: %w", err)
	}
	if pod, is := object.(*core.Pod); is {
		keepDefaultTolerations(pod, old.(*core.Pod))
	}
	r.prepareMetadata(ctx, object, metaOf(old))
	updated := r.server.update(ctx, object, old, "")
	if len(updated.errors)+len(updated.warnings) > 0 {
		r.locate().Merged = treeOf(merged)
	}
	r.report(updated)
	return nil
}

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

// keepDefaultTolerations puts back what a manifest's own tolerations replace, and an admission plugin adds again.
func keepDefaultTolerations(pod, old *core.Pod) {
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		hasKey := func(toleration core.Toleration) bool { return toleration.Key == key }
		if i := slices.IndexFunc(old.Spec.Tolerations, hasKey); i >= 0 && !slices.ContainsFunc(pod.Spec.Tolerations, hasKey) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, old.Spec.Tolerations[i])
		}
	}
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
	original, err := json.Marshal(knownPart(treeOf(lastApplied), schema.T))
	if err != nil {
		return nil, err
	}
	modified, err := json.Marshal(knownPart(treeOf(r.Object), schema.T))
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
func treeOf(document []byte) (tree any) {
	// Only a number beyond any float fails, and is left out.
	_ = utiljson.Unmarshal(document, &tree)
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
