package validators

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// Parameter declares a review parameter. A Set refuses a review whose value does not fit
// it. The command line's --set and the schemas of the templates and the chart are made from it.
type Parameter struct {
	Name string
	Type ParameterType
	// Summary says what it does, and what the default is.
	Summary string
	// Choices, if any, are the only values of a TextParameter.
	Choices []string
	// Min and Max, if set, bound an IntegerParameter.
	Min, Max *int64
	// Fields are those that each item of an ObjectListParameter may have.
	Fields Parameters
	// Required is for one of the Fields that every item must have.
	Required bool
	// Tuning says that it sets how to judge, and describes no planned change. A what-if
	// applies it to today as well.
	Tuning bool
}

// ParameterType is the JSON type of a parameter's value.
type ParameterType string

// The types of parameters. Where text is wanted, a number or a boolean counts as the text that spells it.
const (
	TextParameter       ParameterType = "text"
	IntegerParameter    ParameterType = "integer"
	BooleanParameter    ParameterType = "boolean"
	TextListParameter   ParameterType = "list of text"
	TextMapParameter    ParameterType = "map of text"
	BooleanMapParameter ParameterType = "map of booleans"
	ObjectListParameter ParameterType = "list of objects"
)

// Parameters are all the parameters of one validator.
type Parameters []Parameter

// Names lists the parameters' names.
func (parameters Parameters) Names() []string {
	names := make([]string, len(parameters))
	for i, parameter := range parameters {
		names[i] = parameter.Name
	}
	return names
}

// CommonParameters are those that every validator has.
func CommonParameters() Parameters {
	return slices.Clone(commonParameters)
}

var commonParameters = Parameters{
	{
		Name:    "profile",
		Type:    TextParameter,
		Choices: []string{string(Upstream), string(Recommended), string(Strict)},
		Summary: "Which rules apply. upstream refuses exactly what the owning project refuses; recommended, the default, " +
			"also what it accepts and then cannot run; strict also rules that it has dropped.",
	},
	{
		Name:    "exempt",
		Type:    TextListParameter,
		Summary: "Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.",
	},
	{
		Name:    "unknownFields",
		Type:    TextParameter,
		Choices: []string{string(refuseUnknown), string(warnOfUnknown), string(ignoreUnknown)},
		Summary: "What a field is that the schema does not have. The default is warn, and error in a manifest.",
	},
	waiversParameter,
}

var parameterTypes = []ParameterType{
	TextParameter, IntegerParameter, BooleanParameter, TextListParameter, TextMapParameter, BooleanMapParameter, ObjectListParameter,
}

// checkDeclarations refuses parameters that no review could give. All validators
// of a review read one object of parameters, so a name has one type.
func (parameters Parameters) checkDeclarations(others Parameters) error {
	for _, p := range parameters {
		switch {
		case p.Name == "" || strings.ContainsAny(p.Name, ".= "):
			return fmt.Errorf("the parameter name %q must be one word, such as maxReplicas", p.Name)
		case !slices.Contains(parameterTypes, p.Type):
			return fmt.Errorf("the parameter %s has the unknown type %q", p.Name, p.Type)
		case slices.ContainsFunc(p.Fields, func(f Parameter) bool { return !slices.Contains(parameterTypes, f.Type) }):
			return fmt.Errorf("a field of the parameter %s has an unknown type", p.Name)
		case slices.Contains(commonParameters.Names(), p.Name):
			return fmt.Errorf("the parameter %s is one that every validator has", p.Name)
		case slices.ContainsFunc(others, func(other Parameter) bool { return other.Name == p.Name && other.Type != p.Type }):
			return fmt.Errorf("another validator has the parameter %s with another type", p.Name)
		}
	}
	return nil
}

