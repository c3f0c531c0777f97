package openreports

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/validators"
)

var loaves = schema.GroupKind{Group: "bakery.example", Kind: "Loaf"}

func finding(field string) scan.Finding {
	return scan.Finding{Finding: validators.Finding{Rule: "oven/weight", Field: field, Message: "too heavy", Fingerprint: "at " + field}}
}

// loaf has an error at each field.
func loaf(name string, fields ...string) scan.Result {
	r := scan.Result{APIVersion: "bakery.example/v1", Kind: "Loaf", Namespace: "shop", Name: name, Result: validators.Valid}
	for _, field := range fields {
		r.Result, r.Errors = validators.Invalid, append(r.Errors, finding(field))
	}
	return r
}

func unchecked(name string) scan.Result {
	r := loaf(name)
	r.Result, r.Reason = validators.Unchecked, "too late"
	return r
}

// shop has the stored Reports of one namespace.
type shop struct {
	*testing.T
	reports []api.Report
	runs    int64
}

type audit struct {
	Options
	// narrow changes the coverage of a run that saw every Loaf.
	narrow  func(*coverage.Coverage)
	results []scan.Result
}

// publish returns the names of the Reports that it wrote or deleted.
func (s *shop) publish(run audit) (touched []string) {
	s.Helper()
	covered := coverage.New()
	covered.Served[loaves], covered.Asked[loaves] = true, []string{"oven"}
	if run.narrow != nil {
		run.narrow(covered)
	}
	p, err := newPublisher(covered, run.Options)
	if err != nil {
		s.Fatal(err)
	}
	s.runs++
	p.started = time.Unix(s.runs, 0)
	for _, result := range run.results {
		if err := p.Add(&result); err != nil {
			s.Fatal(err)
		}
	}
	c := p.changesIn("shop", slices.Clone(s.reports))
	for _, report := range slices.Concat(c.write, c.delete) {
		touched = append(touched, report.Name)
	}
	s.reports = slices.DeleteFunc(s.reports, func(r api.Report) bool { return slices.Contains(touched, r.Name) })
	for _, report := range c.write {
		var stored api.Report
		if text, err := json.Marshal(report); err != nil || json.Unmarshal(text, &stored) != nil || len(text) > maxPartBytes+1000 {
			s.Fatalf("%s has %d bytes: %v", report.Name, len(text), err)
		}
		s.reports = append(s.reports, stored)
	}
	return touched
}

func (s *shop) finds(results ...scan.Result) []string { return s.publish(audit{results: results}) }

func (s *shop) want(lines ...string) {
	s.Helper()
	var got []string
	for _, report := range s.reports {
		for _, result := range report.Results {
			got = append(got, fmt.Sprintf("%s %s %s", result.Result, objectOf(&result).name, result.Description))
		}
	}
	if diff := cmp.Diff(lines, got); diff != "" {
		s.Error(diff)
	}
}

func TestFindingsBecomeResultsErrorsFirst(t *testing.T) {
	s, rye := &shop{T: t}, loaf("rye", "spec.grams")
	rye.Warnings, rye.Waived = []scan.Finding{finding("spec.salt")}, []scan.Finding{finding("spec.\x1b[2J")}
	rye.Waived[0].Reason, rye.Waived[0].Until = "an old\nrecipe", "2027-03-31"
	s.finds(loaf("good"), rye, unchecked("spelt"), loaf("wheat", ""))
	s.want("fail rye spec.grams: too heavy", "fail wheat too heavy", "error spelt too late", "warn rye spec.salt: too heavy", `skip rye spec.\x1b[2J: too heavy`)
	report := s.reports[0]
	if want := (api.ReportSummary{Fail: 2, Error: 1, Warn: 1, Skip: 1}); report.Summary != want {
		t.Errorf("got %+v", report.Summary)
	}
	if waived := report.Results[4]; waived.Policy != "oven/weight" || waived.Properties["waiverReason"] != "an old recipe" || waived.Properties["waiverUntil"] != "2027-03-31" {
		t.Errorf("got %+v", waived)
	}
}

