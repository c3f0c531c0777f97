package customresource

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/validators"
)

const queueCRDFile = "../../examples/customresource/crd.yaml"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// documents reads a YAML file as JSON, without its empty documents.
func documents(t testing.TB, path string) [][]byte {
	t.Helper()
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(must(os.ReadFile(path)))))
	var all [][]byte
	for {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return all
		}
		if document := must(yaml.YAMLToJSON(must(text, err))); string(document) != "null" {
			all = append(all, document)
		}
	}
}

func catalogOf(t testing.TB, crds ...[]byte) *Catalog {
	t.Helper()
	catalog := NewCatalog()
	if err := catalog.Replace(crds); err != nil {
		t.Fatal(err)
	}
	return catalog
}

func queueValidator(t testing.TB) validators.Validator {
	return New(catalogOf(t, documents(t, queueCRDFile)...), nil)
}
