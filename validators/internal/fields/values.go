package fields

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Number is the type of a numeric field.
type Number interface {
	~int | ~int32 | ~int64 | ~float32 | ~float64
}

// Present wants text that is not empty.
func Present[T ~string](f Field, text T) bool {
	if text == "" {
		f.Required("must be set")
	}
	return text != ""
}

// AtLeast wants a number of least or more.
func AtLeast[T Number](f Field, value *T, least T) bool {
	if value != nil && *value < least {
		f.Invalid("must be %v or more", least)
		return false
	}
	return true
}

// Between wants a number from least to most.
func Between[T Number](f Field, value *T, least, most T) bool {
	if value != nil && (*value < least || *value > most) {
		f.Invalid("must be from %v to %v", least, most)
		return false
	}
	return true
}

// DurationAtLeast wants a duration of least or longer.
func DurationAtLeast(f Field, value *metav1.Duration, least time.Duration) bool {
	if value != nil && value.Duration < least {
		f.Invalid("must be %s or longer", Brief(least))
		return false
	}
	return true
}

// DurationBetween wants a duration from least to most.
func DurationBetween(f Field, value *metav1.Duration, least, most time.Duration) bool {
	if value != nil && (value.Duration < least || value.Duration > most) {
		f.Invalid("must be from %s to %s", Brief(least), Brief(most))
		return false
	}
	return true
}

// PositiveDuration wants a duration that is longer than none.
func PositiveDuration(f Field, value *metav1.Duration) bool {
	if value != nil && value.Duration <= 0 {
		f.Invalid("must be longer than 0s")
		return false
	}
	return true
}

// NonNegativeQuantity wants a quantity of 0 or more.
func NonNegativeQuantity(f Field, value *resource.Quantity) bool {
	if value != nil && value.Sign() < 0 {
		f.Invalid("must be 0 or more")
		return false
	}
	return true
}

// OneOf wants one of a fixed set of values.
func OneOf[T ~string](f Field, value *T, choices ...T) bool {
	if value != nil && !slices.Contains(choices, *value) {
		f.NotSupported("must be %s", List(choices, "or"))
		return false
	}
	return true
}

// MaxItems wants a list that is no longer than the limit.
func MaxItems(f Field, length, limit int) bool {
	if length > limit {
		f.Report(field.ErrorTypeTooMany, "has %d items; at most %d are allowed", length, limit)
	}
	return length <= limit
}

// Unchanged wants a value to stay as it was. It quotes the old one, which must not be secret.
func Unchanged[T any](f Field, value, old T) bool {
	if Same(value, old) {
		return true
	}
	if text, err := json.Marshal(old); err == nil && string(text) != "null" {
		f.Invalid("cannot be changed; keep %s", text)
	} else {
		f.Invalid("cannot be added later; leave it unset")
	}
	return false
}

// Same is Kubernetes' equality: times are instants, and a missing list is an empty one.
func Same[T any](a, b T) bool {
	return equality.Semantic.DeepEqual(a, b)
}

// Seen finds the repeats in a list.
type Seen map[string]struct{}

// Repeats records a value, and says whether it was there before.
func (s Seen) Repeats(value string) bool {
	_, repeated := s[value]
	s[value] = struct{}{}
	return repeated
}

// List writes "a, b or c" for a message.
func List[T ~string](items []T, conjunction string) string {
	var text strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			text.WriteString(" " + conjunction + " ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(string(item))
	}
	return text.String()
}

// Brief writes 24h for 24h0m0s.
func Brief(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