// conform returns a value as its type writes it, or says why it does not fit.
func (p Parameter) conform(at *field.Path, value json.RawMessage) (json.RawMessage, error) {
	switch p.Type {
	case TextParameter:
		return p.conformText(at, value)
	case IntegerParameter:
		return value, p.checkInteger(at, value)
	case BooleanParameter:
		if json.Unmarshal(value, new(bool)) != nil {
			return nil, fmt.Errorf("%s must be true or false", at)
		}
		return value, nil
	case TextListParameter:
		return conformItems(at, value, Parameter{Type: TextParameter}.conform)
	case ObjectListParameter:
		return conformItems(at, value, p.Fields.conform)
	case TextMapParameter:
		return Parameter{Type: TextParameter}.conformEntries(at, value)
	default:
		return Parameter{Type: BooleanParameter}.conformEntries(at, value)
	}
}

func (p Parameter) conformText(at *field.Path, value json.RawMessage) (json.RawMessage, error) {
	var text string
	if json.Unmarshal(value, &text) != nil {
		// YAML makes numbers and booleans of unquoted values.
		text = string(value)
	}
	switch {
	case isAbsent(value) || value[0] == '{' || value[0] == '[':
		return nil, fmt.Errorf("%s must be text", at)
	case text != "" && len(p.Choices) > 0 && !slices.Contains(p.Choices, text):
		return nil, fmt.Errorf("unknown value %q for %s; use %s", text, p.Name, alternatives(p.Choices))
	}
	return json.Marshal(text)
}

func alternatives(choices []string) string {
	last := len(choices) - 1
	return strings.TrimPrefix(strings.Join(choices[:last], ", ")+" or "+choices[last], " or ")
}

func (p Parameter) checkInteger(at *field.Path, value json.RawMessage) error {
	var number int64
	switch {
	case json.Unmarshal(value, &number) != nil:
		return fmt.Errorf("%s must be a whole number", at)
	case p.Min != nil && p.Max != nil && (number < *p.Min || number > *p.Max):
		return fmt.Errorf("%s must be from %d to %d", at, *p.Min, *p.Max)
	case p.Min != nil && number < *p.Min:
		return fmt.Errorf("%s must be at least %d", at, *p.Min)
	case p.Max != nil && number > *p.Max:
		return fmt.Errorf("%s must be at most %d", at, *p.Max)
	}
	return nil
}

func conformItems(at *field.Path, list json.RawMessage, conform func(*field.Path, json.RawMessage) (json.RawMessage, error)) (_ json.RawMessage, err error) {
	var items []json.RawMessage
	if json.Unmarshal(list, &items) != nil {
		return nil, fmt.Errorf("%s must be a list", at)
	}
	for i, item := range items {
		if items[i], err = conform(at.Index(i), item); err != nil {
			return nil, err
		}
	}
	return json.Marshal(items)
}

// conform is that of an object whose fields are the parameters.
func (parameters Parameters) conform(at *field.Path, object json.RawMessage) (_ json.RawMessage, err error) {
	var entries map[string]json.RawMessage
	names := parameters.Names()
	if json.Unmarshal(object, &entries) != nil {
		return nil, fmt.Errorf("%s must be a map, with keys from %s", at, strings.Join(names, ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !slices.Contains(names, key) {
			return nil, fmt.Errorf("%s is unknown; %s", at.Child(key), suggest.Choice(key, names))
		}
	}
	for _, p := range parameters {
		if value, given := entries[p.Name]; given {
			if entries[p.Name], err = p.conform(at.Child(p.Name), value); err != nil {
				return nil, err
			}
		} else if p.Required {
			return nil, fmt.Errorf("%s must be set", at.Child(p.Name))
		}
	}
	return json.Marshal(entries)
}

func (p Parameter) conformEntries(at *field.Path, object json.RawMessage) (_ json.RawMessage, err error) {
	var entries map[string]json.RawMessage
	if json.Unmarshal(object, &entries) != nil {
		return nil, fmt.Errorf("%s must be a map", at)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if entries[key], err = p.conform(at.Key(key), entries[key]); err != nil {
			return nil, err
		}
	}
	return json.Marshal(entries)
}
