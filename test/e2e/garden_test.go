//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const gardenValues = `
replicas: 1
validators:
  customresource: {enabled: false}
  eviction: {enabled: false}
  gardenlet: {enabled: false}
  knative: {enabled: false}
  shoot: {watchLandscape: true}
statusWebhook: {enabled: true, resources: [{group: core.gardener.cloud, resource: shoots}]}
gatekeeper: {url: "https://127.0.0.1:%s/v1/admit"}
provider: {url: %q}
`

// This follows docs/garden.md.
func TestAGardenIsJudgedFromAnotherCluster(t *testing.T) {
	if err := cluster.CanHostGatekeeper(); err != nil {
		t.Skip(err)
	}
	ctx, chart := t.Context(), cluster.Path("manifests", "chart")
	host := cluster.New(t, cluster.Options{})
	workloads, err := host.NewInstallation(ctx)
	must(t, err)
	onOwnCluster(t, cluster.Options{
		APIServerFlags: []string{"--runtime-config=apps/v1=false,batch/v1=false,policy/v1=false,autoscaling/v1=false,autoscaling/v2=false"},
		Gatekeeper:     true, GatekeeperHost: host,
	})
	garden, values := shared, fmt.Sprintf(gardenValues, shared.Gatekeeper.Port, workloads.URL)
	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	gardenKind(t, "CloudProfile", "cloudprofiles")
	gardenKind(t, "Project", "projects")
	project := namespace(t, "deny")
	apply(t, gardenProfile+"---\n{apiVersion: core.gardener.cloud/v1beta1, kind: Project, metadata: {name: shop}, spec: {namespace: "+project+"}}")
	valid := fromYAML(t, gardenShoot)
	const elsewhere, notOffered = "{metadata: {name: %s}, spec: {provider: {type: gcp}}}", "shoot/offered-provider: spec.provider.type"
	stored := admitted(t, create(t, project, changed(t, valid, fmt.Sprintf(elsewhere, "old"))))
	install := func(flags ...string) error {
		_, err := garden.Helm(ctx, values, append([]string{"install", "fieldgate", chart, "-n", cluster.Namespace, "--values=-"}, flags...)...)
		return err
	}

	refusedWith(t, install(), "serves no Deployments", "remote.part")
	must(t, install("--set=remote.part=policies"))
	for _, account := range []string{"fieldgate", "fieldgate-constraints"} {
		token, err := garden.TokenOf(ctx, cluster.Namespace, account)
		must(t, err)
		must(t, host.ApplyYAML(ctx, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: %s-kubeconfig, namespace: %s}, stringData: {kubeconfig: %q, token: %q, ca.crt: %q}}`,
			account, cluster.Namespace, documentedKubeconfig(t, garden.Config.Host), token, garden.Config.CAData)))
	}
	must(t, workloads.Upgrade(ctx, values+"remote: {part: workloads}"))

	doctor := []string{"doctor", "--host-kubeconfig=" + host.Kubeconfig}
	commandSays(t, doctor, 0, `^ok +gatekeeper +2 running pods`, `^ok +constraints +every Gatekeeper pod`, `^ok +dry-run `, `^ok +status-writes +fieldgate-status routes`)
	doctorSays(t, 2, `^unchecked +gatekeeper .*\n +fix: .*--host-kubeconfig`)
	denied(t, create(t, project, changed(t, valid, fmt.Sprintf(elsewhere, "new"))), notOffered)
	admitted(t, create(t, project, valid))
	audited(t, "shoot", stored, notOffered)

	workloads.Kill()
	commandSays(t, doctor, 1, `^fault +dry-run .*`+noVerdict)
	must(t, workloads.Restart(ctx))

	must(t, workloads.Uninstall(ctx))
	wantConstraints(t)
	_, err = garden.Helm(ctx, "", "uninstall", "fieldgate", "-n", cluster.Namespace)
	must(t, err)
}

func documentedKubeconfig(t *testing.T, server string) string {
	t.Helper()
	kubeconfig := regexp.MustCompile("apiVersion: v1\nkind: Config\n[^`]*").FindString(textOf(t, "docs/garden.md"))
	return strings.Replace(kubeconfig, "https://api.garden.example.com", server, 1)
}
