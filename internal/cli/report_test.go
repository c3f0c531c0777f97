package cli

import (
	"strings"
	"testing"
)

func TestReportFromStatusSaysHowManyWereCut(t *testing.T) {
	c := newFakeCluster(t)
	c.serve(t, "v1", "Namespace", "namespaces", "metadata: {name: shop}")
	c.run(t, "report").wantText(t, 2, "no Gatekeeper constraints")

	const group = "constraints.gatekeeper.sh/v1beta1"
	c.serve(t, group, "FieldgateKnative", "fieldgateknative", `
metadata: {name: audit}
status:
  auditTimestamp: "2026-01-02T03:04:05Z"
  totalViolations: 30
  violations:
  - {version: v1, kind: Service, namespace: shop, name: web, enforcementAction: scoped, enforcementActions: [dryrun],
     message: "knative/reserved-port: metadata.labels[a: b].c: not this: that"}
  - {version: v1, kind: Service, namespace: till, name: pay, enforcementAction: dryrun,
     message: "fieldgate could not validate this object: timeout"}
`, `
metadata: {name: deny}
spec: {enforcementAction: scoped, scopedEnforcementActions: [{enforcementPoints: [{name: validation.gatekeeper.sh}]}]}
`)
	c.serve(t, group, "Owners", "owners", `
metadata: {name: owners}
status:
  auditTimestamp: "2026-01-02T03:04:05Z"
  totalViolations: 1
  violations: [{version: v1, kind: Namespace, name: shop, enforcementAction: warn, message: needs an owner}]
`, "metadata: {name: fresh}")

	c.run(t, "report -o json").wantVerdicts(t, 2, "fresh unchecked", "shop invalid", "web invalid metadata.labels[a: b].c", "pay unchecked")
	c.run(t, "report --constraint Fieldgate* -n shop").wantText(t, 1,
		"Service shop/web", "not this: that\n", "violates audit: dryrun", "1 invalid, 0 unchecked; 1 violation", "keeps 2 of its 30 violations, so 28 were cut")
}

func TestReportFromTheExportIsWhole(t *testing.T) {
	long := strings.Repeat("x", 300)
	started := `{"id":"2026-01-02T03:04:05Z","message":"audit is started"}` + "\n"
	found := `{"id":"2026-01-02T03:04:05Z","eventType":"violation_audited","kind":"FieldgateKnative","name":"audit","message":"knative/image: spec: xx...",` +
		`"details":{"rule":"knative/image","field":"spec","type":"FieldValueInvalid","message":"` + long + `"},"enforcementAction":"dryrun",` +
		`"resourceAPIVersion":"v1","resourceKind":"Service","resourceNamespace":"shop","resourceName":"web"}` + "\n"
	completed := `{"id":"2026-01-02T03:04:05Z","message":"audit is completed"}` + "\n"
	inFolder(t, map[string]string{
		"export/audit/2026-01-02T03_03_05Z.log": started + completed,
		"export/audit/2026-01-02T03_04_05Z.log": started + found + completed,
		"export/audit/2026-01-02T03_05_05Z.txt": started,
	})
	runCommand(t, "", "report", "--export", "export").wantText(t, 1, "Service shop/web", long, "1 violation", "audit of 2026-01-02T03:04:05Z")
	runCommand(t, started+found+completed+started+completed, "report", "--export", "-").wantText(t, 0, "0 violations")
	runCommand(t, started+found+`{"id":"20`, "report", "--export", "-").wantText(t, 2, long, "line 3 of - is not a record", "violations may be missing")
	runCommand(t, found+completed, "report", "--export", "-").wantText(t, 2, "lacks the start of the audit")
	runCommand(t, started+found+completed, "report", "--export", "-", "--constraint", "adit").wantText(t, 0, "no violation is of a constraint that --constraint names")
	// As PowerShell redirects.
	utf16 := "\xff\xfe" + strings.Join(strings.Split(started+found+completed, ""), "\x00") + "\x00"
	runCommand(t, utf16, "report", "--export", "-").wantText(t, 1, "1 violation")
}
