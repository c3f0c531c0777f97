package knative

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"knative.dev/pkg/apis"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
)

const ciMutants = 20_000

var run = compare.Flags(ciMutants)

func TestMutants(t *testing.T) {
	b, c := newBreeder(t), newComparison(t)
	for kind, mutator := range b.mutators {
		last := ciMutants - len(kindCycle) + slices.Index(kindCycle, kind)
		if fields := len(mutator.Patterns()); ordinal(last) < fields {
			t.Errorf("CI's mutants do not reach all %d fields of a %s", fields, kind)
		}
	}
	c.excuse = c.Excuses(allExcuses()...).Use
	for number, rng := range run.Mutants() {
		kind, review, s := b.mutant(number, rng)
		c.compare(number, kind, review, s)
	}
	c.Report()
}

type comparison struct {
	*compare.Differences
	t   *testing.T
	set *validators.Set
	// excuse counts the use of a table's row.
	excuse func(row string)
}

func newComparison(t *testing.T) *comparison {
	return &comparison{run.Differences(t, nil), t, ruletest.Set(t, knative.New(nil)), func(string) {}}
}

// refusal is an error or a warning of upstream's, at one path. Its kind may be empty.
type refusal struct {
	path    string
	kind    field.ErrorType
	message string
}

func (c *comparison) compare(number int, kind string, review validators.Review, s settings) {
	verdict := c.set.Review(c.t.Context(), review)
	w, undecodable := defaulted(s.context(c.t), kind, review)
	var byServer []refusal
	var found *apis.FieldError
	if undecodable == nil {
		// The server takes no metadata from a status write.
		if review.SubResource == "" {
			byServer = w.throughServer(c.t)
		}
		found = w.object.Validate(w.within(w.settings))
	}
	want := validators.Valid
	if undecodable != nil || len(byServer) > 0 || found.Filter(apis.ErrorLevel) != nil {
		want = validators.Invalid
	}
	c.Count(review, verdict, want == validators.Invalid, fmt.Sprint(undecodable, byServer, found))
	if verdict.Result != want {
		c.Add(number, fmt.Sprintf("VERDICT %s, upstream %s", verdict.Result, want), fmt.Sprint(undecodable, byServer, found.Filter(apis.ErrorLevel), verdict.Reason, verdict.Errors))
	}
	if undecodable == nil {
		found = w.thorough(found)
		c.compareFindings(number, "error", w, verdict.Errors, append(byServer, refusalsIn(found.Filter(apis.ErrorLevel))...))
		c.compareFindings(number, "warning", w, verdict.Warnings, refusalsIn(found.Filter(apis.WarningLevel)))
	}
}

func refusalsIn(found *apis.FieldError) (refusals []refusal) {
	for _, err := range found.WrappedErrors() {
		if len(err.Paths) == 0 {
			err.Paths = []string{""}
		}
		for _, path := range err.Paths {
			refusals = append(refusals, refusal{path, typeOf(err.Message), err.Message})
		}
	}
	return refusals
}

var index = regexp.MustCompile(`\[\d+\]`)

// compareFindings wants a finding for each of upstream's paths and types, and no other.
func (c *comparison) compareFindings(number int, level string, w write, ours []validators.Finding, reported []refusal) {
	var theirs []refusal
	for _, r := range reported {
		theirs = append(theirs, c.relocate(w, r)...)
	}
	for _, r := range theirs {
		if !slices.ContainsFunc(ours, func(f validators.Finding) bool { return c.agree(f, r) }) &&
			!slices.ContainsFunc(ours, func(f validators.Finding) bool { return c.explains(repeats, r, f) }) {
			c.Add(number, fmt.Sprint(level, " only upstream: ", index.ReplaceAllString(r.path, "[]"), " ", string(r.kind)), r.message)
		}
	}
	for _, f := range ours {
		if !slices.ContainsFunc(theirs, func(r refusal) bool { return c.agree(f, r) }) &&
			!slices.ContainsFunc(theirs, func(r refusal) bool { return c.explains(earlyStops, r, f) }) {
			c.Add(number, fmt.Sprint(level, " only fieldgate: ", index.ReplaceAllString(f.Field, "[]"), " ", string(f.Type)), f.Rule+": "+f.Message)
		}
	}
}
