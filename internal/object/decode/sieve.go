package decode

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// sieve removes from a JSON tree what does not fit a Go type.
type sieve struct {
	findUnknown bool
	faults      []Fault
}

// keep returns the value without what does not fit, or nil if it does not fit at all.
func (s *sieve) keep(value any, t reflect.Type, at *field.Path) any {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	members, isObject := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case value == nil:
	case IsLeaf(t):
		if !fits(value, t) {
			return s.refuse(value, t, at)
		}
	case t.Kind() == reflect.Struct && isObject:
		s.keepFields(members, FieldsOf(t), at)
	case t.Kind() == reflect.Map && isObject:
		for key, member := range members {
			members[key] = s.keep(member, t.Elem(), at.Key(key))
			if member != nil && members[key] == nil && IsLeaf(t.Elem()) && t.Elem().Kind() == reflect.Struct {
				// Null would decode as a zero quantity, which rules would compare.
				delete(members, key)
			}
		}
	case t.Kind() == reflect.Slice && isList:
		for i, item := range items {
			items[i] = s.keep(item, t.Elem(), at.Index(i))
		}
	default:
		return s.refuse(value, t, at)
	}
	return value
}

func (s *sieve) keepFields(members map[string]any, fields *Fields, at *field.Path) {
	for name, member := range members {
		var kept any
		if t, known := fields.Types[name]; known {
			kept = s.keep(member, t, at.Child(name))
		} else if s.findUnknown {
			s.faults = append(s.faults, Fault{Path: fieldpath.Member(at, name), Name: name, Known: fields.Names})
		}
		if kept == nil {
			delete(members, name)
		}
	}
}

func (s *sieve) refuse(value any, t reflect.Type, at *field.Path) any {
	wanted := describeType(t)
	_, isNumber := value.(json.Number)
	// For these, the JSON type may well be right and the value's form or size wrong.
	wrongForm := specialTypes[t] != "" || (isNumber && reflect.Zero(t).CanInt())
	if !wrongForm {
		wanted += ", not " + Describe(value)
	}
	s.faults = append(s.faults, Fault{Path: at, Wanted: wanted})
	return nil
}

func fits(value any, t reflect.Type) bool {
	text, err := json.Marshal(value)
	if err != nil {
		return false
	}
	if t == reflect.TypeFor[resource.Quantity]() && jsonscan.IsOddQuantity([]byte(strings.Trim(string(text), `"`))) {
		return false
	}
	return Plain(text, reflect.New(t).Interface()) == nil
}

var specialTypes = map[reflect.Type]string{
	reflect.TypeFor[resource.Quantity]():  "a quantity such as 100m or 2Gi",
	reflect.TypeFor[metav1.Duration]():    "a duration such as 90s or 1h30m",
	reflect.TypeFor[metav1.Time]():        "a time such as 2026-01-31T09:00:00Z",
	reflect.TypeFor[metav1.MicroTime]():   "a time such as 2026-01-31T09:00:00.000000Z",
	reflect.TypeFor[intstr.IntOrString](): "a 32-bit integer or a string",
	reflect.TypeFor[[]byte]():             "a string in base64",
}

func describeType(t reflect.Type) string {
	if special, found := specialTypes[t]; found {
		return special
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt():
		return fmt.Sprintf("a %d-bit integer", t.Bits())
	case zero.CanUint():
		return fmt.Sprintf("an unsigned %d-bit integer", t.Bits())
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Slice:
		return "a list"
	case IsLeaf(t):
		return "a valid " + t.Name()
	default:
		return "an object"
	}
}

// Describe names the type of a JSON value, without quoting the value.
func Describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	default:
		return "a number"
	}
}
