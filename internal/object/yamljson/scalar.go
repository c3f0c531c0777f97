package yamljson

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
	kubectlyaml "sigs.k8s.io/yaml"
)

// scalar is a string, or else the JSON of a number, a boolean or null.
type scalar struct {
	text   string
	isText bool
}

var (
	// mayBeNumber matches all that YAML 1.1 could take for a number, and a little more.
	mayBeNumber = regexp.MustCompile(`^[-+_]*(0_*[xXoObB][-+0-9a-fA-F_]+|[0-9_]*\.?[0-9_]*([eE][-+0-9_]+)?|\.(?i:inf|nan))$`)
	standardTag = regexp.MustCompile(`^!![a-z]+$`)
)

// readScalar reads a scalar as kubectl does, which is by YAML 1.1: yes is true and
// 0644 is 420. The common forms are decided here, and the rest by kubectl's library.
func readScalar(node *yaml.Node) (scalar, error) {
	value := node.Value
	switch {
	case node.Style&yaml.TaggedStyle != 0:
		return readTagged(node)
	case node.Style != 0:
		return scalar{value, true}, nil
	}
	switch value {
	case "", "~", "null", "Null", "NULL":
		return scalar{text: "null"}, nil
	case "true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return scalar{text: "true"}, nil
	case "false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return scalar{text: "false"}, nil
	}
	switch {
	case isSmallDecimal(value):
		return scalar{text: value}, nil
	case value == "-" || !strings.Contains("0123456789+-.", value[:1]) || !mayBeNumber.MatchString(value):
		return scalar{value, true}, nil
	}
	return readAsKubectl(value, node.Line)
}

func isSmallDecimal(text string) bool {
	const digitsThatFitInt64 = 18
	return len(text) <= digitsThatFitInt64 && strings.Trim(text, "0123456789") == "" && (text[0] != '0' || text == "0")
}

func readTagged(node *yaml.Node) (scalar, error) {
	if !standardTag.MatchString(node.Tag) {
		return scalar{node.Value, true}, nil
	}
	return readAsKubectl(fmt.Sprintf("%s %+q", node.Tag, node.Value), node.Line)
}

func readAsKubectl(source string, line int) (value scalar, err error) {
	converted, err := kubectlyaml.YAMLToJSON([]byte("- " + source))
	if err != nil {
		return value, &Error{Line: line, Reason: "the value does not fit its tag, or is a number that JSON cannot hold; quote it if it is text"}
	}
	converted = converted[1 : len(converted)-1]
	if value.isText = converted[0] == '"'; value.isText {
		err = json.Unmarshal(converted, &value.text)
		return value, err
	}
	return scalar{text: string(converted)}, nil
}

// IsNull says whether a node is null, empty, or an alias of such a node.
func IsNull(node *yaml.Node) bool {
	if node = Dealias(node); node.Kind != yaml.ScalarNode {
		return false
	}
	value, _ := readScalar(node)
	return value == scalar{text: "null"}
}

// readKey gives a key's name in JSON: the key "on" is "true", as it is for kubectl.
func readKey(node *yaml.Node) (string, error) {
	switch {
	case node.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle != 0:
		// {{ .Values.name }} parses as a mapping whose key is a mapping.
		return "", templateAt(node.Line)
	case node.Kind != yaml.ScalarNode:
		return "", &Error{Line: node.Line, Reason: "a key must be text, not a list or a mapping"}
	}
	key, err := readScalar(node)
	if key == (scalar{text: "null"}) {
		return "", &Error{Line: node.Line, Reason: "a key must be text, not null; quote it"}
	}
	return key.text, err
}

func appendText(out []byte, text string) []byte {
	// The only error is for invalid UTF-8, which is replaced as kubectl replaces it.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}
