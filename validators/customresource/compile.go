package customresource

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/fieldgate/fieldgate/internal/object/decode"
)

// What a compiled schema holds on the heap, by BenchmarkCompiledSize.
const (
	bytesPerNode = 1700
	bytesPerRule = 50<<10 + rememberedPasses*maxViewBytes
)

// compiledSchema is one version of a CRD, ready for concurrent use.
type compiledSchema struct {
	root *node
	// weight estimates its bytes once objects have used every part of it.
	weight int
}

// compile prepares a version of the CRD.
func (d *definition) compile(version string) (*compiledSchema, error) {
	s, err := d.structuralSchema(version)
	if err != nil {
		return nil, err
	}
	b := builder{byFirstRule: map[string][]*node{}}
	root := b.build(s, field.NewPath("openAPIV3Schema"), true)
	if err := firstOf(b.faults); err != nil {
		return nil, err
	}
	// A server has already checked the rules of its CRDs, so those can wait for an
	// object that needs them.
	if !d.accepted {
		if err := checkAll(b.rules); err != nil {
			return nil, err
		}
	}
	return &compiledSchema{root: root, weight: b.nodes*bytesPerNode + len(b.rules)*bytesPerRule + d.spec.size}, nil
}

func (d *definition) structuralSchema(version string) (*structural.Structural, error) {
	var spec crdSpec[jsontext.Value]
	if err := d.decodeSpec(&spec); err != nil {
		return nil, err
	}
	text := spec.version(version).Schema.OpenAPIV3Schema
	if len(text) == 0 || text.Kind() == 'n' {
		if !spec.PreserveUnknownFields {
			return nil, errors.New("schema.openAPIV3Schema must be set")
		}
		text = jsontext.Value(`{"type":"object"}`)
	}
	var external apiextensionsv1.JSONSchemaProps
	if err := decode.Plain(text, &external); err != nil {
		return nil, fmt.Errorf("its schema is malformed: %w", err)
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &props, nil); err != nil {
		return nil, fmt.Errorf("its schema is malformed: %w", err)
	}
	s, err := structural.NewStructural(&props)
	if err == nil {
		err = firstOf(structural.ValidateStructural(field.NewPath("openAPIV3Schema"), s))
	}
	if err != nil {
		return nil, fmt.Errorf("its schema is not structural: %w", err)
	}
	if spec.PreserveUnknownFields {
		return s, nil
	}
	return s, defaulting.PruneDefaults(s)
}

// firstOf sums up the faults of a CRD in the same words every time.
func firstOf(errs field.ErrorList) error {
	if len(errs) == 0 {
		return nil
	}
	lines := make([]string, len(errs))
	for i, err := range errs {
		lines[i] = fmt.Sprintf("%s: %s", err.Field, strings.Join(strings.Fields(detailOf(err)), " "))
	}
	if len(errs) == 1 {
		return errors.New(lines[0])
	}
	return fmt.Errorf("%s (and %d more)", slices.Min(lines), len(errs)-1)
}

// builder turns a structural schema into nodes.
type builder struct {
	nodes  int
	rules  []*celRule
	faults field.ErrorList
	// byFirstRule finds the parts that generators repeat, so that their rules compile once.
	byFirstRule map[string][]*node
}

func (b *builder) build(s *structural.Structural, at *field.Path, isRoot bool) *node {
	if len(s.XValidations) > 0 {
		alike := b.byFirstRule[s.XValidations[0].Rule]
		if i := slices.IndexFunc(alike, func(n *node) bool { return reflect.DeepEqual(n.Structural, s) }); i >= 0 {
			return alike[i]
		}
	}
	b.nodes++
	b.refuseUnusable(s, at)
	n := &node{adaptor: adaptor{Structural: s}, hasEmbedded: s.XEmbeddedResource}
	n.hasUniqueItems = n.wantsUniqueItems()
	adopt := func(child *structural.Structural, at *field.Path) *node {
		built := b.build(child, at, false)
		n.hasEmbedded = n.hasEmbedded || built.hasEmbedded
		n.hasUniqueItems = n.hasUniqueItems || built.hasUniqueItems
		n.hasRules = n.hasRules || built.hasRules
		n.hasPods = n.hasPods || built.hasPods
		return built
	}
	if s.Properties != nil {
		n.properties = make(map[string]common.Schema, len(s.Properties))
	}
	n.names = slices.Sorted(maps.Keys(s.Properties))
	for _, name := range n.names {
		child := adopt(new(s.Properties[name]), at.Child("properties").Key(name))
		n.properties[name] = child
		if child.hasRules {
			n.ruled = append(n.ruled, property{name, child})
		}
	}
	if s.Items != nil {
		n.items = adopt(s.Items, at.Child("items"))
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Structural != nil {
		n.values = adopt(s.AdditionalProperties.Structural, at.Child("additionalProperties"))
	}
	n.findPods(isRoot)
	if isRoot || s.XEmbeddedResource {
		n.asResource = sync.OnceValue(n.withResourceFields)
	}
	if s.Type == "" {
		// CEL cannot see into a value of no type, and the server runs no rule below one.
		n.hasRules, n.ruled = false, nil
	}
	if len(s.XValidations) > 0 {
		n.hasRules, n.rules = true, newRules(n, at)
		b.rules = append(b.rules, n.rules...)
		b.byFirstRule[s.XValidations[0].Rule] = append(b.byFirstRule[s.XValidations[0].Rule], n)
	}
	return n
}

// refuseUnusable notes what no API server accepts and that gives no sound verdict.
func (b *builder) refuseUnusable(s *structural.Structural, at *field.Path) {
	refuse := func(keyword, message string) {
		b.faults = append(b.faults, field.Forbidden(at.Child(keyword), message))
	}
	if _, known := typeWords[s.Type]; !known && s.Type != "" {
		refuse("type", "must be array, boolean, integer, number, object or string")
	}
	if s.ValueValidation != nil && s.ValueValidation.UniqueItems {
		refuse("uniqueItems", "is not supported; use x-kubernetes-list-type: set")
	}
	if extra := s.AdditionalProperties; extra != nil && len(s.Properties) > 0 && (extra.Structural != nil || !extra.Bool) {
		refuse("additionalProperties", "cannot be used together with properties")
	}
	switch listType := (&adaptor{Structural: s}).XListType(); {
	case !slices.Contains([]string{"", "atomic", "set", "map"}, listType):
		refuse("x-kubernetes-list-type", "must be atomic, set or map")
	case listType == "map" && len(s.XListMapKeys) == 0:
		refuse("x-kubernetes-list-map-keys", "must name the keys of a list of type map")
	}
}
