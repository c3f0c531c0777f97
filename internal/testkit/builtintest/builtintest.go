// Package builtintest has a valid object of each built-in kind, and makes seeded mutants of them.
package builtintest

import (
	_ "embed"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/mutate"
)

//go:embed objects.yaml
var objects string

// Sample is a valid object.
type Sample struct {
	*unstructured.Unstructured
	// Type is the Go type of its version.
	Type reflect.Type
	// The two change its status, and the rest.
	status, rest *mutate.Mutator
}

// requestFields say where a request goes and what it replaces, rather than what it asks for.
var requestFields = []string{"metadata.namespace", "metadata.resourceVersion", "metadata.uid", "metadata.managedFields"}

// Samples returns at least one of each kind.
func Samples(t testing.TB) []Sample {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	scheme := runtime.NewScheme()
	must(clientscheme.AddToScheme(scheme))
	must(apiextensionsv1.AddToScheme(scheme))
	must(apiregistrationv1.AddToScheme(scheme))

	var samples []Sample
	for document := range strings.SplitSeq(objects, "\n---\n") {
		s := Sample{Unstructured: &unstructured.Unstructured{}}
		must(utilyaml.Unmarshal([]byte(document), &s.Object))
		typed, err := scheme.New(s.GroupVersionKind())
		must(err)
		s.Type = reflect.TypeOf(typed).Elem()
		s.rest, err = mutate.ForType(s.Type, nil, append([]string{"status"}, requestFields...)...)
		must(err)
		if _, has := s.Type.FieldByName("Status"); has {
			s.status, err = mutate.ForType(s.Type, nil, "metadata", "spec")
			must(err)
		}
		samples = append(samples, s)
	}
	return samples
}

// HasStatus says whether the kind has a status.
func (s Sample) HasStatus() bool { return s.status != nil }

// Mutant returns a copy of an object of the sample's kind with one or two changes, to its status or to the rest.
func (s Sample) Mutant(rng *rand.Rand, object *unstructured.Unstructured, inStatus bool) *unstructured.Unstructured {
	mutant, mutator := object.DeepCopy(), s.rest
	if inStatus {
		mutator = s.status
	}
	for range 1 + rng.IntN(2) {
		mutator.Mutate(rng, mutant.Object)
	}
	return mutant
}
