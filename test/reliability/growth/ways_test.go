package growth

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

// growth is one way to make a sample larger, in proportion to n.
type growth struct {
	name   string
	review func(n int) validators.Review
}

// bytesPerItem makes a string grow about as fast as a list.
const bytesPerItem = 32

// growthsOf grows each list, map and string that any example of a validator has.
func growthsOf(t testing.TB, validator validators.Validator) []growth {
	var growths []growth
	seen := map[string]bool{}
	for _, review := range validatortest.Reviews(t, validator) {
		var object map[string]any
		if err := utiljson.Unmarshal(review.Object, &object); err != nil {
			t.Fatal(err)
		}
		add := func(name string, grown func(n int) any) {
			if name = fmt.Sprint(object["kind"], " ", name); !seen[name] {
				seen[name] = true
				growths = append(growths, growth{name, func(n int) validators.Review {
					larger := review
					larger.Object = Must(json.Marshal(grown(n)))
					return larger
				}})
			}
		}
		lists := 0
		eachValue(object, "", func(value any) any { return value }, func(path string, value any, with func(any) any) {
			if _, isList := value.([]any); isList {
				lists++
			}
			for how, grow := range waysToGrow(value) {
				add(path+": "+how, func(n int) any { return with(grow(n)) })
			}
		})
		// A rule that searches one list for each item of another shows only when both grow.
		add(fmt.Sprintf("all %d lists at once", lists), func(n int) any { return withAllListsGrown(object, n/4) })
	}
	slices.SortFunc(growths, func(a, b growth) int { return strings.Compare(a.name, b.name) })
	return growths
}

// eachValue visits a tree. with returns a copy of the whole object that has another value there.
func eachValue(value any, path string, with func(any) any, visit func(path string, value any, with func(any) any)) {
	visit(path, value, with)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			eachValue(value[key], path+"."+key, func(member any) any {
				changed := maps.Clone(value)
				changed[key] = member
				return with(changed)
			}, visit)
		}
	case []any:
		for i, item := range value {
			eachValue(item, path+"[]", func(item any) any {
				changed := slices.Clone(value)
				changed[i] = item
				return with(changed)
			}, visit)
		}
	}
}

func waysToGrow(value any) map[string]func(n int) any {
	switch value := value.(type) {
	case string:
		return map[string]func(int) any{"repeated": func(n int) any {
			return value + strings.Repeat(value+",", n*bytesPerItem/(len(value)+1))
		}}
	case []any:
		if len(value) == 0 {
			return nil
		}
		return map[string]func(int) any{
			"copies":   func(n int) any { return slices.Concat(value, slices.Repeat(value[:1], n)) },
			"variants": func(n int) any { return slices.Concat(value, variants(value[0], n)) },
		}
	case map[string]any:
		if len(value) == 0 {
			return nil
		}
		first := slices.Min(slices.Collect(maps.Keys(value)))
		return map[string]func(int) any{"more keys": func(n int) any {
			larger := maps.Clone(value)
			for i := range n {
				larger[first+strconv.Itoa(i)] = withoutChildren(value[first])
			}
			return larger
		}}
	}
	return nil
}

func withoutChildren(value any) any {
	if _, isMap := value.(map[string]any); isMap {
		return map[string]any{}
	}
	return value
}

// variants differ in their own strings and numbers, so that their names are unique.
func variants(item any, n int) []any {
	vary := func(value any, i int) any {
		switch value := value.(type) {
		case string:
			return value + strconv.Itoa(i)
		case int64:
			return value + int64(i)
		}
		return value
	}
	items := make([]any, n)
	for i := range items {
		items[i] = vary(item, i+1)
		if members, isMap := item.(map[string]any); isMap {
			varied := map[string]any{}
			for key, member := range members {
				varied[key] = vary(member, i+1)
			}
			items[i] = varied
		}
	}
	return items
}

// withAllListsGrown adds plain variants to a list, and grows the lists in its first items only.
func withAllListsGrown(value any, n int) any {
	switch value := value.(type) {
	case map[string]any:
		larger := map[string]any{}
		for key, member := range value {
			larger[key] = withAllListsGrown(member, n)
		}
		return larger
	case []any:
		if len(value) > 0 {
			return slices.Concat([]any{withAllListsGrown(value[0], n)}, value[1:], variants(value[0], n))
		}
	}
	return value
}
