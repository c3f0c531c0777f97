package validators_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/validators"
)

func TestWhatAWaiverCovers(t *testing.T) {
	const heat, load = " heat@spec.celsius", " tray-load@spec.trays[1].loaves"
	ctx := waiver.With(t.Context(), waiver.Run{Today: "2027-03-31"})
	for keys, want := range map[string]string{
		`rule: "*"`:                                  "valid",
		`rule: oven/heat`:                            "invalid" + load,
		`rule: oven/t*`:                              "invalid" + heat,
		`rule: "*", kind: Oven, namespace: sh*`:      "valid",
		`rule: "*", kind: Oven.bakery.example.com`:   "valid",
		`rule: "*", kind: Stove`:                     "invalid" + heat + load,
		`rule: "*", namespace: sho`:                  "invalid" + heat + load,
		`rule: "*", namespace: ""`:                   "invalid" + heat + load,
		`rule: "*", name: "*ing"`:                    "valid",
		`rule: "*", name: 'mor\*'`:                   "invalid" + heat + load,
		`rule: "*", name: "morn.n*"`:                 "invalid" + heat + load,
		`rule: "*", field: spec.trays`:               "invalid" + heat,
		`rule: "*", field: spec.tray`:                "invalid" + heat + load,
		`rule: "*", field: "spec.trays[*]"`:          "invalid" + heat,
		`rule: "*", field: "spec.trays[0]"`:          "invalid" + heat + load,
		`rule: "*", field: "*.celsius"`:              "invalid" + load,
		`rule: "*", until: 2027-03-31`:               "valid",
		`rule: "*", until: 2027-03-30`:               "invalid" + heat + load,
		`rule: "*", fingerprint: 0123456789abcdef01`: "invalid" + heat + load,
	} {
		review := create(t, "{spec.celsius: 900, 'spec.trays[1].loaves': 13}", "waivers: [{reason: r, "+keys+"}]")
		verdict := ruletest.Set(t, oven.Validator{}).Review(ctx, review)
		if got := outline(verdict); got != want || len(verdict.Errors)+len(verdict.Waived) != 2 {
			t.Errorf("%s: got %s and %d waived (%s), want %s", keys, got, len(verdict.Waived), verdict.Reason, want)
		}
	}
}

func TestAWaivedFindingKeepsAllThatItSaid(t *testing.T) {
	plain := judge(t, create(t, "spec.celsius: 20", "{}"))
	got := judge(t, create(t, "spec.celsius: 20", "waivers: [{rule: oven/cold, reason: proving dough, until: 2999-01-01}]"))
	want := []validators.WaivedFinding{{Finding: plain.Warnings[0], Reason: "proving dough", Until: "2999-01-01"}}
	if diff := cmp.Diff(want, got.Waived); diff != "" || len(got.Warnings) > 0 {
		t.Errorf("%s %v", diff, got.Warnings)
	}
}

func TestMalformedWaiversAreNamed(t *testing.T) {
	for waivers, want := range map[string]string{
		`[{rule: oven/heat}]`:                              "waivers[0].reason must be set",
		`[{rule: oven/heat, reason: " "}]`:                 "needs a reason",
		`[{rule: oven/haet, reason: r}]`:                   `did you mean "oven/heat"?`,
		`[{rule: oven/heat, reason: r, namme: a}]`:         `did you mean "name"?`,
		`[{rule: oven/heat, reason: r, name: null}]`:       "waivers[0].name must be text",
		`[{rule: oven/heat, reason: r, until: 31.3.2027}]`: "YYYY-MM-DD",
		`[oven/heat]`: "must be a map",
		`[null]`:      "rule must be set",
	} {
		if got := judge(t, create(t, "", "waivers: "+waivers)); got.Result != validators.Unchecked || !strings.Contains(got.Reason, want) {
			t.Errorf("%s: got %s: %s", waivers, got.Result, got.Reason)
		}
	}
}

func TestNoWaiverPassesWhatWasNotJudged(t *testing.T) {
	const everything = `waivers: [{rule: "*", reason: r}]`
	for change, want := range map[string]string{
		`spec.celsius: hot`:                                           "valid",
		`spec.trays: {name: top, loaves: 99}`:                         "invalid field-type@spec.trays",
		"spec.trays: [" + strings.Repeat("{loaves: 13},", 1001) + "]": "invalid tray-load@",
	} {
		if got := outline(judge(t, create(t, change, everything))); got != want {
			t.Errorf("%.40s: got %.80s, want %s", change, got, want)
		}
	}
}

func TestALongListOfWaiversIsParsedOnce(t *testing.T) {
	set := ruletest.Set(t, oven.Validator{})
	allocations := func(count int) float64 {
		waivers := []string{`{"rule": "oven/heat", "reason": "r", "name": "morning"}`}
		for i := range count {
			waivers = append(waivers, fmt.Sprintf(`{"rule": "oven/heat", "reason": "r", "name": "other-%d"}`, i))
		}
		review := create(t, "spec.celsius: 900", "{}")
		review.Parameters = json.RawMessage(`{"waivers": [` + strings.Join(waivers, ",") + `]}`)
		return testing.AllocsPerRun(5, func() {
			if verdict := set.Review(t.Context(), review); len(verdict.Waived) != 1 {
				t.Fatalf("got %+v", verdict)
			}
		})
	}
	if few, many := allocations(50), allocations(5000); many > 2*few {
		t.Errorf("a review allocates %v times with 50 waivers, and %v with 5,000", few, many)
	}
}
