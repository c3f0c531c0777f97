//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func refusedWith(t *testing.T, err error, texts ...string) {
	t.Helper()
	must(t, mentions([]string{fmt.Sprint(err)}, texts))
}

// Each step leaves the cluster as the next one needs it, since a Gatekeeper is slow to start.
func TestBesideGatekeepersThatDifferFromTheDefault(t *testing.T) {
	ctx := t.Context()
	onOwnCluster(t, cluster.Options{Gatekeeper: true, GatekeeperValues: "{enableExternalData: false, image: {release: v3.21.1}}"})
	apply(t, sizedCRD("Widget", 100))
	denying, valid := namespace(t, "deny"), widget(t, smallSize)
	valid.SetNamespace(denying)
	const impatient = "jobs: {timeout: 25s}\n"
	step := func(name string, run func(*testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}

	step("too old, and with external data off", func(t *testing.T) {
		refusedWith(t, release.Upgrade(ctx, onlyWidgets), "needs Gatekeeper 3.22 or later", "v3.21.1")
		doctorSays(t, 1, `^fault +gatekeeper .*runs Gatekeeper 3.21`, `^fault +gatekeeper .*external data turned off\n +fix: .*constraints remove.*patch secret`)
		for _, name := range []string{"gatekeeper-audit", "gatekeeper-controller-manager"} {
			deployment := cluster.Ref("apps/v1", "Deployment", cluster.GatekeeperNamespace, name)
			must(t, shared.Replace(ctx, deployment, "/spec/template/spec/containers/0/image", "gatekeeper:v3.22.0").Err)
		}
		refusedWith(t, release.Upgrade(ctx, onlyWidgets), "has external data turned off", "remove tls.crt")
	})

	must(t, shared.Gatekeeper.Upgrade(ctx, "{validatingWebhookName: renamed, auditMatchKindOnly: true}"))
	const renamed = onlyWidgets + "gatekeeper: {webhookConfiguration: renamed}\n"

	step("under other names than the values say", func(t *testing.T) {
		refusedWith(t, release.Upgrade(ctx, onlyWidgets), "no ValidatingWebhookConfiguration "+cluster.GatekeeperWebhook)
		refusedWith(t, release.Upgrade(ctx, onlyWidgets+"gatekeeper: {webhookConfiguration: renamed, namespace: default}"), "runs in the namespace gatekeeper-system")

		// As with a tool that only renders the chart.
		refusedWith(t, release.Upgrade(ctx, onlyWidgets+"jobs: {timeout: 5s}\ngatekeeper: {preflight: false}"), "no fieldgate pod has become ready")
		wantConstraints(t)
		eventually(t, func() error {
			return mentions([]string{fmt.Sprint(release.Replicas()[0].Ready(ctx))}, []string{"no ValidatingWebhookConfiguration"})
		})
		doctorSays(t, 1, `^fault +webhook .*\n +fix: .*gatekeeper.webhookConfiguration=renamed`)
	})

	step("with the certificate that it made while external data was off", func(t *testing.T) {
		refusedWith(t, release.Upgrade(ctx, renamed+impatient), "waiting for a verdict by way of Gatekeeper", noVerdict)
		wantConstraints(t)
		admitted(t, shared.DryRun(ctx, valid))

		diagnosis := doctorSays(t, 1, `^fault +client-cert .*lacks the usage client auth`)
		fix := regexp.MustCompile(`kubectl -n gatekeeper-system patch secret ` + cluster.GatekeeperSecret + ` --type=merge -p '(.*?)'`).FindStringSubmatch(diagnosis)
		must(t, shared.Patch(ctx, gatekeeperSecret, fix[1]).Err)
		must(t, release.Upgrade(ctx, renamed))
		doctorSays(t, 0, `^ok +client-cert `, `^ok +dry-run `)
	})

	var large *cluster.Object
	step("auditing only the kinds that constraints name", func(t *testing.T) {
		apply(t, sizedCRD("Gadget", 100))
		large = admitted(t, create(t, "default", sized(t, "Gadget", largeSize)))
		apply(t, sizedCRD("Gadget", 10))
		audited(t, "customresource", large, tooLarge)

		auditedClean(t, "customresource")
		before := secretListings(t)
		auditedClean(t, "customresource")
		if after := secretListings(t); after != before {
			t.Errorf("Secrets were listed: %s, then %s", before, after)
		}
	})

	step("in another namespace than an upgrade says", func(t *testing.T) {
		must(t, release.Upgrade(ctx, onlyWidgets+"gatekeeper: {webhookConfiguration: renamed, namespace: default}"))
		doctorSays(t, 1, `^fault +client-cert .*accepts only .*default.svc\n +fix: .*gatekeeper.namespace=gatekeeper-system`,
			`^fault +dry-run .*`+noVerdict, `^fault +audit .*fieldgate-probe, `+noVerdict)
		must(t, release.Uninstall(ctx))
	})

	step("with no webhook", func(t *testing.T) {
		must(t, shared.Gatekeeper.Upgrade(ctx, "disableValidatingWebhook: true"))
		refusedWith(t, release.Upgrade(ctx, onlyWidgets), "gatekeeper.clientCA")
		must(t, release.Upgrade(ctx, onlyWidgets+fmt.Sprintf("gatekeeper: {clientCA: %q}", shared.Gatekeeper.Authority.PEM)))
		audited(t, "customresource", large, tooLarge)
		doctorSays(t, 0, `^warning +webhook .*only audits`, `^ok +audit `, `^warning +namespaces +`+denying+` .*only audits`)
	})

	step("auditing from its cache", func(t *testing.T) {
		must(t, shared.Gatekeeper.Upgrade(ctx, "{disableValidatingWebhook: true, auditFromCache: true}"))
		doctorSays(t, 1, `^fault +audited-kinds .*cache, which lacks Gadget.e2e.fieldgate.dev, Widget.e2e.fieldgate.dev\n +fix: .*SyncSet`,
			`^unchecked +audit .*\n +fix: list FieldgateProbe.constraints.gatekeeper.sh in a SyncSet`)
		apply(t, `
apiVersion: syncset.gatekeeper.sh/v1alpha1
kind: SyncSet
metadata: {name: fieldgate}
spec:
  gvks:
  - {group: e2e.fieldgate.dev, version: v1, kind: Gadget}
  - {group: e2e.fieldgate.dev, version: v1, kind: Widget}
  - {group: constraints.gatekeeper.sh, version: v1beta1, kind: FieldgateProbe}`)
		doctorSays(t, 0, `^ok +audit .* found [1-9]`)
		release.Kill()
		doctorSays(t, 1, `^fault +audit .*fieldgate-probe, `+noVerdict)
	})
}

// secretListings is the API server's count of requests for all Secrets.
func secretListings(t *testing.T) string {
	t.Helper()
	metrics, err := shared.REST.Get().AbsPath("/metrics").DoRaw(t.Context())
	must(t, err)
	lines := regexp.MustCompile(`(?m)^apiserver_request_total\{.*resource="secrets",scope="cluster",.*verb="LIST".*$`).FindAllString(string(metrics), -1)
	return strings.Join(lines, "\n")
}
