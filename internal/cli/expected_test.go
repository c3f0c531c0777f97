package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
)

// expectedTopics are those of inputs/expected.jsonl that the command gets right.
var expectedTopics = []string{"faults", "kubernetes", "landscape", "repositories", "upgrades"}

// expectation is one run of check in the folder inputs.
type expectation struct {
	Topic, Source string
	Args          []string
	Exit          *int
	// Subject is an object as Kind/name. Result has the results that are right for it.
	Subject string
	Result  []string
	// Errors, Warnings and Waived are fields that the subject's findings name, or lie under.
	Errors, Warnings, Waived []string
	Says, Never              string
}

func TestExpectedRuns(t *testing.T) {
	t.Chdir(ruletest.Testdata(t, "inputs"))
	lines, err := os.ReadFile("expected.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	runs := map[string]int{}
	decoder := json.NewDecoder(bytes.NewReader(lines))
	decoder.DisallowUnknownFields()
	for decoder.More() {
		var want expectation
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if slices.Contains(expectedTopics, want.Topic) {
			runs[want.Topic]++
			t.Run(strings.Join(want.Args, " "), want.test)
		}
	}
	if len(runs) != len(expectedTopics) {
		t.Errorf("not all of %v have runs: %v", expectedTopics, runs)
	}
}

func (want expectation) test(t *testing.T) {
	for _, format := range report.Formats {
		outcome := runCommand(t, "", slices.Concat([]string{"check", "-o", format}, want.Args)...)
		printed := outcome.stdout + outcome.stderr
		if want.Exit != nil && outcome.status != *want.Exit {
			t.Errorf("%s: got status %d, want %d", format, outcome.status, *want.Exit)
		}
		if want.Never != "" && (strings.Contains(printed, want.Never) || outcome.stdout == "") {
			t.Errorf("%s: want a report without %q, got:\n%s", format, want.Never, printed)
		}
		if format == "text" && !strings.Contains(printed, want.Says) {
			t.Errorf("no %q in:\n%s", want.Says, printed)
		}
		if format == "json" && want.Subject != "" {
			want.testSubject(t, outcome)
		}
	}
}

func (want expectation) testSubject(t *testing.T, outcome commandOutcome) {
	type finding struct{ Field string }
	var report struct {
		Results []struct {
			Kind, Name, Result       string
			Errors, Warnings, Waived []finding
		}
	}
	if err := json.Unmarshal([]byte(outcome.stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, outcome)
	}
	wantFields := func(list string, fields []string, findings []finding) {
		for _, field := range fields {
			if !slices.ContainsFunc(findings, func(f finding) bool { return fieldpath.Within(f.Field, field) }) {
				t.Errorf("no %s at %s, only %v", list, field, findings)
			}
		}
	}
	found := false
	for _, got := range report.Results {
		if got.Kind+"/"+got.Name != want.Subject {
			continue
		}
		found = true
		if want.Result != nil && !slices.Contains(want.Result, got.Result) {
			t.Errorf("got %s, want one of %v:\n%s", got.Result, want.Result, outcome.stdout)
		}
		wantFields("error", want.Errors, got.Errors)
		wantFields("warning", want.Warnings, got.Warnings)
		wantFields("waived finding", want.Waived, got.Waived)
	}
	if !found {
		t.Errorf("no result for %s in:\n%s", want.Subject, cmp.Or(outcome.stdout, outcome.stderr))
	}
}
