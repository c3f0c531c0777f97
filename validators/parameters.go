package validators

// Parameter declares a review parameter. The command line's --set and the schemas of
// the templates and the chart are made from it.
type Parameter struct {
	Name string
	Type ParameterType
	// Summary says what it does, and what the default is.
	Summary string
	// Choices, if any, are the only values of a TextParameter.
	Choices []string
	// Min and Max, if set, bound an IntegerParameter.
	Min, Max *int64
}

// ParameterType is the JSON type of a parameter's value.
type ParameterType string

// The types of parameters.
const (
	TextParameter       ParameterType = "text"
	IntegerParameter    ParameterType = "integer"
	BooleanParameter    ParameterType = "boolean"
	TextListParameter   ParameterType = "list of text"
	TextMapParameter    ParameterType = "map of text"
	BooleanMapParameter ParameterType = "map of booleans"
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
