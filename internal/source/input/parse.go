package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

var (
	errTemplate = errors.New("unrendered template: check the output of helm template, or of whatever fills in {{ }}")
	errTooDeep  = fmt.Errorf("the document is nested more deeply than the limit of %d levels", jsonscan.MaxDepth)

	yamlErrorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	templateAction  = regexp.MustCompile(`(?m)^\s*(- +)?([\w./-]+: +)?\{[{%]`)
)

// lineError is a fault at a line of its chunk, counted from 1.
type lineError struct {
	line int
	error
}

func (e *lineError) Unwrap() error { return e.error }

func parseYAML(text []byte) ([]*yaml.Node, error) {
	roots, err := decodeYAML(bytes.NewReader(text))
	if err != nil {
		return nil, explainYAMLError(text, err)
	}
	return roots, nil
}

func decodeYAML(text io.Reader) (roots []*yaml.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the parser failed: %v", cause)
		}
	}()
	decoder := yaml.NewDecoder(text)
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

func explainYAMLError(text []byte, err error) error {
	starts := lineStarts(text)
	line := faultyLine(text, starts, err)
	// The parser may stumble only on the line after a template's action.
	for _, suspect := range []int{line, line - 1} {
		if templateAction.Match(lineAt(text, starts, suspect)) {
			return &lineError{suspect, errTemplate}
		}
	}
	if bytes.Contains(lineAt(text, starts, line), []byte("{{")) {
		return &lineError{line, errTemplate}
	}
	return &lineError{line, fmt.Errorf("YAML syntax error: %s", yamlErrorPrefix.ReplaceAllString(err.Error(), ""))}
}

// faultyLine finds the first line up to which the text already has its error. The
// parser itself names the start of the enclosing block, or no line at all.
func faultyLine(text []byte, starts []int, err error) int {
	const maxSearchedBytes = 1 << 20
	if len(text) > maxSearchedBytes {
		line := 1
		if prefix := yamlErrorPrefix.FindStringSubmatch(err.Error()); prefix != nil && prefix[1] != "" {
			line, _ = strconv.Atoi(prefix[1])
		}
		return min(line, len(starts))
	}
	errorUpTo := func(end int) string {
		// The parser words errors differently for a block that starts on the first line.
		_, err := decodeYAML(io.MultiReader(bytes.NewReader([]byte("\n")), bytes.NewReader(text[:end])))
		return fmt.Sprint(err)
	}
	whole := errorUpTo(len(text))
	return 1 + sort.Search(len(starts)-1, func(i int) bool { return errorUpTo(starts[i+1]) == whole })
}

// parseJSON gives JSON the same tree as YAML, whose parser refuses some of JSON's escapes.
func parseJSON(text []byte) (*yaml.Node, error) {
	p := jsonParser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text), tolerantJSON...), text: text, line: 1}
	root, err := p.value()
	if err == nil && len(bytes.TrimLeft(text[p.InputOffset():], blanks)) > 0 {
		err = errors.New("JSON syntax error: more text follows the value")
	}
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		p.advance(min(syntax.ByteOffset, int64(len(bytes.TrimRight(text, blanks)))))
		err = fmt.Errorf("JSON syntax error: %w", syntax.Err)
	}
	if err != nil {
		return nil, &lineError{p.line, err}
	}
	return root, nil
}

type jsonParser struct {
	*jsontext.Decoder
	text   []byte
	offset int64
	line   int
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
