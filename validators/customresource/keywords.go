package customresource

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// keywords are what a schema asks of a value itself, apart from its members and items.
//
// The server's validator has the last word, but it is slow. So values that are plainly
// fine are accepted here, and it sees only the rest.
type keywords struct {
	schema *structural.Structural
	limits *structural.ValueValidation
	// intricate says that no value is plainly fine.
	intricate bool
	pattern   *regexp.Regexp
	server    func() *validate.SchemaValidator
}

// self names the value in the errors of the server's validator.
const self = "self"

func (n *node) ownKeywords() *keywords {
	n.keywordsOnce.Do(func() { n.keywords = newKeywords(n.Structural) })
	return n.keywords
}

func newKeywords(s *structural.Structural) *keywords {
	k := &keywords{schema: s, limits: s.ValueValidation}
	k.server = sync.OnceValue(k.newServerValidator)
	if k.limits == nil {
		k.limits = &structural.ValueValidation{}
	}
	closed := s.AdditionalProperties != nil && !s.AdditionalProperties.Bool
	alternatives := alternativesOf(k.limits)
	onlyRepeatType := s.XIntOrString && len(alternatives) == len(intOrString) && reflect.DeepEqual(k.limits.AnyOf, intOrString)
	hasAlternatives := len(alternatives) > 0 && !onlyRepeatType
	k.intricate = closed || hasAlternatives || k.limits.MultipleOf != nil
	if k.limits.Pattern != "" {
		var err error
		k.pattern, err = regexp.Compile(k.limits.Pattern)
		k.intricate = k.intricate || err != nil
	}
	return k
}

// intOrString is the anyOf that generators write for every quantity and port.
var intOrString = []structural.NestedValueValidation{
	{ForbiddenGenerics: structural.Generic{Type: "integer"}},
	{ForbiddenGenerics: structural.Generic{Type: "string"}},
}

// alternativesOf returns the schemas under allOf, anyOf, oneOf and not.
func alternativesOf(v *structural.ValueValidation) []structural.NestedValueValidation {
	alternatives := slices.Concat(v.AllOf, v.AnyOf, v.OneOf)
	if v.Not != nil {
		alternatives = append(alternatives, *v.Not)
	}
	return alternatives
}

// plainlyAccept may refuse a valid value, but never accepts an invalid one.
func (k *keywords) plainlyAccept(value any) bool {
	if k.intricate {
		return false
	}
	kind, limits := k.schema.Type, k.limits
	if text, isText := value.(string); isText {
		return (kind == "string" || k.schema.XIntOrString) && k.acceptText(text)
	}
	if len(limits.Enum) > 0 {
		return false
	}
	switch value := value.(type) {
	case bool:
		return kind == "boolean"
	case int64:
		return (kind == "integer" || k.schema.XIntOrString) && k.acceptInteger(value)
	case []any:
		return kind == "array" && inRange(len(value), limits.MinItems, limits.MaxItems)
	case map[string]any:
		for _, name := range limits.Required {
			if _, isSet := value[name]; !isSet {
				return false
			}
		}
		return kind == "object" && inRange(len(value), limits.MinProperties, limits.MaxProperties)
	default:
		return false
	}
}

func (k *keywords) acceptText(text string) bool {
	limits := k.limits
	return limits.Format == "" &&
		inRange(utf8.RuneCountInString(text), limits.MinLength, limits.MaxLength) &&
		(len(limits.Enum) == 0 || slices.ContainsFunc(limits.Enum, func(allowed structural.JSON) bool { return allowed.Object == text })) &&
		(k.pattern == nil || k.pattern.MatchString(text))
}

// acceptInteger keeps to 32 bits, where formats and rounding make no difference.
func (k *keywords) acceptInteger(value int64) bool {
	small := func(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32 }
	x, least, most := float64(value), k.limits.Minimum, k.limits.Maximum
	return small(x) &&
		(least == nil || small(*least) && (x > *least || x == *least && !k.limits.ExclusiveMinimum)) &&
		(most == nil || small(*most) && (x < *most || x == *most && !k.limits.ExclusiveMaximum))
}

func inRange(size int, least, most *int64) bool {
	return (least == nil || int64(size) >= *least) && (most == nil || int64(size) <= *most)
}

func (k *keywords) newServerValidator() *validate.SchemaValidator {
	shallow := *k.schema
	shallow.Properties, shallow.Items = nil, nil
	if extra := shallow.AdditionalProperties; extra != nil && extra.Bool {
		shallow.AdditionalProperties = nil
	}
	s := shallow.ToKubeOpenAPI()
	if shallow.XIntOrString {
		s.Type = spec.StringOrArray{"integer", "string"}
	}
	dropUnknownFormats(s)
	return validate.NewSchemaValidator(s, nil, self, strfmt.Default)
}

// dropUnknownFormats leaves only the formats that the server enforces.
func dropUnknownFormats(s *spec.Schema) {
	if s == nil {
		return
	}
	if s.Format != "" && len(validation.GetUnrecognizedFormats(s, environment.DefaultCompatibilityVersion())) > 0 {
		s.Format = ""
	}
	for _, alternatives := range [][]spec.Schema{s.AllOf, s.AnyOf, s.OneOf} {
		for i := range alternatives {
			dropUnknownFormats(&alternatives[i])
		}
	}
	for name, child := range s.Properties {
		dropUnknownFormats(&child)
		s.Properties[name] = child
	}
	if s.Items != nil {
		dropUnknownFormats(s.Items.Schema)
	}
	dropUnknownFormats(s.Not)
}
