package builtin_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/builtin"
	"github.com/fieldgate/fieldgate/internal/gatekeeper/embedded"
	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
)

var (
	mutants = flag.Int("mutants", 300, "how many damaged examples to try for each validator")
	seed    = flag.Uint64("seed", 1, "the seed of the damage")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSet(t *testing.T) *validators.Set {
	crds := customresource.NewCatalog()
	if err := crds.Put(ruletest.JSON(t, string(must(os.ReadFile("../../examples/customresource/crd.yaml"))))); err != nil {
		t.Fatal(err)
	}
	now := time.Now()
	return must(builtin.NewSet(builtin.Options{CRDs: crds, Now: func() time.Time { return now }}))
}

// oddValues are of every JSON type, and hold what Gatekeeper is known to mangle.
var oddValues = []string{
	`null`, `true`, `0`, `-1`, `0.5`, `1000000`, `1000660000`, `9007199254740991`, `""`, `"a\u007fb"`, `"line\nbreak"`, `"<&>\u2028"`,
	`"\ud83c\udff4\udb40\udc67\udb40\udc7f"`, `[]`, `[null]`, `["a", 1]`, `[{}]`, `{}`, `{"a.b": {"c[0]": 1}}`,
}

// damage replaces, adds or removes one value, whatever its type should be.
func damage(rng *rand.Rand, node any) any {
	odd := json.RawMessage(oddValues[rng.IntN(len(oddValues))])
	switch node := node.(type) {
	case map[string]any:
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(node)), func(key string) bool {
			// Gatekeeper routes by these, and the templates leave out the last.
			return slices.Contains([]string{"apiVersion", "kind", "namespace", "managedFields"}, key)
		})
		if len(keys) == 0 || rng.IntN(12) == 0 {
			node["odd\x7f"] = odd
		} else if key := keys[rng.IntN(len(keys))]; rng.IntN(8) == 0 && key != "metadata" {
			node[key] = odd
		} else {
			node[key] = damage(rng, node[key])
		}
		return node
	case []any:
		if len(node) > 0 && rng.IntN(6) > 0 {
			i := rng.IntN(len(node))
			node[i] = damage(rng, node[i])
			return node
		}
		return append(node, odd)
	default:
		return odd
	}
}

func damagedExamples(d validators.Description) []validators.Review {
	var examples []validators.Review
	for _, rule := range d.Rules {
		for _, e := range slices.Concat(rule.Refuses, rule.Accepts) {
			examples = append(examples, must(example.Review(d, rule, e)))
		}
	}
	rng := rand.New(rand.NewPCG(*seed, 0))
	reviews := make([]validators.Review, *mutants)
	for i := range reviews {
		reviews[i] = examples[rng.IntN(len(examples))]
		var object any
		if err := utiljson.Unmarshal(reviews[i].Object, &object); err != nil {
			panic(err)
		}
		for range rng.IntN(3) {
			object = damage(rng, object)
		}
		reviews[i].Object, reviews[i].Parameters = must(json.Marshal(object)), json.RawMessage(`{"profile": "strict"}`)
	}
	return reviews
}

func TestDamagedObjectsGetFindingsAtRealPaths(t *testing.T) {
	set := newSet(t)
	for _, d := range set.Describe() {
		t.Run(d.Name, func(t *testing.T) {
			refused := 0
			for _, review := range damagedExamples(d) {
				verdict := set.Review(t.Context(), review)
				if strings.Contains(verdict.Reason, "panicked") {
					t.Errorf("%s\n%s", verdict.Reason, review.Object)
				}
				if verdict.Result == validators.Invalid {
					refused++
				}
				var object any
				if err := utiljson.Unmarshal(review.Object, &object); err != nil {
					t.Fatal(err)
				}
				for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
					if !ruletest.IsRealPath(object, f.Field) {
						t.Errorf("%s: no such place as %s\n%s", f.Rule, f.Field, review.Object)
					}
				}
			}
			if refused < *mutants/4 {
				t.Errorf("only %d of %d were refused, so this shows little", refused, *mutants)
			}
		})
	}
}

func TestTheVerdictThroughRegoIsTheDirectOne(t *testing.T) {
	set := newSet(t)
	kinds := map[string]string{
		"customresource": "FieldgateCustomResource", "eviction": "FieldgateEviction", "gardenlet": "FieldgateGardenlet",
		"knative": "FieldgateKnative", "kubernetes": "FieldgateKubernetes", "shoot": "FieldgateShoot",
	}
	for _, d := range set.Describe() {
		t.Run(d.Name, func(t *testing.T) {
			constraint := fmt.Appendf(nil, `{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: %s, metadata: {name: all}, spec: {
  parameters: {profile: strict, reportWarnings: true}, enforcementAction: scoped,
  scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: validation.gatekeeper.sh}]}]}}`, kinds[d.Name])
			gatekeeper := must(embedded.Start(t.Context(), set, [][]byte{constraint}, nil))
			defer gatekeeper.Close()

			refused := 0
			for _, review := range damagedExamples(d) {
				// An example's related objects cannot travel through Rego.
				review.World = nil
				verdict := set.Review(t.Context(), review)
				if verdict.Result == validators.Unchecked || strings.Contains(string(review.Object), "deletionTimestamp") ||
					strings.Contains(string(review.Object), "managedFields") {
					// The templates have rules of their own for these, and tests for those.
					continue
				}
				var got []string
				for _, violation := range must(gatekeeper.Evaluate(t.Context(), review)) {
					got = append(got, violation.Message)
				}
				want := violationsFor(verdict)
				if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
					t.Errorf("direct (-) and through Rego (+):\n%s\n%s", diff, review.Object)
				}
				refused += min(len(want), 1)
			}
			if refused == 0 || refused == *mutants {
				t.Errorf("%d of %d were refused, so this shows little", refused, *mutants)
			}
		})
	}
}

func violationsFor(verdict validators.Verdict) []string {
	var messages []string
	for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
		if !f.Preexisting {
			messages = append(messages, strings.Map(func(r rune) rune {
				if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
					return ' '
				}
				return r
			}, f.Rule+": "+f.Field+": "+f.Message))
		}
	}
	slices.Sort(messages)
	return slices.Compact(messages)
}
