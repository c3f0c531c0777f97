package eviction

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestClockEdges(t *testing.T) {
	const (
		alone     = "status.targetResponders[1]: null\nstatus.responders[1]: null"
		interrupt = "status.targetResponders[0].state: Interrupted"
		deadline  = "status.targetResponders[0].state heartbeat-deadline"
		instant   = time.Nanosecond
		days3650  = 3650 * 24 * time.Hour
	)
	set := func(name string) string { return "status.responders[0]." + name + `: "2026-06-01T13:00:00Z"` }
	tests := []struct {
		name, before, change string
		// The write is accepted from first to last. A zero last is never reached.
		first, last time.Time
		finding     string
	}{
		{"deadline after a heartbeat", alone, interrupt, on("12:24:30"), time.Time{}, deadline},
		{"deadline after the start", alone + "\nstatus.responders[0].heartbeatTime: null", interrupt, on("12:19:30"), time.Time{}, deadline},
		{"deadline for Canceled", alone, "status.targetResponders[0].state: Canceled", on("12:24:30"), time.Time{}, deadline},
		{
			"startTime", "status.responders[0]: {name: db.example.com/failover}", set("startTime"),
			on("12:59:30").Add(instant), on("13:00:30").Add(-instant), "status.responders[0].startTime present-time",
		},
		{
			"heartbeatTime", "", set("heartbeatTime"),
			on("12:59:30").Add(instant), on("13:00:30").Add(-instant), "status.responders[0].heartbeatTime present-time",
		},
		{
			"completionTime", "", set("completionTime"),
			on("12:59:30").Add(instant), on("13:00:30").Add(-instant), "status.responders[0].completionTime present-time",
		},
		{
			"expectedCompletionTime", "", set("expectedCompletionTime"),
			on("13:00:00").Add(-days3650), on("13:00:30"), "status.responders[0].expectedCompletionTime expected-completion",
		},
	}
	for _, test := range tests {
		for _, seconds := range []int{0, 60} {
			t.Run(fmt.Sprintf("%s, tolerance %d", test.name, seconds), func(t *testing.T) {
				review := statusUpdate(t, test.before, test.change)
				if seconds > 0 {
					review.Parameters = fmt.Appendf(nil, `{"clockToleranceSeconds": %d}`, seconds)
				}
				tolerance := time.Duration(seconds) * time.Second
				wantErrors(t, judge(t, test.first.Add(-tolerance-instant), review), test.finding)
				wantErrors(t, judge(t, test.first.Add(-tolerance), review))
				if !test.last.IsZero() {
					wantErrors(t, judge(t, test.last.Add(tolerance), review))
					wantErrors(t, judge(t, test.last.Add(tolerance+instant), review), test.finding)
				}
			})
		}
	}
}

func TestDeadlineDoesNotHoldBack(t *testing.T) {
	const handedOver = `
		status.targetResponders[0].state: Interrupted
		status.targetResponders[1].state: Active
		status.responders[1].startTime: "2026-06-01T12:06:00Z"`
	for name, review := range map[string]validators.Review{
		"a responder that has completed": statusUpdate(t, `status.responders[0].completionTime: "2026-06-01T12:06:00Z"`, handedOver),
		"an eviction that has ended":     statusUpdate(t, "", podDeleted),
		"a later write":                  statusUpdate(t, handedOver, "status.responders[1].message: Evicting."),
	} {
		t.Run(name, func(t *testing.T) { wantErrors(t, judge(t, on("12:06:00"), review)) })
	}
}

func TestDeadlineHoldsWhenAPriorityMovesTheResponder(t *testing.T) {
	review := statusUpdate(t, "", `
		status.targetResponders[0]: {name: db.example.com/failover, priority: -1, state: Inactive}
		status.targetResponders[1].state: Active
		status.responders[1].startTime: "2026-06-01T12:06:00Z"`)
	wantErrors(t, judge(t, on("12:06:00"), review), "status.targetResponders[0].priority priority", "status.targetResponders[0].priority reserved-priority",
		"status.targetResponders[0].state heartbeat-deadline")
}

func TestBadTolerance(t *testing.T) {
	for _, value := range []string{"-1", "86401", "1.5", `"60"`, "1e30"} {
		review := validators.Review{Object: ruletest.JSON(t, sample), Parameters: json.RawMessage(`{"clockToleranceSeconds": ` + value + `}`)}
		if verdict := judge(t, on("12:06:00"), review); verdict.Result != validators.Unchecked || !strings.Contains(verdict.Reason, "clockToleranceSeconds") {
			t.Errorf("%s: want unchecked with the parameter's name, got %+v", value, verdict)
		}
	}
}

func TestOverdueEdges(t *testing.T) {
	for _, test := range []struct {
		change  string
		due     time.Time
		warning string
	}{
		{"", on("12:25:00"), "status.responders[0].heartbeatTime heartbeat-overdue"},
		{"status.responders[0].heartbeatTime: null", on("12:20:00"), "status.responders[0].heartbeatTime heartbeat-overdue"},
		{`status.responders[0].completionTime: "2026-06-01T12:10:00Z"`, on("12:30:00"), "status.responders[0].completionTime heartbeat-overdue"},
	} {
		review := validators.Review{Object: ruletest.JSON(t, sample, test.change)}
		wantFindings(t, judge(t, test.due, review).Warnings)
		late := judge(t, test.due.Add(time.Nanosecond), review)
		wantErrors(t, late)
		wantFindings(t, late.Warnings, test.warning)
	}
}
