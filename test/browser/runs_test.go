//go:build e2e

package browser

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/report"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

var rules = []*validators.Rule{
	{
		ID: "bakery/size", Summary: "A loaf fits the oven.", Why: "Make it smaller, or ask the operator for a larger oven.",
		Refuses: []validators.Example{{Change: "spec.size: 9", Field: "spec.size"}},
		Accepts: []validators.Example{{Change: "spec.size: 5"}},
	},
	{ID: "bakery/flour", Summary: "A loaf names its flour."},
	{ID: "bakery/crust", Summary: "A loaf does not leave its crust to chance.", Warning: true},
}

func pageOf(t *testing.T, options report.Options, results ...scan.Result) []byte {
	t.Helper()
	return pageWithTotals(t, options, scan.Totals{}, results)
}

func pageWithTotals(t *testing.T, options report.Options, totals scan.Totals, results []scan.Result) []byte {
	t.Helper()
	options.Command, options.Version, options.Rules = "audit", "v1.2.3", rules
	options.Run = report.Run{
		Source: "the cluster production at api.example.com", Profile: "strict", Flags: []string{"--profile strict"},
		Time: time.Date(2026, time.March, 4, 5, 6, 0, 0, time.UTC),
	}
	var text bytes.Buffer
	sink, err := report.New("html", &text, options)
	must(t, err)
	run := scan.NewResults(sink, scan.Gate{})
	run.Totals = totals
	for _, result := range results {
		must(t, run.Add(result))
	}
	run.Note("no Oven was loaded")
	must(t, run.Close())
	return text.Bytes()
}

func finding(rule, field, message string) scan.Finding {
	return scan.Finding{Finding: validators.Finding{Rule: rule, Field: field, Message: message}}
}

var (
	tooLarge = finding("bakery/size", "spec.size", "must be at most 5")
	noFlour  = finding("bakery/flour", "spec.doughs[0].flour", "must be set")
	noCrust  = finding("bakery/crust", "spec.crust", "is left to the oven; set it to soft or crisp")
)

func loaf(namespace, name string, errors ...scan.Finding) scan.Result {
	result := scan.Result{APIVersion: "bakery.example/v1", Kind: "Loaf", Namespace: namespace, Name: name, Result: validators.Valid, Errors: errors}
	if len(errors) > 0 {
		result.Result = validators.Invalid
	}
	return result
}

const longName = "payments-platform-production-europe-west-settlement-batch-"

// largeCluster has 24,000 copies of one warning, 200 in each team, and then 1,502 errors in 1,382 objects.
func largeCluster(t *testing.T) []byte {
	t.Helper()
	var results []scan.Result
	for i := range 24_000 {
		warned := loaf(fmt.Sprint("team-", 1+i%120), fmt.Sprint("plain-", i))
		warned.Warnings = []scan.Finding{noCrust}
		results = append(results, warned)
	}
	for namespace, count := range map[string]int{"team-10": 602, "team-30": 300, longName + "blue": 200, longName + "green": 160} {
		for i := range count {
			results = append(results, loaf(namespace, fmt.Sprint("big-", i), tooLarge))
		}
	}
	for i := range 120 {
		results = append(results, loaf("team-2", fmt.Sprint("odd-", i), tooLarge, noFlour))
	}
	return pageOf(t, report.Options{}, append(results, loaf("tidy", "fine"))...)
}

// whatIf has a finding of each sort.
func whatIf(t *testing.T) []byte {
	t.Helper()
	brought, old, accepted := noFlour, tooLarge, tooLarge
	brought.New, brought.BlocksUpdates, old.Preexisting, accepted.Reason = true, new(true), true, "a new oven is ordered"
	broken, mended, waived := loaf("shop", "rye", brought), loaf("shop", "spelt"), loaf("annex", "giant")
	broken.NewlyInvalid, broken.Migration = true, scan.NeedsRework
	mended.NewlyValid, mended.Fixed = true, []scan.Finding{tooLarge}
	waived.Waived = []scan.Finding{accepted}
	return pageOf(t, report.Options{Change: "--candidate new-crds/"}, loaf("annex", "bloomer", old), broken, mended, waived)
}
