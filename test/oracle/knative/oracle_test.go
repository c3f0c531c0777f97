package knative

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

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
	for number, rng := range run.Mutants() {
		kind, review, s := b.mutant(number, rng)
		c.compare(number, kind, review, s)
	}
	c.Report()
	if !run.IsCI() {
		return
	}
	for _, table := range [][]translation{translations, earlyStops, sideEffects} {
		for i := range table {
			if !c.used[&table[i]] {
				t.Errorf("no mutant needs the row %q %s", table[i].message, table[i].from)
			}
		}
	}
}

type comparison struct {
	*compare.Differences
	*matcher
	t   *testing.T
	set *validators.Set
}

func newComparison(t *testing.T) *comparison {
	return &comparison{run.Differences(t, nil), newMatcher(), t, ruletest.Set(t, knative.New(nil))}
}

func (c *comparison) compare(number int, kind string, review validators.Review, s settings) {
	verdict := c.set.Review(c.t.Context(), review)
	found, err := upstream(s.context(c.t), kind, review)
	refusal := found.Filter(apis.ErrorLevel)
	want := validators.Valid
	if err != nil || refusal != nil {
		want = validators.Invalid
	}
	c.Count(review, verdict, want == validators.Invalid, found)
	if verdict.Result != want {
		c.Add(number, fmt.Sprintf("VERDICT %s, upstream %s", verdict.Result, want), fmt.Sprint(err, refusal, verdict.Reason, verdict.Errors))
	}
	if err == nil {
		c.comparePaths(number, "error", verdict.Errors, refusal, refusal)
		c.comparePaths(number, "warning", verdict.Warnings, found.Filter(apis.WarningLevel), refusal)
	}
}

type place struct{ message, pattern string }

func (c *comparison) places(found *apis.FieldError) []place {
	var places []place
	for _, err := range found.WrappedErrors() {
		paths := err.Paths
		if len(paths) == 0 {
			paths = []string{""}
		}
		for _, path := range paths {
			places = append(places, place{err.Message, c.translate(err.Message, path)})
		}
	}
	return places
}

var index = regexp.MustCompile(`\[\d+\]`)

// comparePaths wants a finding for each of upstream's paths, and no other.
func (c *comparison) comparePaths(number int, level string, ours []validators.Finding, found, refusal *apis.FieldError) {
	theirs := c.places(found)
	for _, p := range theirs {
		if !slices.ContainsFunc(ours, func(f validators.Finding) bool { return c.matches(p.pattern, f.Field) }) &&
			!slices.ContainsFunc(ours, func(f validators.Finding) bool { return c.explains(sideEffects, p.message, p.pattern, f.Field) }) {
			c.Add(number, level+" only upstream: "+index.ReplaceAllString(p.pattern, "[]"), p.message)
		}
	}
	for _, f := range ours {
		if !slices.ContainsFunc(theirs, func(p place) bool { return c.matches(p.pattern, f.Field) }) &&
			!slices.ContainsFunc(c.places(refusal), func(p place) bool { return c.explains(earlyStops, p.message, p.pattern, f.Field) }) {
			c.Add(number, level+" only fieldgate: "+index.ReplaceAllString(f.Field, "[]"), f.Rule+": "+f.Message)
		}
	}
}
