package world

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// DefinedKinds lists the kinds that objects from files define in a group, today or after the planned change.
func (w *World) DefinedKinds(group string) []string {
	layers := []layer{w.files}
	if candidates := w.candidates.Load(); candidates != nil {
		layers = append(layers, *candidates)
	}
	var kinds []string
	for _, l := range layers {
		for need, store := range l {
			if !need.DefinesKinds {
				continue
			}
			for _, key := range store.objects.Keys() {
				if kind := schema.ParseGroupKind(key); kind.Group == group {
					kinds = append(kinds, kind.Kind)
				}
			}
		}
	}
	return kinds
}

// ClusterKinds lists the kinds that the cluster's CRDs define.
func (w *World) ClusterKinds() []schema.GroupKind {
	var kinds []schema.GroupKind
	for need, store := range w.cluster {
		if need.DefinesKinds {
			for _, key := range store.objects.Keys() {
				kinds = append(kinds, schema.ParseGroupKind(key))
			}
		}
	}
	return kinds
}
