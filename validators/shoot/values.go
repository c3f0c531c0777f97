package shoot

import (
	"bytes"
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

// requiredName wants a name of a form. A missing one gets only the advice.
func requiredName(f fields.Field, name string, form fields.Form, advice string) {
	if name == "" {
		f.Required("%s", advice)
	} else {
		fields.Is(f, name, form)
	}
}

// valueOf is what a pointer holds, or the zero value.
func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// ensure makes an optional field exist.
func ensure[T any](pointer **T) *T {
	if *pointer == nil {
		*pointer = new(T)
	}
	return *pointer
}

// inherit fills a field that is unset.
func inherit[T comparable](value *T, from T) {
	var unset T
	if *value == unset {
		*value = from
	}
}

var equalities = func() conversion.Equalities {
	e := equality.Semantic.Copy()
	if err := e.AddFunc(sameDocument); err != nil {
		panic(err)
	}
	return e
}()

// sameContent is [fields.Same], with provider configurations compared as documents, not as bytes.
func sameContent[T any](a, b T) bool {
	return equalities.DeepEqual(a, b)
}

func sameDocument(a, b runtime.RawExtension) bool {
	var x, y any
	return bytes.Equal(a.Raw, b.Raw) || (json.Unmarshal(a.Raw, &x) == nil && json.Unmarshal(b.Raw, &y) == nil && reflect.DeepEqual(x, y))
}
