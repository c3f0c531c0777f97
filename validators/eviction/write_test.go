package eviction

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestPartsThatTheServerDropsAreNotJudged(t *testing.T) {
	const twoActive = "status.targetResponders[1].state: Active"
	old := ruletest.JSON(t, sample)
	for name, review := range map[string]validators.Review{
		"status on create":           {Operation: validators.Create, Object: ruletest.JSON(t, sample, twoActive)},
		"status in an update":        {Operation: validators.Update, OldObject: old, Object: ruletest.JSON(t, sample, twoActive)},
		"spec in a status write":     statusUpdate(t, "", "spec.target: {}"),
		"metadata in a status write": statusUpdate(t, "", "metadata.labels: {-: a}\nmetadata.finalizers: [cleanup]"),
	} {
		t.Run(name, func(t *testing.T) { wantErrors(t, judge(t, on("12:06:00"), review)) })
	}
}

func TestManifestMayLackWhatTheServerFillsIn(t *testing.T) {
	stored := ruletest.JSON(t, sample, `
		metadata.uid: 0b9f6c1e-52a7-4d0e-8f33-7c5d1e2a9b44
		metadata.resourceVersion: "7"
		metadata.generation: 3
		metadata.creationTimestamp: "2026-06-01T12:00:00Z"
		metadata.deletionTimestamp: "2026-06-01T12:01:00Z"
		metadata.deletionGracePeriodSeconds: 0`)
	manifest := ruletest.JSON(t, sample, "status: null\nmetadata.namespace: null")
	for _, old := range []json.RawMessage{stored, manifest} {
		verdict := judge(t, on("12:06:00"), validators.Review{Operation: validators.Update, Manifest: true, Object: manifest, OldObject: old})
		wantErrors(t, verdict)
		wantFindings(t, verdict.Warnings)
	}
}

func TestMetadataAsTheServerPreparesIt(t *testing.T) {
	const (
		controller = "{apiVersion: v1, kind: Pod, name: a, uid: '1', controller: true}"
		noUID      = "{apiVersion: v1, kind: Pod, name: b}"
	)
	for change, want := range map[string][]string{
		"metadata: {}":                      {"metadata.name metadata", "metadata.name metadata"},
		"metadata: {generateName: Basket-}": {"metadata.generateName metadata"},
		"metadata: {generateName: " + strings.Repeat("a", 300) + "}":                        nil,
		"metadata.ownerReferences: [" + controller + ", " + controller + "]":                nil,
		"metadata.ownerReferences: [" + controller + ", " + controller + ", " + noUID + "]": {"metadata.ownerReferences[2].uid metadata"},
	} {
		wantErrors(t, judge(t, on("12:06:00"), validators.Review{Operation: validators.Create, Object: ruletest.JSON(t, sample, change)}), want...)
	}
}

func TestUnchangedFaults(t *testing.T) {
	for _, test := range []struct{ base, fault, change, subResource, finding string }{
		{sampleRequest, "spec.requester: k8s.io/drain", "spec.intent: Withdrawn", "", "spec.requester reserved-domain"},
		{sample, "spec.target.pod.uid: '1'", "status.observedGeneration: 2", "status", "spec.target.pod.uid target"},
		{sample, "status.targetResponders[0].priority: 500", "metadata.labels: {a: b}", "", "status.targetResponders[0].priority reserved-priority"},
		{sample, "status.requesters[0].intent: Maybe", "status.requesters[1]: {name: a.com/b, intent: Eviction}", "status", "status.requesters[0].intent intent"},
		{sample, `status.responders[0].heartbeatTime: "2026-06-01T11:00:00Z"`, "status.responders[0].message: Hello.", "status", "status.responders[0].heartbeatTime time-order"},
	} {
		t.Run(test.fault, func(t *testing.T) {
			review := validators.Review{
				Operation: validators.Update, SubResource: test.subResource,
				OldObject: ruletest.JSON(t, test.base, test.fault), Object: ruletest.JSON(t, test.base, test.fault, test.change),
			}
			verdict := judge(t, on("12:06:00"), review)
			wantErrors(t, verdict, test.finding)
			for _, finding := range verdict.Errors {
				if !finding.Preexisting {
					t.Errorf("want preexisting, got %+v", finding)
				}
			}
			review.Parameters = json.RawMessage(`{"profile": "upstream"}`)
			wantErrors(t, judge(t, on("12:06:00"), review))
		})
	}
}

// withItems returns a stored Eviction that has ended, with lists of these lengths.
func withItems(t testing.TB, responders, requesters, conditions int) json.RawMessage {
	list := func(length int, item string) string {
		items := make([]string, length)
		for i := range items {
			items[i] = fmt.Sprintf(item, i)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	const condition = `{type: Extra%d, status: "True", reason: Extra, lastTransitionTime: "2026-06-01T12:00:00Z"}`
	return ruletest.JSON(t, sample,
		"status.targetResponders: "+list(responders, "{name: example.com/r%d, priority: 1000, state: Canceled}"),
		"status.responders: "+list(responders, `{name: example.com/r%d, startTime: "2026-06-01T12:00:00Z"}`),
		"status.requesters: "+list(requesters, "{name: example.com/r%d, intent: Eviction}"),
		"status.conditions: "+list(conditions, condition),
		"status.conditions[0].type: Failed")
}

func TestLimits(t *testing.T) {
	message := func(length int) json.RawMessage {
		return ruletest.JSON(t, sample, "status.responders[0].message: "+strings.Repeat("é", length))
	}
	for _, test := range []struct {
		object json.RawMessage
		want   []string
	}{
		{withItems(t, 11, 100, 100), nil},
		{withItems(t, 12, 100, 100), []string{"status.responders responders", "status.targetResponders responders"}},
		{withItems(t, 11, 101, 100), []string{"status.requesters requester"}},
		{withItems(t, 11, 100, 101), []string{"status.conditions conditions"}},
		{message(4000), nil},
		{message(4001), []string{"status.responders[0].message responders"}},
	} {
		wantErrors(t, judge(t, on("12:06:00"), validators.Review{Object: test.object}), test.want...)
	}
}

func BenchmarkScale(b *testing.B) {
	set := ruletest.Set(b, stopped(on("12:06:00")))
	for _, times := range []int{1, 10} {
		ruletest.Measure(b, fmt.Sprintf("%dx", times), set, validators.Valid, func(n int) validators.Review {
			object := bytes.ReplaceAll(withItems(b, times, 10*times, 10*times), []byte("example.com"), fmt.Appendf(nil, "example%d.com", n))
			review := ruletest.Unchanged(object)
			review.SubResource = "status"
			return review
		})
	}
}
