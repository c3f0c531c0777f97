package mutate

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/fieldgate/fieldgate/internal/object/decode"
)

var (
	texts = []any{
		"", "", "a", "web", "web", "other", "Not Valid!", "UPPER", "a.b", "a/b", "a--b", "-a", "/srv", "1", "true", "*", " ",
		"example.com/name", "https://example.com", "10.0.0.0/8", strings.Repeat("a", 64), strings.Repeat("a", 254),
	}
	integers = []int64{-1, 0, 0, 1, 1, 2, 5, 10, 50, 100, 101, 1000, 65535, 65536, math.MaxInt32}
	times    = []any{"2020-01-01T00:00:00Z", "2026-06-01T12:00:00Z", "2099-01-01T00:00:00Z"}

	specialValues = map[reflect.Type][]any{
		reflect.TypeFor[resource.Quantity]():    {"0", "-1", "1", "100m", "2", "1Mi", "1Gi", "500Gi"},
		reflect.TypeFor[metav1.Duration]():      {"0s", "-1s", "1s", "30s", "5m", "1h", "24h", "720h", "9000h"},
		reflect.TypeFor[metav1.Time]():          times,
		reflect.TypeFor[metav1.MicroTime]():     {"2026-06-01T12:00:00.000000Z"},
		reflect.TypeFor[intstr.IntOrString]():   {int64(-1), int64(0), int64(1), int64(8080), int64(70000), "", "0%", "50%", "101%", "http", "5"},
		reflect.TypeFor[runtime.RawExtension](): {map[string]any{}, map[string]any{"apiVersion": "example.com/v1", "kind": "Settings"}},
		reflect.TypeFor[metav1.FieldsV1]():      {map[string]any{}},
		reflect.TypeFor[[]byte]():               {"", "YQ=="},
	}
)

// generate makes a value for the site, with at most depth levels below it filled in.
func (s *site) generate(rng *rand.Rand, depth int) any {
	switch {
	case len(s.values) > 0 && rng.IntN(5) > 0:
		return runtime.DeepCopyJSONValue(pick(rng, s.values))
	case decode.IsLeaf(s.t):
		return generateLeaf(rng, s.t)
	case s.t.Kind() == reflect.Slice:
		items := []any{}
		for _, item := range s.children {
			for range rng.IntN(3) {
				items = append(items, item.generate(rng, depth))
			}
		}
		return items
	}
	members := map[string]any{}
	for _, child := range s.children {
		if s.t.Kind() == reflect.Map {
			for range rng.IntN(3) {
				members[s.generateKey(rng)] = child.generate(rng, depth)
			}
		} else if depth > 0 && rng.IntN(len(s.children)+2) < 3 {
			members[child.name] = child.generate(rng, depth-1)
		}
	}
	return members
}

func (s *site) generateKey(rng *rand.Rand) string {
	choices := texts
	if len(s.keys) > 0 && rng.IntN(5) > 0 {
		choices = s.keys
	}
	key, _ := pick(rng, choices).(string)
	return key
}

func generateLeaf(rng *rand.Rand, t reflect.Type) any {
	if special, found := specialValues[t]; found {
		return runtime.DeepCopyJSONValue(pick(rng, special))
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return pick(rng, texts)
	case t.Kind() == reflect.Bool:
		return rng.IntN(2) == 0
	case zero.CanInt():
		return pick(rng, integers)
	case zero.CanUint():
		return pick(rng, integers[1:])
	case zero.CanFloat():
		return pick(rng, []float64{-0.5, 0, 0.5, 1, 1.5, 100})
	default:
		// A type with a decoder of its own needs a hint.
		return nil
	}
}
