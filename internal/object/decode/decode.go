// Package decode fills Go structs from JSON as the Kubernetes API server does, but
// goes on past unknown fields and wrong types, and returns each with its path.
package decode

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// Fault is an unknown field, or a value of the wrong type.
type Fault struct {
	Path *field.Path
	// Wanted describes the right type. It is empty for an unknown field.
	Wanted string
	// Name is an unknown field's name, and Known lists those that its parent has.
	Name  string
	Known []string
}

// Options tune Into.
type Options struct {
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
func unmarshal(document []byte, target any, options json.Options) error {
	err := json.Unmarshal(document, target, options)
	if semantic, is := errors.AsType[*json.SemanticError](err); is && semantic.Err != nil && strings.HasPrefix(semantic.Err.Error(), "Go struct field ") {
		return json.Unmarshal(document, target, options, jsonv1.ReportErrorsWithLegacySemantics(true))
	}
	return err
}

// Plain decodes with the same semantics as Into, and stops at the first wrong type.
func Plain(document []byte, target any) error {
	return unmarshal(document, target, lenient)
}

// Into fills target, a pointer to a zero value, with all that fits. An error means
// that the document is not JSON.
func Into(document []byte, target any, options Options) ([]Fault, error) {
	fast := lenient
	if options.FindUnknown {
		fast = strict
	}
	if !options.OddQuantity && unmarshal(document, target, fast) == nil {
		return nil, nil
	}

	var tree any
	decoder := stdjson.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("the JSON is followed by more text")
	}
	value := reflect.ValueOf(target).Elem()
	s := sieve{findUnknown: options.FindUnknown}
	fitting, err := stdjson.Marshal(s.keep(tree, value.Type(), options.Root))
	if err != nil {
		return nil, err
	}
	value.SetZero()
	slices.SortFunc(s.faults, func(a, b Fault) int { return fieldpath.Compare(a.Path.String(), b.Path.String()) })
	return s.faults, Plain(fitting, target)
}