func TestAResultKeepsItsIDAndItsTime(t *testing.T) {
	s := &shop{T: t}
	s.finds(loaf("rye", "spec.grams"))
	if touched := s.finds(loaf("new"), loaf("rye", "spec.grams")); touched != nil {
		t.Errorf("a run that changed nothing wrote %q", touched)
	}
	reworded := loaf("rye", "spec.grams")
	reworded.APIVersion, reworded.Errors[0].Message = "bakery.example/v2", "far too heavy"
	s.finds(reworded, loaf("wheat", "spec.grams"))
	s.want("fail rye spec.grams: far too heavy", "fail wheat spec.grams: too heavy")
	rye, wheat := s.reports[0].Results[0], s.reports[0].Results[1]
	// Stored IDs must hold in every later release.
	if idOf(&rye) != "9c6f41f110b1d8c82ff988913fd2bf6e" || idOf(&wheat) == idOf(&rye) || rye.Timestamp.Seconds != 1 || wheat.Timestamp.Seconds != 3 {
		t.Errorf("got %+v and %+v", rye, wheat)
	}
}

func TestAResultGoesOnlyIfTheRunLookedForIt(t *testing.T) {
	const rye, wheat = "fail rye a: too heavy", "fail wheat a: too heavy"
	for name, test := range map[string]struct {
		audit
		want []string
	}{
		"mended or deleted":        {audit{results: []scan.Result{loaf("rye")}}, nil},
		"kind is gone":             {audit{narrow: func(c *coverage.Coverage) { clear(c.Served); clear(c.Asked) }}, nil},
		"API is down":              {audit{narrow: func(c *coverage.Coverage) { clear(c.Served); clear(c.Asked); c.Unreachable[loaves.Group] = true }}, []string{rye, wheat}},
		"kind not chosen":          {audit{narrow: func(c *coverage.Coverage) { clear(c.Asked) }}, []string{rye, wheat}},
		"other validator":          {audit{narrow: func(c *coverage.Coverage) { c.Asked[loaves] = []string{"mill"} }}, []string{rye, wheat}},
		"validator lacks objects":  {audit{narrow: func(c *coverage.Coverage) { c.Partial["oven"] = true }}, []string{rye, wheat}},
		"listing failed":           {audit{narrow: func(c *coverage.Coverage) { c.Unlisted[coverage.Place{Kind: loaves}] = true }}, []string{rye, wheat}},
		"listing failed elsewhere": {audit{narrow: func(c *coverage.Coverage) { c.Unlisted[coverage.Place{Kind: loaves, Namespace: "mill"}] = true }}, nil},
		"selector":                 {audit{narrow: func(c *coverage.Coverage) { c.Selective = true }, results: []scan.Result{loaf("rye")}}, []string{wheat}},
		"unchecked":                {audit{results: []scan.Result{unchecked("rye")}}, []string{rye, "error rye too late"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := &shop{T: t}
			s.finds(loaf("rye", "a"), loaf("wheat", "a"))
			s.publish(test.audit)
			s.want(test.want...)
			if s.finds(); len(s.reports) > 0 {
				t.Errorf("a whole run with no finding left %+v", s.reports)
			}
		})
	}
}

func TestARunThatLacksRelatedObjectsMendsOnlyWhatSuchRunsFound(t *testing.T) {
	s, lacking := &shop{T: t}, func(c *coverage.Coverage) { c.Partial["oven"] = true }
	s.finds(loaf("rye", "a"))
	if touched := s.publish(audit{narrow: lacking, results: []scan.Result{loaf("rye", "a")}}); touched != nil {
		t.Errorf("the same finding rewrote %q", touched)
	}
	s.publish(audit{narrow: lacking, results: []scan.Result{loaf("rye", "a"), loaf("wheat", "a")}})
	if rye, wheat := s.reports[0].Results[0], s.reports[0].Results[1]; isPartial(&rye) || !isPartial(&wheat) {
		t.Errorf("got %+v and %+v", rye, wheat)
	}
	s.publish(audit{narrow: lacking})
	s.want("fail rye a: too heavy")
}

func TestAResultSaysThatItsObjectHasMoreFindings(t *testing.T) {
	s, rye := &shop{T: t}, loaf("rye", "a")
	rye.Truncated = true
	if s.finds(rye); s.reports[0].Results[0].Properties["truncated"] != "true" {
		t.Errorf("got %+v", s.reports[0].Results)
	}
}

