package ruletest

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

// Properties tests what must hold for any review: no panic, findings at real
// paths, one-line messages, no dependence on the order of keys, and no new error
// in an update that changes nothing. Give it the examples and seeded mutants.
func Properties(t *testing.T, validator validators.Validator, reviews []validators.Review) {
	t.Helper()
	if len(reviews) == 0 {
		t.Fatal("no reviews to test")
	}
	set := Set(t, validator)
	rng := rand.New(rand.NewPCG(1, 2))
	failures := 0
	for _, review := range reviews {
		for _, problem := range brokenProperties(t, set, rng, review) {
			t.Errorf("%s\nobject: %s", problem, review.Object)
			if failures++; failures == 10 {
				t.FailNow()
			}
		}
	}
}

func brokenProperties(t *testing.T, set *validators.Set, rng *rand.Rand, review validators.Review) []string {
	var object any
	if err := utiljson.Unmarshal(review.Object, &object); err != nil {
		t.Fatal(err)
	}
	var problems []string
	verdict := set.Review(t.Context(), review)
	if strings.Contains(verdict.Reason, "panicked") {
		problems = append(problems, verdict.Reason)
	}
	for _, f := range slices.Concat(verdict.Errors, verdict.Warnings) {
		if !IsRealPath(object, f.Field) {
			problems = append(problems, f.Rule+": no such place as "+f.Field)
		}
		if f.Message == "" || f.Message != printable.Text(f.Message) || strings.Contains(f.Message, "%!") {
			problems = append(problems, f.Rule+": malformed message "+strconv.Quote(f.Message))
		}
	}

	reordered := review
	reordered.Object = shuffled(t, rng, review.Object)
	if diff := cmp.Diff(verdict, set.Review(t.Context(), reordered)); diff != "" {
		problems = append(problems, "the order of keys changed the verdict:\n"+diff)
	}

	unchanged := review
	unchanged.Operation, unchanged.SubResource, unchanged.OldObject = validators.Update, "", review.Object
	after := set.Review(t.Context(), unchanged)
	for _, f := range slices.Concat(after.Errors, after.Warnings) {
		// An update without a resourceVersion is a fault of the request, not of the object.
		if !f.Preexisting && f.Field != "metadata.resourceVersion" {
			problems = append(problems, "an unchanged update has the new finding "+f.Rule+" at "+f.Field+": "+f.Message)
		}
	}
	return problems
}

// IsRealPath says whether a path exists in a decoded object, or names missing
// fields of an object that does. A list item cannot be missing.
func IsRealPath(object any, path string) bool {
	at := fieldpath.Resolve(object, path)
	if at.Missing == "" {
		return true
	}
	switch value := at.Value.(type) {
	case nil, map[string]any:
	case string:
		// Only a document embedded in a string has fields.
		if !strings.Contains(value, "kind") {
			return false
		}
	default:
		return false
	}
	for rest := at.Missing; rest != ""; {
		bracketed := rest[0] == '['
		var name string
		name, rest = fieldpath.Cut(rest)
		if _, err := strconv.Atoi(name); (bracketed && err == nil) || (!bracketed && name == "") {
			return false
		}
	}
	return true
}

func shuffled(t *testing.T, rng *rand.Rand, document json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	var parts [][]byte
	switch {
	case json.Unmarshal(document, &members) == nil && members != nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			name, err := json.Marshal(key)
			if err != nil {
				t.Fatal(err)
			}
			parts = append(parts, slices.Concat(name, []byte(":"), shuffled(t, rng, members[key])))
		}
		rng.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
	case json.Unmarshal(document, &items) == nil && items != nil:
		for _, item := range items {
			parts = append(parts, shuffled(t, rng, item))
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	default:
		return document
	}
}
