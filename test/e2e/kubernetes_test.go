//go:build e2e

package e2e

import (
	"context"
	"strings"
	"testing"
)

func TestBuiltInKindsAreJudgedOnlyOnRequest(t *testing.T) {
	const notServed = "kubernetes/api-version: apiVersion: "
	home := namespace(t, "deny")
	budget := fromYAML(t, `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: orders}, spec: {maxUnavailable: 1}}`)
	stored := removeLater(t, admitted(t, create(t, home, budget)))

	wantRun(t, 0, "1 valid", "audit", "-n", home, "--validator", "kubernetes")
	wantRun(t, 1, notServed, "audit", "-n", home, "--validator", "kubernetes", "--set", "kubernetes.clusterVersion=1.20")
	if stdout, _, _ := fieldgate(t, "audit", "-n", home, "-o", "json"); strings.Contains(stdout, "PodDisruptionBudget") {
		t.Errorf("an audit judged a built-in kind unasked:\n%s", stdout)
	}

	t.Cleanup(func() { must(t, release.Upgrade(context.Background(), sharedValues)) })
	values := strings.Replace(sharedValues, "validators:\n", "validators:\n  kubernetes: {enabled: true, parameters: {clusterVersion: '1.20'}}\n", 1)
	must(t, release.Upgrade(t.Context(), values))
	eventually(t, func() error {
		return isDenied(shared.DryRun(t.Context(), changed(t, budget, "metadata: {name: probe, namespace: "+home+"}")), notServed)
	})
	audited(t, "kubernetes", stored, notServed)
}
