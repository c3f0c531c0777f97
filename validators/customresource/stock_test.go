package customresource

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	registry "k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/klog/v2"

	"github.com/fieldgate/fieldgate/internal/testkit/crtest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	stockSeed   = flag.Uint64("stock.seed", 1, "seed of the comparison with the API server's strategy")
	stockWrites = flag.Int("stock.writes", 3000, "writes to compare for the CRD that uses every feature; real CRDs get a fifth")
)

// stock is the API server's own handling of a write, up to storage.
type stock struct {
	props    *apiextensionsv1.JSONSchemaProps
	schema   *structural.Structural
	strategy interface {
		rest.RESTCreateStrategy
		rest.RESTUpdateStrategy
	}
	status rest.RESTUpdateStrategy
}

func newStock(crdJSON []byte) *stock {
	var crd apiextensionsv1.CustomResourceDefinition
	must(0, utiljson.Unmarshal(crdJSON, &crd))
	version := crd.Spec.Versions[0]
	var internal apiextensions.CustomResourceDefinitionVersion
	must(0, apiextensionsv1.Convert_v1_CustomResourceDefinitionVersion_To_apiextensions_CustomResourceDefinitionVersion(&version, &internal, nil))
	props := internal.Schema.OpenAPIV3Schema
	subresources := cmp.Or(internal.Subresources, &apiextensions.CustomResourceSubresources{})
	s := &stock{props: version.Schema.OpenAPIV3Schema, schema: must(structural.NewStructural(props))}
	must(0, defaulting.PruneDefaults(s.schema))
	whole, _, err := validation.NewSchemaValidator(props)
	must(0, err)
	status, _, err := validation.NewSchemaValidator(new(props.Properties["status"]))
	must(0, err)
	strategy := registry.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(), true,
		schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind},
		whole, status, s.schema, subresources.Status, subresources.Scale, nil)
	s.strategy, s.status = strategy, registry.NewStatusStrategy(strategy)
	return s
}

