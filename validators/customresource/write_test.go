package customresource

import (
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
)

const (
	strict   = `{"profile":"strict"}`
	onServer = `metadata: {name: orders, namespace: shop, uid: "1", resourceVersion: "7", generation: 3, creationTimestamp: "2026-01-05T09:00:00Z"}`
)

func queue(t testing.TB, changes ...string) []byte { return ruletest.JSON(t, sample, changes...) }

func TestStatusIsJudgedWhereTheServerWouldKeepIt(t *testing.T) {
	judge := judgeWith(t, queueValidator(t))
	good, bad := queue(t), queue(t, "status.phase: Done")
	expect(t, judge(create(bad)), "valid")
	expect(t, judge(update(good, bad)), "valid")
	expect(t, judge(update(bad, queue(t, "spec.replicas: 4"))), "valid")
	expect(t, judge(statusUpdate(good, bad)), "invalid; schema status.phase")
	expect(t, judge(statusUpdate(good, queue(t, "spec.storage: Tape"))), "valid")
	expect(t, judge(stored(bad)), "invalid; schema status.phase")
}

func TestRatcheting(t *testing.T) {
	judge := judgeWith(t, queueValidator(t))
	const tooLong = "spec.retentionHours: 999"
	old := queue(t, tooLong)
	scaled := update(old, queue(t, tooLong, "spec.replicas: 4"))
	expect(t, judge(scaled), "valid; warn schema spec.retentionHours old", "tolerated in this update: must be less than or equal to 720")
	if warning := judge(scaled).Warnings[0]; !warning.Ratcheted {
		t.Errorf("not marked as ratcheted: %+v", warning)
	}
	expect(t, judge(with(strict, scaled)), "invalid; schema spec.retentionHours old")
	expect(t, judge(update(old, queue(t, "spec.retentionHours: 998"))), "invalid; schema spec.retentionHours")
	expect(t, judge(stored(old)), "invalid; schema spec.retentionHours")

	ready := statusUpdate(old, queue(t, tooLong, "status.phase: Ready"))
	expect(t, judge(ready), "valid")
	expect(t, judge(with(strict, ready)), "invalid; schema spec.retentionHours old")
}

func TestItemsArePairedByTheSchemasKeys(t *testing.T) {
	judge := judgeWith(t, queueValidator(t))
	old := queue(t, "spec.consumers: [{group: Bad, prefetch: 1}]")
	moved := queue(t, "spec.consumers: [{group: a}, {group: Bad, prefetch: 2}]")
	expect(t, judge(with(strict, update(old, moved))), "invalid; schema spec.consumers[1].group old")
}

func TestWhatTheServerFillsIn(t *testing.T) {
	judge := judgeWith(t, queueValidator(t))
	live, written := queue(t, onServer), queue(t, "metadata: {name: orders}")
	expect(t, judge(manifest(update(live, written))), "valid")
	expect(t, judge(manifest(update(written, live))), "valid")
	expect(t, judge(manifest(statusUpdate(live, written))), "valid")
	expect(t, judge(update(live, written)), "invalid; metadata metadata.resourceVersion")
	expect(t, judge(update(live, queue(t, onServer, "metadata.uid: other"))), "invalid; metadata metadata.uid")
	expect(t, judge(update(live, queue(t, onServer, "metadata.namespace: other"))), "invalid; metadata metadata.namespace")
	expect(t, judge(create(queue(t, "metadata.generation: -1\nmetadata.managedFields: [{operation: Guess}]"))), "valid")

	expect(t, judge(create(queue(t, "metadata: {generateName: "+strings.Repeat("a", 252)+"-}"))), "valid")
	expect(t, judge(create(queue(t, "metadata: {generateName: Orders-}"))), "invalid; metadata metadata.generateName")

	const owner = "{apiVersion: v1, kind: Pod, name: a, uid: a, controller: true}"
	expect(t, judge(create(queue(t, "metadata.ownerReferences: ["+owner+", "+owner+"]"))), "valid")
}

func TestAClusterScopedObjectLosesItsNamespace(t *testing.T) {
	judge := judgeBy(t, atMost(t, 9, "spec.scope: Cluster"))
	expect(t, judge(create(thing(t, "metadata.namespace: Not A Name"))), "valid")
	expect(t, judge(with(strict, create(thing(t)))), "invalid; namespace metadata.namespace")
}

func TestAnOldObjectOfAnotherVersion(t *testing.T) {
	const v2 = "spec.versions[1]: {name: v2, served: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}"
	const immutable = "{type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}"
	review := update(thing(t, "apiVersion: example.com/v2\nspec: 1"), thing(t, "spec: 2"))
	expect(t, judgeBy(t, crdWith(t, immutable, v2))(review), "invalid; cel-transition spec")
	expect(t, judgeBy(t, crdWith(t, immutable, v2, "spec.conversion.strategy: Webhook"))(review), "unchecked", "webhook")
}

func TestPrunedFields(t *testing.T) {
	judge := judgeWith(t, queueValidator(t))
	misspelt := queue(t, "spec.consumers[1].prefech: 5")
	expect(t, judge(manifest(create(misspelt))), "invalid; unknown-field spec.consumers[1].prefech", `did you mean "prefetch"?`)
	expect(t, judge(stored(misspelt)), "valid; warn unknown-field spec.consumers[1].prefech", "data loss")
	expect(t, judge(stored(queue(t, "spec[example.com/a]: 1"))), "valid; warn unknown-field spec[example.com/a]", "add it to the schema")
	expect(t, judge(manifest(create(queue(t, "metadata.lables: {}\nstatus.fase: Ready")))), "invalid; unknown-field metadata.lables; unknown-field status.fase", `"labels"`)
	expect(t, judge(manifest(create(queue(t, "spec.serviceTemplate: {apiVersion: v1, kind: A, any: 1, metadata: {title: a}}")))),
		"invalid; unknown-field spec.serviceTemplate.metadata.title")

	expect(t, judge(manifest(create(queue(t, "spec.prefetch: 5")))), "invalid; unknown-field spec.prefetch", "it belongs in spec.consumers[*]")
	expect(t, judge(manifest(create(queue(t, "labels: {}")))), "invalid; unknown-field labels", "it belongs in metadata")

	legacy := judgeBy(t, atMost(t, 1, "spec.preserveUnknownFields: true\nspec.versions[0].schema: null"))
	expect(t, legacy(manifest(create(thing(t, "spec.any: 1")))), "valid")
}
