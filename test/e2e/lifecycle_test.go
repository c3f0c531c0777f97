//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// releasedChart is that of the latest release. Its pods run today's binary.
func releasedChart(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	unpack := exec.Command("sh", "-c", `git archive 5af26f7 manifests/chart | tar -x -C "$0"`, dir)
	unpack.Dir = cluster.Path()
	if printed, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("this needs the repository's history: %v: %s", err, printed)
	}
	return filepath.Join(dir, "manifests", "chart")
}

// onlyWidgets leaves Gatekeeper few templates to compile.
const onlyWidgets = `
replicas: 1
validators:
  eviction: {enabled: false}
  gardenlet: {enabled: false}
  knative: {enabled: false}
  shoot: {enabled: false}
  customresource: {groups: [e2e.fieldgate.dev]}
`

func testLifecycle(t *testing.T, denying string) {
	ctx, valid := t.Context(), widget(t, smallSize)
	valid.SetNamespace(denying)
	answered := func() error { return isAdmitted(shared.DryRun(ctx, valid)) }
	must(t, release.UpgradeTo(ctx, releasedChart(t), onlyWidgets))
	must(t, answered())

	// These values lack all that the chart has gained. And helm runs by itself, as in make demo.
	running, stop := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		release.Run(running, func(err error) { t.Error(err) })
	}()
	_, err := shared.Helm(ctx, "", "upgrade", "fieldgate", cluster.Path("manifests", "chart"), "-n", cluster.Namespace, "--reuse-values", "--set", "logLevel=warn")
	stop()
	<-ended
	must(t, err)
	must(t, answered())
	doctorSays(t, 0, `^ok +dry-run `, `^ok +audited-kinds `)

	// Revision 1 holds the placeholder for the caBundle.
	must(t, release.Helm(ctx, "", "rollback", "fieldgate", "1"))
	eventually(t, answered)
	if got := auditedKinds(t); got != "[map[apiGroups:[*] kinds:[*]]]" {
		t.Errorf("the audit constraint still matches %s", got)
	}
	must(t, release.Uninstall(ctx))
	wantConstraints(t)
}

func auditedKinds(t *testing.T) string {
	t.Helper()
	stored, err := shared.Get(t.Context(), constraint("customresource", "audit"))
	must(t, err)
	return fmt.Sprint(stored.Object["spec"].(map[string]any)["match"].(map[string]any)["kinds"])
}
