//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

func TestAChangedCRDChangesTheVerdict(t *testing.T) {
	large := sized(t, "Gizmo", largeSize)
	everyReplicaSays(t, "skipped", large, "installed")
	apply(t, sizedCRD("Gizmo", 100))
	everyReplicaSays(t, "valid", large, "installed")
	apply(t, sizedCRD("Gizmo", 10))
	everyReplicaSays(t, "invalid", large, "installed")

	withCandidate(t, sizedCRD("Gizmo", 100))
	everyReplicaSays(t, "valid", large, "candidate")
	withCandidate(t, sizedCRD("Gizmo", 20))
	everyReplicaSays(t, "invalid", large, "candidate")

	must(t, shared.Delete(t.Context(), fromYAML(t, sizedCRD("Gizmo", 0))).Err)
	everyReplicaSays(t, "skipped", large, "installed")
}

func TestKnativesConfigMapsAreFollowed(t *testing.T) {
	review := validators.Review{Validator: "knative", Operation: validators.Create, Manifest: true, Object: []byte(`{
		"apiVersion": "serving.knative.dev/v1", "kind": "Service", "metadata": {"name": "slow", "namespace": "default"},
		"spec": {"template": {"spec": {"timeoutSeconds": 900, "containers": [{"image": "example.com/slow"}]}}}}`)}
	everyReplicaAnswers(t, "invalid", review)

	defaults := cluster.Ref("v1", "ConfigMap", "knative-serving", "config-defaults")
	defaults.Object["data"] = map[string]any{"max-revision-timeout-seconds": "1000"}
	must(t, shared.Apply(t.Context(), cluster.Ref("v1", "Namespace", "", "knative-serving"), defaults))
	everyReplicaAnswers(t, "valid", review)

	must(t, shared.Delete(t.Context(), defaults).Err)
	everyReplicaAnswers(t, "invalid", review)
}

// standalone starts a server with certificate files, and returns a check of its verdicts.
func standalone(t *testing.T, kubeconfig string) (*cluster.Server, func(*cluster.Object, validators.Result) error) {
	t.Helper()
	pair, dir := cluster.NewAuthority("both-ends").Issue("localhost"), t.TempDir()
	must(t, pair.Write(dir))
	server, err := shared.StartServer("--kubeconfig="+kubeconfig,
		"--tls-cert="+filepath.Join(dir, "tls.crt"), "--tls-key="+filepath.Join(dir, "tls.key"), "--client-ca="+filepath.Join(dir, "ca.crt"))
	must(t, err)
	t.Cleanup(server.Kill)
	return server, func(object *cluster.Object, want validators.Result) error {
		return says(server, pair.ClientConfig(pair.CA), creation(t, object, "installed"), want)
	}
}

func TestWithTheAPIServerAwayTheProviderAnswersAndCatchesUp(t *testing.T) {
	onOwnCluster(t, cluster.Options{})
	ctx := t.Context()
	apply(t, sizedCRD("Changed", 100)+"---"+sizedCRD("Removed", 10))
	link, err := shared.NewLink()
	must(t, err)
	server, gives := standalone(t, link.Kubeconfig)
	must(t, server.WaitReady(ctx, server.Ready))
	changed, removed, added := sized(t, "Changed", largeSize), sized(t, "Removed", largeSize), sized(t, "Added", largeSize)

	link.Cut()
	shared.APIServer.Kill()
	must(t, errors.Join(server.Ready(ctx), gives(changed, "valid"), gives(removed, "invalid"), gives(added, "skipped")))

	must(t, shared.RestartAPIServer(ctx))
	apply(t, sizedCRD("Changed", 10)+"---"+sizedCRD("Added", 10))
	must(t, shared.Delete(ctx, fromYAML(t, sizedCRD("Removed", 0))).Err)
	must(t, errors.Join(server.Ready(ctx), gives(changed, "valid"), gives(removed, "invalid"), gives(added, "skipped")))

	logs := func(line string) error { return mentions([]string{server.Log()}, []string{line}) }
	eventually(t, func() error { return logs("cannot follow the API server") })

	must(t, link.Restore())
	back := time.Now()
	eventually(t, func() error {
		return errors.Join(gives(changed, "invalid"), gives(removed, "skipped"), gives(added, "invalid"))
	})
	t.Logf("caught up in %s", time.Since(back))
	eventually(t, func() error { return logs("following the API server again") })
	must(t, server.Terminate(ctx))
}

func TestAServerThatCannotReadCRDsGivesNoVerdict(t *testing.T) {
	apply(t, sizedCRD("Widget", 100))
	account := cluster.Ref("v1", "ServiceAccount", namespace(t, ""), "no-rights")
	must(t, shared.Apply(t.Context(), account))
	kubeconfig, err := shared.KubeconfigFor(t.Context(), account.GetNamespace(), account.GetName())
	must(t, err)
	server, gives := standalone(t, kubeconfig)

	must(t, server.WaitReady(t.Context(), func(ctx context.Context) error {
		return mentions([]string{fmt.Sprint(server.Ready(ctx))}, []string{"503", "cannot read the cluster's customresourcedefinitions", "forbidden"})
	}))
	if err := gives(widget(t, smallSize), "skipped"); err == nil || !strings.Contains(err.Error(), "not ready") {
		t.Errorf("got %v, want a refusal", err)
	}
}
