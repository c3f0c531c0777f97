//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestWaiversActAlikeEverywhere(t *testing.T) {
	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	open, denying := namespace(t, ""), namespace(t, "deny")
	const waivers = `
waivers:
- {rule: shoot/region, kind: Shoot, namespace: ns*, name: waived*, field: spec.region, reason: moves soon, until: "2999-01-01"}
- {rule: shoot/region, name: expired, reason: was to move, until: "2020-01-01"}
`
	withParameters(t, "shoot", waivers)
	file := inTempFile(t, "version: 1"+waivers)
	broken := changed(t, fromFile(t, "examples/shoot/valid.yaml"), `spec: {region: ""}`)

	for _, test := range []struct{ name, change, finding string }{
		{"waived", "{}", ""},
		{"waived-too", "spec: {purpose: none}", "spec.purpose"},
		{"expired", "{}", "spec.region"},
		{"other", "{}", "spec.region"},
	} {
		shoot := changed(t, changed(t, broken, test.change), "metadata: {name: "+test.name+"}")
		stored := admitted(t, create(t, open, shoot))
		outcome := create(t, denying, shoot)
		for _, object := range []*cluster.Object{stored, outcome.Object} {
			if object != nil {
				t.Cleanup(func() { _ = shared.Delete(context.Background(), object) })
			}
		}
		text, err := stored.MarshalJSON()
		must(t, err)
		checked := reportOf(t, "check", inTempFile(t, string(text)), "--waivers", file)
		listed := reportOf(t, "audit", "-n", open, "--validator", "shoot", "--field-selector", "metadata.name="+test.name, "--waivers", file)
		if len(checked.Results) != 1 || !slices.Equal(checked.findings(), listed.findings()) || checked.Waived != listed.Waived || checked.status != listed.status {
			t.Fatalf("%s: check says %+v, and audit %+v", test.name, checked, listed)
		}
		var want []string
		for _, f := range slices.Concat(checked.Results[0].Errors, checked.Results[0].Warnings) {
			want = append(want, fmt.Sprintf("%s: %s: %s", f.Rule, f.Field, f.Message))
		}

		if test.finding == "" {
			if checked.status != 0 || checked.Waived != 1 {
				t.Errorf("%s: check says %+v", test.name, checked)
			}
			admitted(t, outcome)
			auditedClean(t, "shoot", stored)
			continue
		}
		if errors := checked.Results[0].Errors; len(errors) != 1 || errors[0].Field != test.finding {
			t.Fatalf("%s: check finds %+v, want only %s", test.name, errors, test.finding)
		}
		denied(t, outcome, want[0])
		if got := audited(t, "shoot", stored, test.finding); len(got) != len(want) {
			t.Errorf("%s: Gatekeeper's audit says %q, and check %q", test.name, got, want)
		}
	}
}
