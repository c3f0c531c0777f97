package yamljson

import (
	"context"

	"go.yaml.in/yaml/v3"
)

// converter writes nodes as JSON. They were weighed when they were parsed.
type converter struct {
	ctx         context.Context
	lastKeyWins bool
	// repeat, if not nil, takes the first key that is set twice to one scalar, which is then no error.
	repeat **Error
}

func (c *converter) enter(node *yaml.Node, depth int) error {
	if depth > MaxDepth {
		return tooDeep(node.Line)
	}
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	return nil
}

// JSON writes the members as an object. A key below them that is set twice to the same
// scalar leaves no doubt of what is meant, and is returned apart from the error.
func (m Members) JSON() (object []byte, repeat *Error, err error) {
	c := converter{ctx: context.Background(), repeat: &repeat}
	object, err = c.appendMembers(make([]byte, 0, 1024), m, 1)
	return object, repeat, err
}

func (c *converter) appendMembers(out []byte, entries Members, depth int) (_ []byte, err error) {
	out = append(out, '{')
	for i, entry := range entries {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendText(out, entry.Name), ':')
		if out, err = c.appendValue(out, entry.Value, depth); err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func (c *converter) appendValue(out []byte, node *yaml.Node, depth int) (_ []byte, err error) {
	node = Dealias(node)
	if err := c.enter(node, depth); err != nil {
		return nil, err
	}
	switch node.Kind {
	case yaml.MappingNode:
		entries, err := c.members(node, depth)
		if err != nil {
			return nil, err
		}
		return c.appendMembers(out, entries, depth+1)
	case yaml.SequenceNode:
		out = append(out, '[')
		for i, item := range node.Content {
			if i > 0 {
				out = append(out, ',')
			}
			if out, err = c.appendValue(out, item, depth+1); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	}
	value, err := readScalar(node)
	if err != nil {
		return nil, err
	}
	if value.isText {
		return appendText(out, value.text), nil
	}
	return append(out, value.text...), nil
}
