package decode

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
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

// IsLeaf says whether a type, not a pointer, is decoded as a whole.
func IsLeaf(t reflect.Type) bool {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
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
