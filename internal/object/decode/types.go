package decode

import (
	"fmt"
	"reflect"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

func wanted(value jsonscan.Value, t reflect.Type) string {
	found := describeText(value)
	// For these, the JSON type may well be right and the value's form or size wrong.
	if specialTypes[t] != "" || (found == aNumber && reflect.Zero(t).CanInt()) {
		return describeType(t)
	}
	return describeType(t) + ", not " + found
}

func fits(value jsonscan.Value, t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[string]():
		return value.IsText()
	case reflect.TypeFor[int32](), reflect.TypeFor[int64]():
		_, err := strconv.ParseInt(string(value.Raw()), 10, t.Bits())
		return err == nil
	case reflect.TypeFor[resource.Quantity]():
		if jsonscan.IsOddQuantity(value.Text()) {
			return false
		}
	}
	return Plain(value.Raw(), reflect.New(t).Interface()) == nil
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
		return aNumber
	case t.Kind() == reflect.Slice:
		return "a list"
	case IsLeaf(t):
		return "a valid " + t.Name()
	default:
		return "an object"
	}
}

const aNumber = "a number"

func describeText(value jsonscan.Value) string {
	switch value.Raw()[0] {
	case '"':
		return "a string"
	case 't', 'f':
		return "a boolean"
	case '[':
		return "a list"
	case '{':
		return "an object"
	default:
		return aNumber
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
		return aNumber
	}
}
