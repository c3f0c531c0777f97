package constraints

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fieldgate/fieldgate/internal/input"
	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/templates"
)

// Templates names fieldgate's templates. Each is also the resource of its constraints.
func Templates() []string {
	// The pattern is well formed.
	files, _ := fs.Glob(templates.FS, "*.yaml")
	for i, file := range files {
		files[i] = "fieldgate" + strings.TrimSuffix(file, ".yaml")
	}
	return files
}

// Read returns the constraints in files, which must hold nothing else.
func Read(paths []string) ([]*unstructured.Unstructured, error) {
	documents, err := input.Objects(paths...)
	if err != nil {
		return nil, err
	}
	var all []*unstructured.Unstructured
	for _, document := range documents {
		constraint := &unstructured.Unstructured{}
		if err := constraint.UnmarshalJSON(document); err != nil {
			return nil, err
		}
		switch {
		case constraint.GroupVersionKind().Group != kube.Constraints.Group || !slices.Contains(Templates(), templateOf(constraint)):
			return nil, fmt.Errorf("%s is not a constraint of one of fieldgate's templates", describe(constraint))
		case constraint.GetName() == "":
			return nil, fmt.Errorf("a %s has no name", constraint.GetKind())
		case contains(all, constraint):
			return nil, fmt.Errorf("%s is given twice", describe(constraint))
		}
		constraint.SetAPIVersion(kube.Constraints.String())
		all = append(all, constraint)
	}
	return all, nil
}

func templateOf(constraint *unstructured.Unstructured) string {
	return strings.ToLower(constraint.GetKind())
}

func describe(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + object.GetName()
}

func contains(all []*unstructured.Unstructured, constraint *unstructured.Unstructured) bool {
	return slices.ContainsFunc(all, func(other *unstructured.Unstructured) bool { return describe(other) == describe(constraint) })
}
