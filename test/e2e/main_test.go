//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// All tests share one cluster and one release of the chart, and so none is
// parallel. A test that changes either puts it back when it ends.
var (
	shared  *cluster.Cluster
	release *cluster.Installation
)

// sharedValues are the defaults, with status writes routed and the groups of the tests enforced.
const sharedValues = `
validators:
  customresource:
    groups: [gateway.networking.k8s.io, e2e.fieldgate.dev]
statusWebhook:
  enabled: true
  failurePolicy: Fail
  timeoutSeconds: 20
  resources:
  - {group: lifecycle.k8s.io, resource: evictions}
  - {group: lifecycle.k8s.io, resource: evictionrequests}
  - {group: core.gardener.cloud, resource: shoots}
  - {group: e2e.fieldgate.dev, resource: widgets}
tls:
  caOverlap: 8s
`

// sharedGatekeeperValues let the tests' namespaces carry admission.gatekeeper.sh/ignore. They
// also spare the machine a listing of every kind each few seconds; other clusters do that.
const sharedGatekeeperValues = `
controllerManager: {exemptNamespacePrefixes: [ns]}
auditMatchKindOnly: true
`

func TestMain(m *testing.M) {
	if err := runWithCluster(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWithCluster(m *testing.M) (err error) {
	ctx := context.Background()
	// Built before anything runs, so that no timeout counts the build.
	if _, err := cluster.Fieldgate(); err != nil {
		return err
	}
	if shared, err = cluster.Start(ctx, cluster.Options{Gatekeeper: true, GatekeeperValues: sharedGatekeeperValues}); err != nil {
		return err
	}
	defer shared.Stop()
	if release, err = shared.Install(ctx, sharedValues); err != nil {
		return err
	}
	m.Run()
	return nil
}

// onOwnCluster gives a test that cannot put things back a cluster of its own, with
// nothing installed. The helpers work on it until the test ends.
func onOwnCluster(t *testing.T, options cluster.Options) {
	t.Helper()
	sharedBefore, releaseBefore := shared, release
	t.Cleanup(func() { shared, release = sharedBefore, releaseBefore })
	shared = cluster.New(t, options)
	var err error
	release, err = shared.NewInstallation(t.Context())
	must(t, err)
}
