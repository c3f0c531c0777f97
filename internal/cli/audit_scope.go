package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fieldgate/fieldgate/internal/scan/audit"
)

// scopeFlags choose the objects of an audit.
type scopeFlags struct {
	namespaces, kinds                               []string
	allNamespaces                                   bool
	namespaceSelector, labelSelector, fieldSelector string
}

func (f *scopeFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringSliceVarP(&f.namespaces, "namespace", "n", nil, "only objects in this `namespace`; repeatable")
	flags.BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "objects in all namespaces and in none (the default)")
	flags.StringVar(&f.namespaceSelector, "namespace-selector", "", "only objects in namespaces with these `labels`")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only objects of this `KIND[.GROUP]`; repeatable")
	flags.StringVarP(&f.labelSelector, "selector", "l", "", "only objects with these labels, as for kubectl")
	flags.StringVar(&f.fieldSelector, "field-selector", "", "only objects with these fields, such as metadata.name=web")
}

func (f *scopeFlags) apply(o *audit.Options) (err error) {
	if !f.allNamespaces {
		o.Namespaces = trimmed(f.namespaces)
	}
	o.Kinds, o.LabelSelector, o.FieldSelector = trimmed(f.kinds), f.labelSelector, f.fieldSelector
	if slices.Contains(o.Namespaces, "") || slices.Contains(o.Kinds, "") {
		return errors.New("a list in --namespace or --kind has an empty item")
	}
	if f.namespaceSelector != "" {
		if o.NamespaceSelector, err = labels.Parse(f.namespaceSelector); err != nil {
			return fmt.Errorf("--namespace-selector: %w", err)
		}
	}
	if _, err := labels.Parse(f.labelSelector); err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	if _, err := fields.ParseSelector(f.fieldSelector); err != nil {
		return fmt.Errorf("--field-selector: %w", err)
	}
	return nil
}

func trimmed(items []string) (all []string) {
	for _, item := range items {
		all = append(all, strings.TrimSpace(item))
	}
	return all
}