func (s *stock) decode(document []byte) (*unstructured.Unstructured, []string, error) {
	u := &unstructured.Unstructured{}
	must(0, utiljson.Unmarshal(document, &u.Object))
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(u.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, nil, err
	}
	unknown = append(unknown, pruning.PruneWithOptions(u.Object, s.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(u.Object, s.schema)
	malformed, embedded := objectmeta.CoerceWithOptions(nil, u.Object, s.schema, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if malformed != nil {
		return nil, nil, malformed
	}
	must(0, objectmeta.SetObjectMeta(u.Object, meta))
	defaulting.Default(u.Object, s.schema)
	return u, append(unknown, embedded...), nil
}

// review returns the server's errors and unknown fields, or why it could not decode the object.
func (s *stock) review(ctx context.Context, review validators.Review) (errs []validators.Finding, unknown []string, err error) {
	object, unknown, err := s.decode(review.Object)
	if err != nil {
		return nil, nil, err
	}
	ctx = request.WithNamespace(klog.NewContext(ctx, klog.Logger{}), cmp.Or(object.GetNamespace(), "default"))
	if review.Operation == validators.Create {
		rest.WipeObjectMetaSystemFields(object)
		rest.FillObjectMetaSystemFields(object)
		if object.GetName() == "" && object.GetGenerateName() != "" {
			object.SetName(s.strategy.GenerateName(object.GetGenerateName()))
		}
		err = rest.BeforeCreate(s.strategy, ctx, object)
	} else {
		old, _, decodeErr := s.decode(review.OldObject)
		must(0, decodeErr)
		strategy := s.status
		if review.SubResource == "" {
			strategy = s.strategy
		}
		err = rest.BeforeUpdate(strategy, ctx, object, old)
	}
	if refusal, refused := errors.AsType[*apierrors.StatusError](err); !refused {
		must(0, err)
	} else {
		for _, cause := range refusal.Status().Details.Causes {
			errs = append(errs, validators.Finding{Field: cause.Field, Type: field.ErrorType(cause.Type), Message: cause.Message})
		}
	}
	return errs, unknown, nil
}

// write makes a create, an update or a status update. Half of the old objects are
// faulty themselves, as after a CRD was tightened.
func (s *stock) write(rng *rand.Rand, seed map[string]any, number int) validators.Review {
	review := validators.Review{Operation: validators.Create, Parameters: []byte(`{"profile":"upstream","unknownFields":"warn"}`)}
	if number%3 == 0 {
		review.Object = must(json.Marshal(crtest.Mutate(rng, seed, s.props, 1+rng.IntN(3))))
		return review
	}
	old := crtest.Mutate(rng, seed, s.props, rng.IntN(2)*(1+rng.IntN(4)))
	old["metadata"] = map[string]any{"name": "old", "namespace": "default", "uid": "1", "resourceVersion": "1", "generation": int64(1)}
	review.Operation, review.OldObject = validators.Update, must(json.Marshal(old))
	if _, _, err := s.decode(review.OldObject); err != nil {
		return s.write(rng, seed, number)
	}
	object := crtest.Mutate(rng, old, s.props, 1+rng.IntN(2))
	if number%3 == 2 {
		review.SubResource = validators.StatusSubResource
		object = crtest.Mutate(rng, object, s.props, 2)
	}
	// The URL of an update names the object.
	object["metadata"].(map[string]any)["name"] = "old"
	review.Object = must(json.Marshal(object))
	return review
}

func compareWithStock(t *testing.T, crd []byte, seeds [][]byte, writes int) {
	server, set := newStock(crd), ruletest.Set(t, New(catalogOf(t, crd), nil))
	rng := rand.New(rand.NewPCG(*stockSeed, 0))
	outcomes, differences := map[string]int{}, 0
	for number := 0; number < writes && differences < 8; number++ {
		var seed map[string]any
		must(0, utiljson.Unmarshal(seeds[rng.IntN(len(seeds))], &seed))
		review := server.write(rng, seed, number)
		got := set.Review(t.Context(), review)
		want, unknown, malformed := server.review(t.Context(), review)
		outcomes[fmt.Sprintf("%s%s %s", review.Operation, review.SubResource, got.Result)]++

		var difference string
		switch {
		case got.Result == validators.Unchecked:
			difference = got.Reason
		case malformed != nil && got.Result != validators.Invalid:
			difference = "the server cannot decode it: " + malformed.Error()
		case malformed == nil:
			difference = crtest.Difference(want, got.Errors, review.Operation) + crtest.UnknownDifference(unknown, got.Warnings)
		}
		if difference != "" {
			differences++
			t.Errorf("write %d, %s %s: %s\nnew: %s\nold: %s", number, review.Operation, review.SubResource, difference, review.Object, review.OldObject)
		}
	}
	t.Log(outcomes)
	if len(outcomes) < 6 {
		t.Errorf("each sort of write should be both accepted and refused, got %v", outcomes)
	}
}

func TestAgreesWithTheServersStrategy(t *testing.T) {
	compareWithStock(t, ruletest.JSON(t, crtest.GadgetCRD), [][]byte{ruletest.JSON(t, crtest.Gadget)}, *stockWrites)
}

func TestAgreesWithTheServersStrategyOnRealCRDs(t *testing.T) {
	for kind, file := range map[string]string{"HTTPRoute": "*_httproutes.yaml", "Gateway": "*_gateways.yaml", "Cluster": "*_clusters.yaml"} {
		t.Run(kind, func(t *testing.T) {
			compareWithStock(t, corpusCRDs(t, file)[0], corpusObjects(t, kind), *stockWrites/5)
		})
	}
}

// corpusObjects returns the objects of a kind that the server accepts, as v1.
func corpusObjects(t testing.TB, kind string) [][]byte {
	var objects [][]byte
	for _, r := range ruletest.Lines[recorded](t, "corpus/crd/verdicts.jsonl") {
		if r.Kind == kind && r.Result == validators.Valid {
			objects = append(objects, documents(t, filepath.Join(ruletest.Testdata(t, "corpus"), r.File))[r.Document])
		}
	}
	return slices.DeleteFunc(objects, func(object []byte) bool { return bytes.Contains(object, []byte(`k8s.io/v1beta1"`)) })
}
