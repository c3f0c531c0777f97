package decode

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// Fields are the JSON members of a struct type, those of embedded structs included.
type Fields struct {
	// Names is sorted.
	Names []string
	Types map[string]reflect.Type
}

var fieldsByType sync.Map

// FieldsOf returns the members of a struct type. The result must not be changed.
func FieldsOf(t reflect.Type) *Fields {
	if cached, found := fieldsByType.Load(t); found {
		return cached.(*Fields)
	}
	own, types := map[string]reflect.Type{}, map[string]reflect.Type{}
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case name == "" && f.Anonymous && inner.Kind() == reflect.Struct:
			maps.Copy(types, FieldsOf(inner).Types)
		case name == "-" || !f.IsExported():
		case name == "":
			own[f.Name] = f.Type
		default:
			own[name] = f.Type
		}
	}
	maps.Copy(types, own)
	fields := &Fields{Names: slices.Sorted(maps.Keys(types)), Types: types}
	fieldsByType.Store(t, fields)
	return fields
}

// FieldNames implements [suggest.Schema].
func (f *Fields) FieldNames() []string { return f.Names }

// Inside implements [suggest.Schema].
func (f *Fields) Inside(name string) (inner suggest.Schema, hasItems bool) {
	for t := f.Types[name]; t.Kind() == reflect.Pointer || !IsLeaf(t); t = t.Elem() {
		if t.Kind() == reflect.Struct {
			return FieldsOf(t), hasItems
		}
		hasItems = hasItems || t.Kind() != reflect.Pointer
	}
	return nil, false
}

var leavesByType sync.Map

// IsLeaf says whether a type, not a pointer, is decoded as a whole.
func IsLeaf(t reflect.Type) bool {
	cached, found := leavesByType.Load(t)
	if !found {
		cached, _ = leavesByType.LoadOrStore(t, isLeaf(t))
	}
	return cached.(bool)
}

func isLeaf(t reflect.Type) bool {
	if pointer := reflect.PointerTo(t); pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return true
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return false
	case reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8
	default:
		return true
	}
}

func hasOnlyLeaves(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for _, member := range FieldsOf(t).Types {
		for member.Kind() == reflect.Pointer {
			member = member.Elem()
		}
		if !IsLeaf(member) {
			return false
		}
	}
	return true
}
