package yamljson

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// quotedText is how the JSON decoder shows a character or an escape sequence of its input.
var quotedText = regexp.MustCompile(`^(invalid (?:character|escape sequence|surrogate pair)) .*? ((?:in|at|after|before) [a-z ]+(?:\(expecting .*\))?)$`)

// ParseJSON gives JSON the same tree as YAML, whose parser refuses some of JSON's escapes.
func ParseJSON(text []byte) (*yaml.Node, error) {
	const blanks = " \t\r\n"
	// Repeated keys are reported with both their lines when the tree is converted.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := jsonParser{Decoder: decoder, text: text, line: 1}
	root, err := p.value()
	if refusal, is := errors.AsType[*Error](err); is {
		return nil, refusal
	}
	rest := bytes.TrimLeft(text[p.InputOffset():], blanks)
	if err == nil && len(rest) == 0 {
		return root, nil
	}
	problem, offset := "more text follows the value", int64(len(text)-len(rest))
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		problem, offset = quotedText.ReplaceAllString(syntax.Err.Error(), "$1 $2"), syntax.ByteOffset
	}
	p.advance(min(offset, int64(len(bytes.TrimRight(text, blanks)))))
	if hint := LookAlike(text[p.offset:min(int(p.offset)+3, len(text))]); hint != "" {
		problem += "; it is " + hint
	}
	return nil, &Error{Line: p.line, Reason: "JSON syntax error: " + problem}
}

type jsonParser struct {
	*jsontext.Decoder
	text   []byte
	offset int64
	line   int
	values int
}

func (p *jsonParser) advance(offset int64) {
	if offset > p.offset {
		p.line += bytes.Count(p.text[p.offset:offset], []byte("\n"))
		p.offset = offset
	}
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
	p.advance(p.InputOffset())
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token.Kind() {
	case '{':
		node.Kind = yaml.MappingNode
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
