package shoot

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

// section checks the optional fields of one object under one rule. An unset field passes.
type section struct {
	*validators.Check
	rule *validators.Rule
	at   *field.Path
}

func (c *check) section(rule *validators.Rule, at *field.Path) section {
	return section{c.Check, rule, at}
}

func (s section) child(name string, more ...string) section {
	return section{s.Check, s.rule, s.at.Child(name, more...)}
}

func (s section) invalid(name, format string, args ...any) {
	s.Invalid(s.rule, s.at.Child(name), format, args...)
}

func (s section) forbidden(name, format string, args ...any) {
	s.Forbidden(s.rule, s.at.Child(name), format, args...)
}

func (s section) required(name, format string, args ...any) {
	s.Required(s.rule, s.at.Child(name), format, args...)
}

type number interface {
	int32 | int64 | float64
}

func atLeast[T number](s section, name string, value *T, least T) {
	if value != nil && *value < least {
		s.invalid(name, "must be %v or more", least)
	}
}

func between[T number](s section, name string, value *T, least, most T) {
	if value != nil && (*value < least || *value > most) {
		s.invalid(name, "must be from %v to %v", least, most)
	}
}

func oneOf[T ~string](s section, name string, value *T, allowed ...T) {
	if value != nil && !slices.Contains(allowed, *value) {
		gardener.OneOf(s.Check, s.rule, s.at.Child(name), *value, allowed...)
	}
}

func (s section) lastsAtLeast(name string, value *metav1.Duration, least time.Duration) {
	if value != nil && value.Duration < least {
		s.invalid(name, "must be %s or longer", brief(least))
	}
}

func (s section) lastsBetween(name string, value *metav1.Duration, least, most time.Duration) {
	if value != nil && (value.Duration < least || value.Duration > most) {
		s.invalid(name, "must be from %s to %s", brief(least), brief(most))
	}
}

func (s section) lastsAtAll(name string, value *metav1.Duration) {
	if value != nil && value.Duration <= 0 {
		s.invalid(name, "must be longer than 0s")
	}
}

func (s section) amount(name string, value *resource.Quantity) {
	if value != nil && value.Sign() < 0 {
		s.invalid(name, "must be 0 or more")
	}
}

// unchanged compares a scalar, or what a pointer to one holds.
func unchanged[T any](s section, name string, value, old T) {
	if reflect.DeepEqual(value, old) {
		return
	}
	if text, err := json.Marshal(old); err == nil && string(text) != "null" {
		s.invalid(name, "cannot be changed; keep %s", text)
	} else {
		s.invalid(name, "cannot be added later; leave it unset")
	}
}

// brief writes 24h for 24h0m0s.
func brief(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// valueOf is what a pointer holds, or the zero value.
func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// ensure makes an optional field exist.
func ensure[T any](pointer **T) *T {
	if *pointer == nil {
		*pointer = new(T)
	}
	return *pointer
}

// inherit fills a field that is unset.
func inherit[T comparable](value *T, from T) {
	var unset T
	if *value == unset {
		*value = from
	}
}

var equalities = func() conversion.Equalities {
	e := equality.Semantic.Copy()
	if err := e.AddFunc(sameDocument); err != nil {
		panic(err)
	}
	return e
}()

// same is Kubernetes' equality, with embedded documents compared by content.
func same[T any](a, b T) bool {
	return equalities.DeepEqual(a, b)
}

func sameDocument(a, b runtime.RawExtension) bool {
	var x, y any
	return bytes.Equal(a.Raw, b.Raw) || (json.Unmarshal(a.Raw, &x) == nil && json.Unmarshal(b.Raw, &y) == nil && reflect.DeepEqual(x, y))
}
