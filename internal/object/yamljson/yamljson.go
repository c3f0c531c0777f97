// Package yamljson turns YAML text into JSON as kubectl does, within limits. Files
// and YAML inside a string both go through it.
package yamljson

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

// Options say how the owner of a text reads it. The zero value suits a file.
type Options struct {
	// MaxValues lowers the limit on values, if it is not 0.
	MaxValues int
	// LastKeyWins accepts a key that a mapping sets twice.
	LastKeyWins bool
}

// Document is converted text.
type Document struct {
	// JSON is null for an empty text.
	JSON []byte
	// Values counts scalars, lists and mappings, with aliases expanded.
	Values int
}

// Convert reads the first document of a text, and ignores the rest. Its error is
// an *Error or the context's cause.
func Convert(ctx context.Context, text []byte, options Options) (Document, error) {
	p := newParser(ctx, text, options.MaxValues)
	root, err := p.next()
	if errors.Is(err, io.EOF) {
		return Document{JSON: []byte("null")}, nil
	} else if err != nil {
		return Document{}, err
	}
	c := converter{ctx: ctx, lastKeyWins: options.LastKeyWins}
	converted, err := c.appendValue(nil, root, 0)
	return Document{JSON: converted, Values: p.scale.total.values}, err
}

// Parse returns the root of each document, whose aliases are safe to follow. With
// an error, it also returns the documents that came before.
func Parse(ctx context.Context, text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for p := newParser(ctx, text, MaxValues); ; {
		root, err := p.next()
		if errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return roots, err
		}
		roots = append(roots, root)
	}
}

type parser struct {
	ctx     context.Context
	text    []byte
	decoder *yaml.Decoder
	scale   scale
	refusal error
}

func newParser(ctx context.Context, text []byte, maxValues int) *parser {
	maxValues = min(cmp.Or(maxValues, MaxValues), MaxValues)
	return &parser{
		ctx: ctx, text: text, decoder: yaml.NewDecoder(contextReader{ctx, bytes.NewReader(text)}),
		scale: newScale(len(text), maxValues), refusal: refuseUnparsed(text, maxValues),
	}
}

func (p *parser) next() (root *yaml.Node, err error) {
	if p.refusal != nil {
		return nil, p.refusal
	}
	defer func() {
		if recover() != nil {
			root, err = nil, &Error{Line: 1, Reason: "the parser failed"}
		}
	}()
	var document yaml.Node
	if err = p.decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, err
	}
	if err != nil && p.ctx.Err() == nil {
		err = explainSyntax(p.ctx, p.text, err)
	}
	if err = cmp.Or(context.Cause(p.ctx), err); err != nil {
		return nil, err
	}
	return document.Content[0], p.scale.add(document.Content[0])
}

// contextReader stops the parser, which asks for 512 bytes at a time.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
