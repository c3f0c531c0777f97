package customresource

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/ruletest"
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

const asCandidate = `{"crds":"candidate"}`

const thingCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`

// crdWith returns the CRD of Things with this schema for their spec, and other changes.
func crdWith(t testing.TB, specSchema string, changes ...string) []byte {
	t.Helper()
	spec := fmt.Sprintf("spec.versions[0].schema.openAPIV3Schema.properties.spec: %s", ruletest.JSON(t, specSchema))
	return ruletest.JSON(t, thingCRD, append([]string{spec}, changes...)...)
}

func thing(t testing.TB, changes ...string) []byte {
	t.Helper()
	return ruletest.JSON(t, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a, namespace: shop}}", changes...)
}

// fromCluster marks a CRD as one that a server has stored.
func fromCluster(crd []byte) []byte {
	return bytes.Replace(crd, []byte(`"metadata":{`), []byte(`"metadata":{"uid":"1",`), 1)
}
