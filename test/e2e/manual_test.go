//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(cluster.Path(path))
	must(t, err)
	return string(text)
}

func pageShows(t *testing.T, page, text string) {
	t.Helper()
	if !strings.Contains(textOf(t, page), text) {
		t.Errorf("%s does not show:\n%s", page, text)
	}
}

func TestTheFirstStepsInACluster(t *testing.T) {
	onOwnCluster(t, cluster.Options{Gatekeeper: true, GatekeeperValues: "auditMatchKindOnly: true"})
	must(t, release.Upgrade(t.Context(), "replicas: 1"))
	must(t, shared.ApplyFiles(t.Context(), cluster.Path("examples", "namespaces.yaml")))
	looseCRD(t, "serving.knative.dev/v1", "Service", "services")
	wishlist := fromFile(t, "examples/wishlist.yaml")

	outcome := shared.Create(t.Context(), wishlist)
	denied(t, outcome)
	pageShows(t, "README.md", outcome.Err.Error()+"\n")
	pageShows(t, "docs/first-steps.md", outcome.Err.Error()+"\n")

	pageShows(t, "docs/first-steps.md", "helm upgrade fieldgate manifests/chart -n fieldgate-system --reuse-values --values examples/waivers.yaml\n")
	must(t, release.Helm(t.Context(), "", "upgrade", "fieldgate", cluster.Path("manifests", "chart"),
		"--reuse-values", "--values", cluster.Path("examples", "waivers.yaml")))
	admitted(t, shared.Create(t.Context(), wishlist))
}

func TestTheManualShowsRealWhatIfs(t *testing.T) {
	onOwnCluster(t, cluster.Options{})
	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	for _, file := range []string{"namespaces.yaml", "customresource/crd.yaml", "customresource/valid.yaml", "shoot/before-upgrade.yaml"} {
		must(t, shared.ApplyFiles(t.Context(), cluster.Path("examples", file)))
	}

	candidate := inTempFile(t, strings.Replace(textOf(t, "examples/customresource/crd.yaml"), "maximum: 720", "maximum: 48", 1))
	printed := commandSays(t, []string{"audit", "-n", "shop", "--candidate", candidate}, 1, "Newly invalid")
	pageShows(t, "docs/what-if.md", strings.ReplaceAll("$ fieldgate audit -n shop --candidate "+candidate+"\n"+printed, candidate, "new-crds/"))

	printed = commandSays(t, []string{"audit", "--validator", "shoot", "--set", "shoot.kubernetesVersion=1.36"}, 1)
	upToTheSkew := regexp.MustCompile(`(?s)^Newly invalid.*?shoot/worker-skew.*?\n`).FindString(printed)
	pageShows(t, "docs/what-if.md", "=1.36\n"+upToTheSkew+"      ...\n")
}
