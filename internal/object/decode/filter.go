package decode

import (
	"context"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// maxFaults is for unknown fields and wrong types each. It is more than any verdict holds.
const maxFaults = 10_000

// filter copies the part of a JSON document that fits a Go type.
type filter struct {
	ctx     context.Context
	options Options

	fitting           []byte
	faults            []Fault
	unknown, mistyped int
	// size is about the memory that decoding will take, without that of the strings.
	size int
	err  error
}

// copy writes nothing, and returns false, for null and for a value that does not fit at all.
func (f *filter) copy(value jsonscan.Value, t reflect.Type, at *field.Path, in *suggest.Place) bool {
	if value.IsNull() {
		return false
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
		f.size += int(t.Size())
	}
	switch leaf := IsLeaf(t); {
	case leaf && fits(value, t):
		f.fitting = append(f.fitting, value.Raw()...)
	case !leaf && t.Kind() == reflect.Struct && value.IsObject():
		f.copyFields(value, FieldsOf(t), at, in)
	case !leaf && t.Kind() == reflect.Map && value.IsObject():
		f.copyEntries(value, t.Elem(), at, in)
	case !leaf && t.Kind() == reflect.Slice && value.IsList():
		f.copyItems(value, t.Elem(), at, in)
	default:
		if f.mistyped++; f.mistyped <= maxFaults {
			f.faults = append(f.faults, Fault{Path: at, Wanted: wanted(value, t)})
		}
		return false
	}
	return true
}

func (f *filter) copyFields(object jsonscan.Value, fields *Fields, at *field.Path, parent *suggest.Place) {
	in := &suggest.Place{Schema: fields, Path: at, Parent: parent}
	f.fitting = append(f.fitting, '{')
	for name, member := range object.Members() {
		if !f.goesOn(0) {
			return
		}
		text := string(name.Text())
		if t, known := fields.Types[text]; known {
			if start := f.startMember(name); !f.copy(member, t, at.Child(text), in) {
				f.fitting = f.fitting[:start]
			}
		} else if f.unknown++; f.options.FindUnknown && f.unknown <= maxFaults {
			f.faults = append(f.faults, Fault{Path: fieldpath.Member(at, text), Name: text, Known: fields.Names, In: in})
		}
	}
	f.fitting = append(f.fitting, '}')
}

func (f *filter) copyEntries(object jsonscan.Value, t reflect.Type, at *field.Path, in *suggest.Place) {
	f.fitting = append(f.fitting, '{')
	for name, member := range object.Members() {
		if !f.goesOn(t.Size()) {
			return
		}
		switch start := f.startMember(name); {
		case f.copy(member, t, at.Key(string(name.Text())), in):
		case !member.IsNull() && t.Kind() == reflect.Struct && IsLeaf(t):
			// Null would decode as a zero quantity, which rules would compare.
			f.fitting = f.fitting[:start]
		default:
			f.fitting = append(f.fitting, "null"...)
		}
	}
	f.fitting = append(f.fitting, '}')
}

func (f *filter) copyItems(list jsonscan.Value, t reflect.Type, at *field.Path, in *suggest.Place) {
	f.fitting = append(f.fitting, '[')
	index := 0
	for item := range list.Items() {
		if !f.goesOn(t.Size()) {
			return
		}
		if index > 0 {
			f.fitting = append(f.fitting, ',')
		}
		if !f.copy(item, t, at.Index(index), in) {
			f.fitting = append(f.fitting, "null"...)
		}
		index++
	}
	f.fitting = append(f.fitting, ']')
}

// startMember writes a name, and returns the length to go back to if it gets no value.
func (f *filter) startMember(name jsonscan.Value) int {
	start := len(f.fitting)
	if f.fitting[start-1] != '{' {
		f.fitting = append(f.fitting, ',')
	}
	f.fitting = append(append(f.fitting, name.Raw()...), ':')
	return start
}

// goesOn counts the memory of one more value.
func (f *filter) goesOn(size uintptr) bool {
	if f.size += int(size); f.size > maxDecodedBytes {
		f.err = ErrTooLarge
	} else {
		f.err = f.ctx.Err()
	}
	return f.err == nil
}