func TestGapsThatNameNothingAreToldApart(t *testing.T) {
	s := &shop{T: t}
	gaps := []scan.Result{{Result: validators.Unchecked, Reason: "no Bun"}, {Result: validators.Unchecked, Reason: "no Roll"}}
	s.publish(audit{results: gaps, narrow: func(c *coverage.Coverage) { c.Namespaces = []string{"shop"} }})
	s.want("error  no Bun", "error  no Roll")
}

func TestAGapOfTheRunIsToldInEachChosenNamespace(t *testing.T) {
	s := &shop{T: t}
	gap := scan.Result{APIVersion: "v1", Kind: "ConfigMap", Namespace: "mill", Name: "settings", Result: validators.Unchecked, Reason: "unreadable"}
	s.publish(audit{results: []scan.Result{gap}, narrow: func(c *coverage.Coverage) {
		c.Namespaces = []string{"shop"}
		c.AddRunGap(&gap)
	}})
	s.want("error  ConfigMap settings: unreadable")
	s.finds()
	s.want()
}

func TestTheResultsOfAnotherChangeAreNotKept(t *testing.T) {
	s, unseen := &shop{T: t}, func(c *coverage.Coverage) { clear(c.Asked) }
	s.publish(audit{Options: Options{Change: "--candidate a"}, results: []scan.Result{loaf("rye", "a")}})
	s.publish(audit{Options: Options{Change: "--candidate a"}, narrow: unseen})
	s.want("fail rye a: too heavy")
	s.publish(audit{Options: Options{Change: "--candidate b"}, narrow: unseen})
	s.want()
}

func TestEveryRunJudgesItsCandidatesAgain(t *testing.T) {
	s, candidate := &shop{T: t}, loaf("rye", "a")
	candidate.File = "planned.yaml"
	s.finds(candidate)
	s.want("fail rye a: too heavy")
	s.publish(audit{narrow: func(c *coverage.Coverage) { clear(c.Asked) }})
	s.want()
}

func TestManyResultsAreSplitAndStayWhereTheyAre(t *testing.T) {
	s := &shop{T: t}
	var many []scan.Result
	for i := range 600 {
		// JSON takes six bytes for each of these.
		many = append(many, loaf(fmt.Sprint("l", i), strings.Repeat("<", 300)))
	}
	if touched := s.finds(many...); !slices.Equal(touched, []string{"fieldgate", "fieldgate.2", "fieldgate.3", "fieldgate.4"}) {
		t.Fatalf("wrote %q", touched)
	}
	if touched := s.finds(many[1:]...); !slices.Equal(touched, []string{"fieldgate"}) {
		t.Errorf("one mended finding rewrote %q", touched)
	}
	if touched := s.finds(append(many[1:], loaf("a", "a"))...); len(touched) != 1 {
		t.Errorf("one new finding rewrote %q", touched)
	}
	total := 0
	for _, report := range s.reports {
		total += report.Summary.Fail
	}
	if total != 600 {
		t.Errorf("the parts have %d results", total)
	}
	if s.finds(many[0], many[599]); len(s.reports) != 1 || s.reports[0].Name != "fieldgate" || len(s.reports[0].Results) != 2 {
		t.Errorf("two results are in %d Reports", len(s.reports))
	}
}

func TestEditsOfOthersAreUndoneButForTheirLabels(t *testing.T) {
	s := &shop{T: t}
	s.finds(loaf("rye", "a"))
	s.reports[0].Labels["team"], s.reports[0].Results = "bakers", []api.ReportResult{{Policy: "mine"}}
	s.finds(loaf("rye", "a"))
	if s.want("fail rye a: too heavy"); s.reports[0].Labels["team"] != "bakers" {
		t.Errorf("got %v", s.reports[0].Labels)
	}
}

func TestNames(t *testing.T) {
	for options, want := range map[Options]string{
		{}: "fieldgate", {Suffix: "strict"}: "fieldgate-strict",
		{Change: "x"}: "fieldgate-what-if", {Change: "x", Suffix: "1-36"}: "fieldgate-what-if-1-36",
		{Suffix: "what-if"}: "", {Suffix: "1.36"}: "", {Suffix: strings.Repeat("a", 60)}: "",
	} {
		if got, err := options.name(); got != want || (err == nil) != (want != "") {
			t.Errorf("%+v: got %q and %v", options, got, err)
		}
	}
}
