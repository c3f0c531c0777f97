// Package validatortest tests a validator by its rules' examples, and by what must
// hold for any review.
package validatortest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/validators"
)

const updateVariable = "FIELDGATE_UPDATE"

// Examples tests that the sample is valid under every profile, that every rule in the
// package's source is listed, and that each has examples of both sorts that get what they say.
//
// It also compares their whole verdicts with the file testdata/NAME.golden. To write
// that file, run the test with FIELDGATE_UPDATE=1 in the environment.
func Examples(t testing.TB, validator validators.Validator) {
	t.Helper()
	set, d := setOf(t, validator)
	sample := set.Review(t.Context(), reviewOf(t, d, &validators.Rule{Profile: validators.Strict}, validators.Example{}))
	if sample.Result != validators.Valid {
		t.Errorf("the sample: want valid under strict, got %+v", sample)
	}
	declaredRulesAreListed(t, d)
	verdicts := record("sample", sample)
	for _, rule := range d.Rules {
		if rule.Summary == "" || strings.Contains(rule.Summary, "\n") {
			t.Errorf("%s needs a summary of one line", rule.ID)
		}
		if len(rule.Refuses) == 0 || len(rule.Accepts) == 0 {
			t.Errorf("%s needs a refused and an accepted example", rule.ID)
		}
		for i, e := range rule.Refuses {
			verdict := set.Review(t.Context(), reviewOf(t, d, rule, e))
			if !has(verdict, func(f validators.Finding) bool { return f.Rule == rule.ID && f.Field == e.Field }) {
				t.Errorf("%s, %q: want a finding at %q, got %+v", rule.ID, e.Change, e.Field, verdict)
			}
			verdicts += record(fmt.Sprintf("%s refuses[%d]", rule.ID, i), verdict)
		}
		for i, e := range rule.Accepts {
			verdict := set.Review(t.Context(), reviewOf(t, d, rule, e))
			if verdict.Result != validators.Valid || hasRule(verdict, rule.ID) {
				t.Errorf("%s, %q: want valid with no finding of this rule, got %+v", rule.ID, e.Change, verdict)
			}
			verdicts += record(fmt.Sprintf("%s accepts[%d]", rule.ID, i), verdict)
		}
	}
	compareWithFile(t, filepath.Join("testdata", d.Name+".golden"), verdicts)
}

// Reviews returns the reviews of all of a validator's examples: good seeds for
// mutation and fuzzing, since together they reach every rule.
func Reviews(t testing.TB, validator validators.Validator) []validators.Review {
	t.Helper()
	_, d := setOf(t, validator)
	var reviews []validators.Review
	for _, rule := range d.Rules {
		for _, e := range slices.Concat(rule.Refuses, rule.Accepts) {
			reviews = append(reviews, reviewOf(t, d, rule, e))
		}
	}
	return reviews
}

// declaredRulesAreListed reads the source, as nothing else knows of a rule that no
// list has. Reporting under one would make the object unchecked.
func declaredRulesAreListed(t testing.TB, d validators.Description) {
	t.Helper()
	declaration := regexp.MustCompile(`\bID:\s*"(` + d.Name + `/[^"]+)"`)
	// The pattern is well formed.
	files, _ := filepath.Glob("*.go")
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			if !slices.ContainsFunc(d.Rules, func(rule *validators.Rule) bool { return rule.ID == match[1] }) {
				t.Errorf("%s declares %s, which Describe does not list", file, match[1])
			}
		}
	}
}

// record writes a verdict for the golden file. One that is valid and has no findings needs no line.
func record(title string, verdict validators.Verdict) string {
	var lines string
	describe := func(severity string, findings []validators.Finding) {
		for _, f := range findings {
			age := ""
			if f.Preexisting {
				age = "preexisting "
			}
			lines += fmt.Sprintf("\t%s%s %s %s %s: %s\n", age, severity, f.Rule, f.Field, strings.TrimPrefix(string(f.Type), "FieldValue"), f.Message)
		}
	}
	describe("error", verdict.Errors)
	describe("warning", verdict.Warnings)
	if verdict.Result == validators.Valid && lines == "" {
		return ""
	}
	return fmt.Sprintf("%s: %s\n%s", title, verdict.Result, lines)
}

func compareWithFile(t testing.TB, path, got string) {
	t.Helper()
	if os.Getenv(updateVariable) != "" {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; to write it, run the test with %s=1", err, updateVariable)
	}
	// Git may have checked the file out with Windows line ends.
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s (-) and the examples' verdicts (+) differ; if that is meant, run the test with %s=1:\n%s", path, updateVariable, diff)
	}
}

func setOf(t testing.TB, validator validators.Validator) (*validators.Set, validators.Description) {
	t.Helper()
	set, err := validators.NewSet(validator)
	if err != nil {
		t.Fatal(err)
	}
	return set, set.Describe()[0]
}

func reviewOf(t testing.TB, d validators.Description, rule *validators.Rule, e validators.Example) validators.Review {
	t.Helper()
	review, err := example.Review(d, rule, e)
	if err != nil {
		t.Fatalf("example of %s: %v", rule.ID, err)
	}
	return review
}

func findingsOf(verdict validators.Verdict) []validators.Finding {
	return slices.Concat(verdict.Errors, verdict.Warnings)
}

func has(verdict validators.Verdict, matches func(validators.Finding) bool) bool {
	return slices.ContainsFunc(findingsOf(verdict), matches)
}

func hasRule(verdict validators.Verdict, id string) bool {
	return has(verdict, func(f validators.Finding) bool { return f.Rule == id })
}
