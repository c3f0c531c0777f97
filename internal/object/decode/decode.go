// Package decode fills Go structs from JSON as the Kubernetes API server does, but
// goes on past unknown fields and wrong types, and returns each with its path.
package decode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

const (
	// maxDecodedBytes is needed because the two bytes of {} can stand for a struct of
	// hundreds. It holds 40,000 containers, about what etcd has room for with a name and an image each.
	maxDecodedBytes = 16 << 20
	// fewValues cannot come near that.
	fewValues = 10_000
)

// ErrTooLarge is the refusal of a document that would take too much memory.
var ErrTooLarge = fmt.Errorf("its lists and maps have so many items that, decoded, they would take more than the limit of %d MiB", maxDecodedBytes>>20)

// Fault is an unknown field, or a value of the wrong type.
type Fault struct {
	Path *field.Path
	// Wanted describes the right type. It is empty for an unknown field.
	Wanted string
	// Name is an unknown field's name, and Known lists those that its parent has.
	Name  string
	Known []string
	// In is that parent.
	In *suggest.Place
}

// Options tune Into.
type Options struct {
	// Context, if set, stops the decoding when it ends.
	Context context.Context
	// Root is the path of the document itself.
	Root *field.Path
	// FindUnknown asks for unknown fields among the faults.
	FindUnknown bool
	// OddQuantity is jsonscan's finding of that name. It turns the fast path off.
	OddQuantity bool
}

var (
	lenient = json.JoinOptions(
		jsonv1.DefaultOptionsV1(),
		json.MatchCaseInsensitiveNames(false),
		// The legacy errors cost a second pass over the text.
		jsonv1.ReportErrorsWithLegacySemantics(false),
	)
	strict = json.JoinOptions(lenient, json.RejectUnknownMembers(true))
)

// unmarshal tries again for a type whose tags only the legacy mode overlooks, such
// as the ",inline,omitempty" of Gardener's SeedSelector.
func unmarshal(ctx context.Context, document []byte, target any, options json.Options) error {
	err := unmarshalOnce(ctx, document, target, options)
	if semantic, is := errors.AsType[*json.SemanticError](err); is && semantic.Err != nil && strings.HasPrefix(semantic.Err.Error(), "Go struct field ") {
		return unmarshalOnce(ctx, document, target, options, jsonv1.ReportErrorsWithLegacySemantics(true))
	}
	return err
}

const chunkBytes = 32 << 10

func unmarshalOnce(ctx context.Context, document []byte, target any, options ...json.Options) error {
	if len(document) <= chunkBytes || ctx.Done() == nil {
		return json.Unmarshal(document, target, options...)
	}
	return json.UnmarshalRead(chunkReader{ctx, bytes.NewReader(document)}, target, options...)
}

// chunkReader stops the decoder when the context ends.
type chunkReader struct {
	ctx context.Context
	io.Reader
}

func (r chunkReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p[:min(len(p), chunkBytes)])
}

// Plain decodes with the same semantics as Into, and stops at the first wrong type.
// It has no limit, so it is for types without lists of structs, and for trusted text.
func Plain(document []byte, target any) error {
	return unmarshal(context.Background(), document, target, lenient)
}

// Into fills target, a pointer to a zero value, with all that fits. It returns the first
// 10,000 faults of either sort, in the order of the text. An error is ErrTooLarge or the
// context's, or means that the document is not JSON.
func Into(document []byte, target any, options Options) ([]Fault, error) {
	ctx, fast := cmp.Or(options.Context, context.Background()), lenient
	if options.FindUnknown {
		fast = strict
	}
	value := reflect.ValueOf(target).Elem()
	isSmall := bytes.Count(document, []byte(",")) <= fewValues || hasOnlyLeaves(value.Type())
	if isSmall && !options.OddQuantity && unmarshal(ctx, document, target, fast) == nil {
		return nil, nil
	}

	if !jsontext.Value(document).IsValid(lenient) {
		return nil, cmp.Or(Plain(document, new(jsontext.Value)), errors.New("the text is not JSON"))
	}
	value.SetZero()
	f := filter{ctx: ctx, options: options, fitting: make([]byte, 0, len(document))}
	if !f.copy(jsonscan.Index(document), value.Type(), options.Root, nil) || f.err != nil {
		return f.faults, f.err
	}
	return f.faults, unmarshal(ctx, f.fitting, target, lenient)
}
