package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/apis"
	"github.com/open-policy-agent/frameworks/constraint/pkg/client"
	core "github.com/open-policy-agent/frameworks/constraint/pkg/core/templates"
	"github.com/open-policy-agent/gatekeeper/v3/pkg/util"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/fieldgate/fieldgate/internal/gatekeeper/policy"
	"github.com/fieldgate/fieldgate/templates"
	"github.com/fieldgate/fieldgate/validators"
)

// loadPolicies adds the constraints and the templates that they need. A template
// among the policies replaces a shipped one of the same name.
func loadPolicies(ctx context.Context, to *client.Client, policies [][]byte) error {
	shipped, err := shippedTemplates()
	if err != nil {
		return err
	}
	available := map[string]*unstructured.Unstructured{}
	needed := map[string]bool{}
	var constraints []*unstructured.Unstructured
	for _, document := range slices.Concat(shipped, policies) {
		object := &unstructured.Unstructured{}
		if err := utilyaml.Unmarshal(document, &object.Object); err != nil {
			return err
		}
		switch object.GroupVersionKind().Group {
		case "templates.gatekeeper.sh":
			available[object.GetName()] = object
		case "constraints.gatekeeper.sh":
			isNamesake := func(other *unstructured.Unstructured) bool {
				return other.GetKind() == object.GetKind() && other.GetName() == object.GetName()
			}
			if i := slices.IndexFunc(constraints, isNamesake); i >= 0 && !reflect.DeepEqual(constraints[i], object) {
				return fmt.Errorf("two different constraints are named %s/%s; only one could be in force", object.GetKind(), object.GetName())
			}
			constraints = append(constraints, object)
			needed[strings.ToLower(object.GetKind())] = true
		}
	}
	if len(constraints) == 0 {
		return errors.New("the policies hold no constraint, so nothing would be checked")
	}

	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if available[name] == nil {
			return fmt.Errorf("a constraint needs the template %q, which is neither shipped nor among the policies", name)
		}
		if err := addTemplate(ctx, to, available[name]); err != nil {
			return fmt.Errorf("template %s: %w", name, err)
		}
	}
	for _, constraint := range constraints {
		if err := addConstraint(ctx, to, constraint); err != nil {
			return fmt.Errorf("constraint %s/%s: %w", constraint.GetKind(), constraint.GetName(), err)
		}
	}
	return nil
}

func shippedTemplates() ([][]byte, error) {
	names, err := fs.Glob(templates.FS, "*.yaml")
	if err != nil {
		return nil, err
	}
	documents := make([][]byte, len(names))
	for i, name := range names {
		if documents[i], err = templates.FS.ReadFile(name); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// addedTemplates are those of the validators that a program adds to the built-in ones.
func addedTemplates(descriptions []validators.Description) ([][]byte, error) {
	var documents [][]byte
	for _, d := range descriptions {
		if _, err := fs.Stat(templates.FS, d.Name+".yaml"); err == nil {
			continue
		}
		p, err := policy.For(templates.Sources(), d, policy.DefaultProvider)
		if err != nil {
			return nil, err
		}
		documents = append(documents, []byte(p.Template))
	}
	return documents, nil
}

// providerNames are those by which fieldgate's templates among the policies call it.
func providerNames(policies [][]byte) []string {
	names := []string{policy.DefaultProvider}
	for _, document := range policies {
		var object metav1.PartialObjectMetadata
		if utilyaml.Unmarshal(document, &object) == nil && object.Annotations[policy.ProviderAnnotation] != "" {
			names = append(names, object.Annotations[policy.ProviderAnnotation])
		}
	}
	return names
}

func addTemplate(ctx context.Context, to *client.Client, object *unstructured.Unstructured) error {
	scheme := runtime.NewScheme()
	if err := apis.AddToScheme(scheme); err != nil {
		return err
	}
	typed, err := scheme.New(object.GroupVersionKind())
	if err != nil {
		return err
	}
	versioned, isTemplate := typed.(interface {
		ToVersionless() (*core.ConstraintTemplate, error)
	})
	if !isTemplate {
		return fmt.Errorf("a %s is not a ConstraintTemplate", object.GetKind())
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return err
	}
	template, err := versioned.ToVersionless()
	if err != nil {
		return err
	}
	_, err = to.AddTemplate(ctx, template)
	return err
}

func addConstraint(ctx context.Context, to *client.Client, constraint *unstructured.Unstructured) error {
	action, _, err := unstructured.NestedString(constraint.Object, "spec", "enforcementAction")
	if err == nil && action != "" {
		err = util.ValidateEnforcementAction(util.EnforcementAction(action), constraint.Object)
	}
	if err == nil {
		_, err = to.AddConstraint(ctx, constraint)
	}
	return err
}
