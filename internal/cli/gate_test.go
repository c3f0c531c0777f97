package cli

import (
	"strings"
	"testing"
)

func TestFailOn(t *testing.T) {
	inFolder(t, map[string]string{
		"crd.yaml":    loafCRD,
		"tight.yaml":  strings.Replace(loafCRD, "900", "500", 1),
		"strict.yaml": strings.Replace(loafCRD, "grams: {type: integer, maximum: 900}", "grams: {type: integer, x-kubernetes-validations: [{rule: self < 0}]}", 1),
		"good.yaml":   loaf("name: a", "grams: 600"),
		"heavy.yaml":  loaf("name: a", "grams: 901"),
		"warned.yaml": loaf("name: a, finalizers: [crust]", ""),
		"web.yaml":    knativeService,
		"bun.yaml":    "{apiVersion: bakery.example/v1, kind: Bun, metadata: {name: a}}",
		"values.yaml": "replicas: 1",
		"broken.yaml": "a: [",
	})
	for args, want := range map[string]int{
		"heavy.yaml":                    1,
		"heavy.yaml --fail-on new":      1,
		"heavy.yaml --fail-on warning":  0,
		"heavy.yaml --skip-kind loaf":   0,
		"heavy.yaml --skip-kind Loaf.x": 1,

		"web.yaml --old web.yaml":                                          1,
		"web.yaml --old web.yaml --fail-on new":                            0,
		"web.yaml heavy.yaml --old web.yaml --fail-on new":                 1,
		"heavy.yaml --candidate tight.yaml --fail-on new":                  0,
		"heavy.yaml --candidate strict.yaml --fail-on new":                 1,
		"good.yaml --candidate tight.yaml --fail-on new":                   1,
		"good.yaml --candidate-crds tight.yaml --validator customresource": 1,

		"warned.yaml":                           0,
		"warned.yaml --fail-on invalid,warning": 1,

		"bun.yaml":                   0,
		"bun.yaml --fail-on skipped": 1,
		"bun.yaml --fail-on skipped --skip-kind Bun":       0,
		"good.yaml values.yaml crd.yaml --fail-on skipped": 0,
		"broken.yaml bun.yaml --fail-on skipped":           2,
	} {
		if got := runCommand(t, "", strings.Fields("check --crds crd.yaml "+args)...); got.status != want {
			t.Errorf("%s: want status %d, got %+v", args, want, got)
		}
	}
	runCommand(t, "", "check", "good.yaml", "bun.yaml", "--with", "crd.yaml", "--candidate", "tight.yaml", "--skip-kind", "Bun").
		wantText(t, 1, "good.yaml:4: new error: Loaf a", "1 invalid (1 newly)", "--skip-kind names them: 1 object")
}

func TestAuditFailsOnWhatIsAsked(t *testing.T) {
	c := bakery(t, 100, 1000)
	inFolder(t, map[string]string{"tight.yaml": strings.Replace(loafCRD, "900", "500", 1), "tiny.yaml": strings.Replace(loafCRD, "900", "50", 1)})
	c.run(t, "audit --candidate tight.yaml --fail-on new").wantText(t, 0, "1 invalid (0 newly)")
	c.run(t, "audit --candidate tiny.yaml --fail-on new").wantText(t, 1, "2 invalid (1 newly)")
	c.run(t, "audit --skip-kind Loaf.bakery.example").wantText(t, 0, "0 valid, 0 invalid")
	c.serve(t, "apps/v1", "Deployment", "deployments", "metadata: {name: web}")
	c.run(t, "audit --fail-on skipped").wantText(t, 1, "1 Deployment.apps")
	c.run(t, "audit --fail-on skipped --skip-kind Deployment").wantText(t, 0, "0 skipped")
}

func TestReportTakesTheSeverityFromTheDetails(t *testing.T) {
	const export = `{"message":"audit is started"}
{"eventType":"violation_audited","name":"audit","message":"cut...","resourceAPIVersion":"v1","resourceKind":"Service","resourceName":"web",` +
		`"details":{"rule":"knative/image","field":"spec","message":"is odd","severity":"warning"}}
{"message":"audit is completed"}`
	runCommand(t, export, "report", "--export", "-", "--fail-on", "warning").wantText(t, 1, "warning: knative/image: spec: is odd\n", "violates audit", "0 invalid")
	runCommand(t, export, "report", "--export", "-", "--skip-kind", "Service").wantText(t, 0, "0 violations")
}
