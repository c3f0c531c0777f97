package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
)

// chooseNamespaces fails rather than audit nothing for a name or a selector with a typing error.
func (r *run) chooseNamespaces(ctx context.Context) (err error) {
	chosen := slices.Compact(slices.Sorted(slices.Values(r.Namespaces)))
	for _, name := range chosen {
		if err := r.client.RequireNamespace(ctx, name); err != nil {
			return err
		}
	}
	switch {
	case r.NamespaceSelector != nil:
		if r.Coverage.Labels, err = r.client.NamespaceLabels(ctx, chosen, r.NamespaceSelector); err != nil {
			return fmt.Errorf("--namespace-selector: %w", err)
		}
		if chosen = slices.Sorted(maps.Keys(r.Coverage.Labels)); len(chosen) == 0 {
			return fmt.Errorf("--namespace-selector: no namespace matches %s", r.NamespaceSelector)
		}
	case r.WantsLabels:
		if r.Coverage.Labels, err = r.client.NamespaceLabels(ctx, chosen, labels.Everything()); err != nil {
			return fmt.Errorf("cannot read the namespaces to divide the results among: %w", err)
		}
	}
	r.Coverage.Namespaces = chosen
	return nil
}
