package constraints

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fieldgate/fieldgate/internal/kube"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/templates"
)

// Templates names fieldgate's templates. Each is also the resource of its constraints.
func Templates() []string {
	// The pattern is well formed.
	files, _ := fs.Glob(templates.FS, "*.yaml")
	for i, file := range files {
		files[i] = "fieldgate" + strings.TrimSuffix(file, ".yaml")
	}
	return append(files, ProbeTemplate)
}

// Read returns the constraints in files, which must hold nothing else.
func Read(paths []string) ([]*unstructured.Unstructured, error) {
	files := input.Open(paths, nil)
	defer files.Close()
	var all []*unstructured.Unstructured
	for document := range files.Documents() {
		constraint, err := constraintIn(document)
		if err == nil && contains(all, constraint) {
			err = fmt.Errorf("%s is given twice", describe(constraint))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", document.Place(), err)
		}
		all = append(all, constraint)
	}
	return all, nil
}

func constraintIn(document *input.Document) (*unstructured.Unstructured, error) {
	switch {
	case document.Fault != nil:
		return nil, document.Fault
	case document.GroupKind().Group != kube.Constraints.Group || !slices.Contains(Templates(), strings.ToLower(document.Kind)):
		return nil, errors.New("this is not a constraint of one of fieldgate's templates")
	case document.Name == "":
		return nil, fmt.Errorf("this %s has no name", document.Kind)
	}
	constraint := &unstructured.Unstructured{}
	if err := constraint.UnmarshalJSON(document.JSON); err != nil {
		return nil, err
	}
	constraint.SetAPIVersion(kube.Constraints.String())
	return constraint, nil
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
