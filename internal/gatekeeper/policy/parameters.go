package policy

import (
	"slices"

	"github.com/fieldgate/fieldgate/validators"
)

// regoParameters are read by the Rego, and never reach the provider.
var regoParameters = validators.Parameters{
	{
		Name:    "onFailure",
		Type:    validators.TextParameter,
		Choices: []string{"deny", "allow"},
		Summary: "What happens when there is no verdict. With deny, the default, that is a violation, " +
			"except for status writes and updates that change only metadata.",
	},
	{Name: "allowPreexisting", Type: validators.BooleanParameter, Summary: "Whether an update that adds no new finding passes. The default is true."},
	{Name: "reportWarnings", Type: validators.BooleanParameter, Summary: "Whether warnings are violations too. The default is false."},
}

// Schema is as much of OpenAPI and JSON Schema as parameters need.
type Schema struct {
	Type                 string   `json:"type,omitempty"`
	Items                *Schema  `json:"items,omitempty"`
	AdditionalProperties *Schema  `json:"additionalProperties,omitempty"`
	Properties           Schemas  `json:"properties,omitempty"`
	Required             []string `json:"required,omitempty"`
	Enum                 []string `json:"enum,omitempty"`
	Minimum              *int64   `json:"minimum,omitempty"`
	Maximum              *int64   `json:"maximum,omitempty"`
	AnyValue             bool     `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
	Description          string   `json:"description,omitempty"`
}

// Schemas are those of parameters, by name.
type Schemas map[string]Schema

var schemaOfType = map[validators.ParameterType]Schema{
	validators.TextParameter:       {Type: "string"},
	validators.IntegerParameter:    {Type: "integer"},
	validators.BooleanParameter:    {Type: "boolean"},
	validators.TextListParameter:   {Type: "array", Items: &Schema{Type: "string"}},
	validators.TextMapParameter:    {Type: "object", AdditionalProperties: &Schema{Type: "string"}},
	validators.BooleanMapParameter: {Type: "object", AdditionalProperties: &Schema{Type: "boolean"}},
}

func schemasOf(d validators.Description) Schemas {
	schemas := Schemas{}
	for _, name := range d.Parameters {
		schemas[name] = Schema{AnyValue: true}
	}
	for _, p := range slices.Concat(validators.CommonParameters(), d.TypedParameters, regoParameters) {
		schemas[p.Name] = schemaOf(p)
	}
	return schemas
}

func schemaOf(p validators.Parameter) Schema {
	schema := schemaOfType[p.Type]
	if p.Type == validators.ObjectListParameter {
		schema = Schema{Type: "array", Items: &Schema{Type: "object", Properties: Schemas{}}}
		for _, field := range p.Fields {
			if schema.Items.Properties[field.Name] = schemaOf(field); field.Required {
				schema.Items.Required = append(schema.Items.Required, field.Name)
			}
		}
	}
	schema.Enum, schema.Minimum, schema.Maximum, schema.Description = p.Choices, p.Min, p.Max, p.Summary
	return schema
}
