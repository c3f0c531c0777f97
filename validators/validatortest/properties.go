package validatortest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

// Properties tests what must hold for any review. Give it [Reviews] and seeded mutants.
//
//   - It gets a verdict: unchecked, which a panic also gives, is a failure.
//   - Each finding has a one-line message, and a field that the object has or could have.
//   - The order of keys does not matter.
//   - An update that changes nothing has no new finding.
//   - Exempting a rule removes no other rule's findings.
func Properties(t testing.TB, validator validators.Validator, reviews []validators.Review) {
	t.Helper()
	s := newSubject(t, validator)
	skipped := 0
	for _, review := range reviews {
		switch verdict := s.review(review); verdict.Result {
		case validators.Skipped:
			skipped++
		case validators.Unchecked:
			s.fail(review, "unchecked: %s", verdict.Reason)
		case validators.Valid, validators.Invalid:
			s.findingsAreWellFormed(review, verdict)
			s.keyOrderDoesNotMatter(review, verdict)
			s.unchangedUpdateHasNothingNew(review)
			s.exemptionsAreIndependent(review, verdict)
		}
	}
	if 2*skipped >= len(reviews) {
		t.Errorf("only %d of %d reviews were judged, so this shows little", len(reviews)-skipped, len(reviews))
	}
}

// subject is a validator under test.
type subject struct {
	validators.Description
	t        testing.TB
	set      *validators.Set
	rng      *rand.Rand
	failures int
	// probed holds the missing fields that have been tried.
	probed map[string]bool
}

func newSubject(t testing.TB, validator validators.Validator) *subject {
	t.Helper()
	set, d := setOf(t, validator)
	return &subject{t: t, set: set, Description: d, rng: rand.New(rand.NewPCG(1, 2)), probed: map[string]bool{}}
}

const maxFailures = 10

func (s *subject) review(review validators.Review) validators.Verdict {
	return s.set.Review(s.t.Context(), review)
}

func (s *subject) fail(review validators.Review, format string, args ...any) {
	s.t.Helper()
	s.t.Errorf("%s\nreview: %s", fmt.Sprintf(format, args...), s.encode(review))
	if s.failures++; s.failures == maxFailures {
		s.t.FailNow()
	}
}

func (s *subject) findingsAreWellFormed(review validators.Review, verdict validators.Verdict) {
	for _, f := range findingsOf(verdict) {
		if !s.isRealPath(review, f.Field) {
			s.fail(review, "%s: no such place as %s", f.Rule, f.Field)
		}
		if f.Message == "" || f.Message != printable.Text(f.Message) || strings.Contains(f.Message, "%!") {
			s.fail(review, "%s: malformed message %q", f.Rule, f.Message)
		}
	}
}

func (s *subject) keyOrderDoesNotMatter(review validators.Review, verdict validators.Verdict) {
	review.Object = s.shuffled(review.Object)
	if diff := cmp.Diff(verdict, s.review(review)); diff != "" {
		s.fail(review, "the order of keys changed the verdict:\n%s", diff)
	}
}

func (s *subject) unchangedUpdateHasNothingNew(review validators.Review) {
	review.Operation, review.SubResource, review.OldObject = validators.Update, "", review.Object
	verdict := s.review(review)
	if verdict.Result == validators.Unchecked {
		s.fail(review, "an unchanged update is unchecked: %s", verdict.Reason)
	}
	for _, f := range findingsOf(verdict) {
		// An update without a resourceVersion is a fault of the request, not of the object.
		if !f.Preexisting && f.Field != "metadata.resourceVersion" {
			s.fail(review, "an unchanged update has the new finding %s at %s: %s", f.Rule, f.Field, f.Message)
		}
	}
}

func (s *subject) exemptionsAreIndependent(review validators.Review, verdict validators.Verdict) {
	byRule := map[string][]validators.Finding{}
	for _, f := range findingsOf(verdict) {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	if len(byRule) < 2 {
		return
	}
	for _, exempt := range slices.Sorted(maps.Keys(byRule)) {
		after := s.review(s.exempting(review, exempt))
		for _, f := range findingsOf(verdict) {
			if f.Rule != exempt && !has(after, func(kept validators.Finding) bool { return kept.Rule == f.Rule && kept.Field == f.Field }) {
				s.fail(review, "exempting %s removes %s at %s", exempt, f.Rule, f.Field)
			}
		}
	}
}

func (s *subject) exempting(review validators.Review, id string) validators.Review {
	parameters := s.parametersOf(review)
	exempt, _ := parameters["exempt"].([]any)
	parameters["exempt"] = append(exempt, id)
	review.Parameters = s.encode(parameters)
	return review
}

func (s *subject) parametersOf(review validators.Review) map[string]any {
	if parameters, given := s.decode(review.Parameters).(map[string]any); given {
		return parameters
	}
	return map[string]any{}
}

func (s *subject) decode(document json.RawMessage) (tree any) {
	if len(document) == 0 {
		return nil
	}
	if err := utiljson.Unmarshal(document, &tree); err != nil {
		s.t.Fatal(err)
	}
	return tree
}

func (s *subject) encode(value any) json.RawMessage {
	document, err := json.Marshal(value)
	if err != nil {
		s.t.Fatal(err)
	}
	return document
}

func (s *subject) shuffled(document json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	var parts [][]byte
	switch {
	case json.Unmarshal(document, &members) == nil && members != nil:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			parts = append(parts, slices.Concat(s.encode(key), []byte(":"), s.shuffled(members[key])))
		}
		s.rng.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
	case json.Unmarshal(document, &items) == nil && items != nil:
		for _, item := range items {
			parts = append(parts, s.shuffled(item))
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	default:
		return document
	}
}
