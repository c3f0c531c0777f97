package eviction

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/validatortest"
)

// The sample's responder started at 12:00 on this day, and had a heartbeat at 12:05.
func on(clock string) time.Time {
	t, err := time.Parse(time.RFC3339, "2026-06-01T"+clock+"Z")
	if err != nil {
		panic(err)
	}
	return t
}

func stopped(now time.Time) validators.Validator {
	return New(func() time.Time { return now })
}

func judge(t *testing.T, now time.Time, review validators.Review) validators.Verdict {
	t.Helper()
	return ruletest.Set(t, stopped(now)).Review(t.Context(), review)
}

func statusUpdate(t *testing.T, before, change string) validators.Review {
	t.Helper()
	return validators.Review{
		Operation:   validators.Update,
		SubResource: validators.StatusSubResource,
		OldObject:   ruletest.JSON(t, sample, before),
		Object:      ruletest.JSON(t, sample, before, change),
	}
}

// wantFindings compares findings with "FIELD RULE" lines, the rule without its prefix.
func wantFindings(t *testing.T, findings []validators.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, f.Field+" "+strings.TrimPrefix(f.Rule, "eviction/"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("want %q, got %+v", want, findings)
	}
}

func wantErrors(t *testing.T, verdict validators.Verdict, want ...string) {
	t.Helper()
	if verdict.Result != validators.Valid && verdict.Result != validators.Invalid {
		t.Fatalf("no verdict: %+v", verdict)
	}
	wantFindings(t, verdict.Errors, want...)
}

func TestExamples(t *testing.T) {
	validatortest.Examples(t, stopped(on("13:00:00")))
}

// The examples are documentation, so they must hold whenever they are tried.
func TestExamplesHoldInFiftyYears(t *testing.T) {
	now, later := on("13:00:00"), on("13:00:00").AddDate(50, 0, 0)
	for _, review := range validatortest.Reviews(t, New(nil)) {
		if want, got := ruletest.Places(judge(t, now, review).Errors), ruletest.Places(judge(t, later, review).Errors); !slices.Equal(got, want) {
			t.Errorf("want %q, got %q\n%s", want, got, review.Object)
		}
	}
}

func TestRecordedVerdicts(t *testing.T) {
	for i, recorded := range ruletest.Lines[ruletest.Case](t, "cases", "eviction.jsonl.gz") {
		for _, profile := range []string{"upstream", "recommended", "strict"} {
			recorded.Review.Parameters = json.RawMessage(`{"profile": "` + profile + `"}`)
			verdict := judge(t, recorded.Now, recorded.Review)
			want := ruletest.Places(recorded.Expect)
			got := ruletest.Places(verdict.Errors)
			if profile != "upstream" {
				// These go on where the server stops.
				got = slices.DeleteFunc(got, func(place string) bool { return !slices.Contains(want, place) })
			}
			if !slices.Equal(got, want) || (len(want) == 0) != (verdict.Result == validators.Valid) {
				t.Errorf("line %d under %s: want %q, got %+v", i+1, profile, want, verdict)
			}
			if len(want) > 0 || recorded.Review.SubResource == "" {
				continue
			}
			for _, later := range []time.Duration{-time.Hour, 0, 1000 * time.Hour} {
				if verdict := judge(t, recorded.Now.Add(later), validators.Review{Object: recorded.Review.Object}); verdict.Result != validators.Valid {
					t.Errorf("line %d, stored, after %s: %+v", i+1, later, verdict)
				}
			}
		}
	}
}

func TestKinds(t *testing.T) {
	for change, want := range map[string]validators.Result{
		"apiVersion: policy/v1":                validators.Skipped,
		"kind: Drain":                          validators.Skipped,
		"apiVersion: lifecycle.k8s.io/v1beta7": validators.Unchecked,
	} {
		for _, name := range []string{"", "eviction"} {
			review := validators.Review{Validator: name, Operation: validators.Create, Object: ruletest.JSON(t, sample, change)}
			if verdict := judge(t, on("12:06:00"), review); verdict.Result != want {
				t.Errorf("%s, asking %q: want %s, got %+v", change, name, want, verdict)
			}
		}
	}
}

func TestNilClockIsTheRealOne(t *testing.T) {
	review := statusUpdate(t, `status.responders[0]: {name: db.example.com/failover, startTime: "2000-01-01T00:00:00Z"}`,
		"status.responders[0].heartbeatTime: '"+stamp(time.Now())+"'")
	wantErrors(t, ruletest.Set(t, New(nil)).Review(t.Context(), review))
}

func TestAVeryLongReasonIsOnlyTooLong(t *testing.T) {
	reason := "status.conditions[0].reason: " + strings.Repeat("A,", 5000) + "B"
	wantErrors(t, judge(t, on("13:00:00"), statusUpdate(t, "", podDeleted+"\n"+reason)), "status.conditions[0].reason conditions")
}
