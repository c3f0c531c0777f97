package yamljson

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// ParseJSON gives valid JSON the same tree as YAML, whose parser refuses some of JSON's escapes.
func ParseJSON(text []byte) (*yaml.Node, error) {
	// Repeated keys are reported with both their lines when the tree is converted.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, err := (&jsonParser{Decoder: decoder, text: text, line: 1}).value()
	if _, isRefusal := errors.AsType[*Error](err); err != nil && !isRefusal {
		return nil, &Error{Line: 1, Reason: "JSON syntax error"}
	}
	return root, err
}

type jsonParser struct {
	*jsontext.Decoder
	text   []byte
	offset int64
	line   int
	values int
}

func (p *jsonParser) value() (*yaml.Node, error) {
	token, err := p.ReadToken()
	if err != nil {
		return nil, err
	}
	if kind, length := p.StackIndex(p.StackDepth()); kind != '{' || length%2 == 0 {
		p.values++
	}
	if p.values > MaxValues {
		return nil, tooManyValues(MaxValues)
	}
	for ; p.offset < p.InputOffset(); p.offset++ {
		if endsLine(p.text, int(p.offset)) {
			p.line++
		}
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token.Kind() {
	case '{':
		node.Kind, node.Style = yaml.MappingNode, yaml.FlowStyle
	case '[':
		node.Kind = yaml.SequenceNode
	case '"':
		node.Style = yaml.DoubleQuotedStyle
		fallthrough
	default:
		node.Value = token.String()
		return node, nil
	}
	for p.PeekKind() != '}' && p.PeekKind() != ']' {
		child, err := p.value()
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = p.ReadToken()
	return node, err
}
