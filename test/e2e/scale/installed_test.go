//go:build e2e

package scale

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// Gatekeeper does not audit without a constraint. This one matches no object.
const bystander = cluster.BystanderTemplate + `---
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: Bystander
metadata: {name: of-ingresses}
spec: {match: {kinds: [{apiGroups: [networking.k8s.io], kinds: [Ingress]}]}}
`

const ordinaryObjects = `
apiVersion: v1
kind: Pod
metadata: {name: web-%[1]d, namespace: gatekeeper-system, labels: {app: web, team: shop}}
spec:
  containers:
  - name: web
    image: registry.example.com/web:1
    ports: [{containerPort: 8080}]
    env: [{name: MODE, value: live}]
    resources: {requests: {cpu: 100m, memory: 64Mi}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web-%[1]d, namespace: gatekeeper-system}
data: {settings: %[2]s}
---
apiVersion: v1
kind: Secret
metadata: {name: web-%[1]d, namespace: gatekeeper-system}
stringData: {password: %[2]s}
`

// BenchmarkBeingInstalled compares the CPU time of Gatekeeper's audit with and without
// the chart, in a cluster that has nothing for fieldgate to judge.
func BenchmarkBeingInstalled(b *testing.B) {
	const each = 3000
	ctx := b.Context()
	c := cluster.New(b, cluster.Options{Gatekeeper: true, GatekeeperValues: "auditInterval: 1"})
	// Gatekeeper's own namespace is audited, and its writes need not wait for the webhook.
	var writers errgroup.Group
	writers.SetLimit(8)
	for n := range each {
		objects, err := cluster.Parse(fmt.Sprintf(ordinaryObjects, n, strings.Repeat("x", 500)))
		must(b, err)
		for _, object := range objects {
			writers.Go(func() error { return c.Create(ctx, object).Err })
		}
	}
	must(b, writers.Wait())
	must(b, c.ApplyYAML(ctx, bystander))
	release, err := c.NewInstallation(ctx)
	must(b, err)

	const off = "{enabled: false}"
	without, with := auditTicks(b, c.Gatekeeper), map[string]float64{}
	for _, chart := range []struct{ name, validators string }{
		{"wildcard", "customresource: {followCRDs: false}"},
		{"defaults", ""},
		{"no-gardenlet", "gardenlet: " + off},
		{"customresource-alone", fmt.Sprintf("gardenlet: %s, eviction: %[1]s, knative: %[1]s, shoot: %[1]s", off)},
	} {
		must(b, release.Upgrade(ctx, "{replicas: 1, validators: {"+chart.validators+"}}"))
		with[chart.name] = auditTicks(b, c.Gatekeeper)
	}
	must(b, release.Uninstall(ctx))
	without = (without + auditTicks(b, c.Gatekeeper)) / 2

	b.ReportMetric(0, "ns/op")
	for name, ticks := range with {
		b.ReportMetric(ticks/without, "x-cpu-"+name)
	}
}

// auditTicks is the CPU time of the audit pod from the end of one audit to that of the second after it.
func auditTicks(b *testing.B, g *cluster.Gatekeeper) float64 {
	ended := func() int { return strings.Count(g.Log(), "auditing is complete") }
	ticksAfter := func(audits int) (ticks float64) {
		for range audits {
			before := ended()
			must(b, cluster.Eventually(b.Context(), func(context.Context) error {
				if ended() == before {
					return errors.New("no audit has ended")
				}
				return nil
			}))
		}
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", g.PID()))
		must(b, err)
		userAndSystem := strings.Fields(string(stat))[13:15]
		for _, field := range userAndSystem {
			n, err := strconv.ParseFloat(field, 64)
			must(b, err)
			ticks += n
		}
		return ticks
	}
	start := ticksAfter(1)
	ticks := ticksAfter(2) - start
	b.Logf("%.0f ticks", ticks)
	return ticks
}
