package customresource

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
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

// summary is a verdict's result and its findings, as "RULE FIELD". A warning starts
// with "warn", and a preexisting finding ends with "old".
func summary(verdict validators.Verdict) string {
	lines := []string{string(verdict.Result)}
	for i, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
		line := strings.TrimSpace(strings.TrimPrefix(f.Rule, "customresource/") + " " + f.Field)
		if i >= len(verdict.Errors) {
			line = "warn " + line
		}
		if f.Preexisting {
			line += " old"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// expect checks a verdict's summary, and that its reason or messages hold some texts.
func expect(t *testing.T, verdict validators.Verdict, want string, texts ...string) {
	t.Helper()
	if got := summary(verdict); got != want {
		t.Errorf("want %q, got %q: %+v", want, got, verdict)
	}
	for _, text := range texts {
		if !strings.Contains(fmt.Sprint(verdict), text) {
			t.Errorf("want %q in %+v", text, verdict)
		}
	}
}

func create(object []byte) validators.Review {
	return validators.Review{Operation: validators.Create, Object: object}
}

func update(old, object []byte) validators.Review {
	return validators.Review{Operation: validators.Update, Object: object, OldObject: old}
}

func statusUpdate(old, object []byte) validators.Review {
	return validators.Review{Operation: validators.Update, SubResource: validators.StatusSubResource, Object: object, OldObject: old}
}

func stored(object []byte) validators.Review { return validators.Review{Object: object} }

func manifest(review validators.Review) validators.Review {
	review.Manifest = true
	return review
}

func with(parameters string, review validators.Review) validators.Review {
	review.Parameters = []byte(parameters)
	return review
}

// judgeBy returns a function that reviews objects by one installed CRD.
func judgeBy(t *testing.T, crd []byte) func(validators.Review) validators.Verdict {
	return judgeWith(t, New(catalogOf(t, crd), nil))
}

func judgeWith(t *testing.T, validator validators.Validator) func(validators.Review) validators.Verdict {
	set := ruletest.Set(t, validator)
	return func(review validators.Review) validators.Verdict { return set.Review(t.Context(), review) }
}
