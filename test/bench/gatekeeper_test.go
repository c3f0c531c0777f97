//go:build e2e

package bench

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

// TestMain also runs the provider that does nothing, so that it is a process of its own.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "idle-provider" {
		const reply = `{"response": {"items": [{"key": "k", "value": {"result": "valid", "errors": [], "warnings": [], "truncated": false}}]}}`
		log.Fatal(http.ListenAndServeTLS(os.Args[2], filepath.Join(os.Args[3], "tls.crt"), filepath.Join(os.Args[3], "tls.key"),
			http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				fmt.Fprint(w, reply)
			})))
	}
	m.Run()
}

const shootCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shoots.core.gardener.cloud}
spec:
  group: core.gardener.cloud
  names: {kind: Shoot, plural: shoots}
  scope: Namespaced
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

const trivialTemplate = `
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: trivialshoot}
spec:
  crd: {spec: {names: {kind: TrivialShoot}}}
  targets:
    - target: admission.k8s.gatekeeper.sh
      rego: |
        package trivial
        violation[{"msg": "no region"}] { not input.review.object.spec.region }
`

// contenders are the templates: the shipped one, the same with a provider that
// does nothing, and a line of Rego. A contender's name is also its namespace.
var contenders = []struct{ name, kind string }{{"trivial", "TrivialShoot"}, {"idle", "IdleShoot"}, {"fieldgate", "FieldgateShoot"}}

func namespace(name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", name)
}

func constraint(kind, namespace string) string {
	return fmt.Sprintf(`{apiVersion: constraints.gatekeeper.sh/v1beta1, kind: %s, metadata: {name: bench},
  spec: {match: {namespaces: [%s], kinds: [{apiGroups: [core.gardener.cloud], kinds: [Shoot]}]}}}`, kind, namespace)
}

func startContenders(b *testing.B, auditInterval string) *cluster.Cluster {
	ctx := b.Context()
	c := cluster.New(b, cluster.Options{Gatekeeper: true, GatekeeperFlags: []string{"--audit-interval=" + auditInterval}})
	must(c.ServeGatekeeper(ctx))

	authority, address, folder := cluster.NewAuthority("idle"), cluster.FreeAddress(), b.TempDir()
	check(b, authority.Issue("idle").Write(folder))
	must(c.StartProcess("idle", must(os.Executable()), "idle-provider", address, folder))
	shipped := string(must(os.ReadFile(cluster.Path("templates", "shoot.yaml"))))
	check(b, c.ApplyYAML(ctx, strings.Join([]string{
		shootCRD, trivialTemplate, shipped,
		strings.NewReplacer("FieldgateShoot", "IdleShoot", "fieldgateshoot", "idleshoot", `"provider": "fieldgate"`, `"provider": "idle"`).Replace(shipped),
		fmt.Sprintf("{apiVersion: externaldata.gatekeeper.sh/v1beta1, kind: Provider, metadata: {name: idle}, spec: {url: 'https://%s', timeout: 1, caBundle: %s}}",
			address, base64.StdEncoding.EncodeToString(authority.PEM)),
	}, "\n---\n")))
	return c
}

func storeShoots(b *testing.B, c *cluster.Cluster, in string, count int) {
	check(b, c.ApplyYAML(b.Context(), shootCRD+"\n---\n"+namespace(in)))
	const writers = 8
	var all sync.WaitGroup
	for first := range writers {
		all.Go(func() {
			for n := first; n < count; n += writers {
				if err := c.Create(b.Context(), must(cluster.Parse(string(workload.Shoot(in, n))))[0]).Err; err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	all.Wait()
}

// BenchmarkAdmission calls Gatekeeper's webhook itself, so that no API server time
// dilutes the ratio.
func BenchmarkAdmission(b *testing.B) {
	const warmUp, count = 200, 3000
	c := startContenders(b, "86400")
	for _, contender := range contenders {
		in := "garden-" + contender.name
		check(b, c.ApplyYAML(b.Context(), namespace(in)+"\n---\n"+constraint(contender.kind, in)))
	}
	config := c.Gatekeeper.Authority.Issue("apiserver").ClientConfig(c.Gatekeeper.Authority.PEM)
	config.ServerName = cluster.GatekeeperName
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: config}}
	admit := func(in string, shoot []byte) (allowed bool, milliseconds float64) {
		body := fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE",
			"kind": {"group": "core.gardener.cloud", "version": "v1beta1", "kind": "Shoot"}, "namespace": %q, "object": %s}}`, in, workload.JSON(shoot))
		start := time.Now()
		response, err := client.Post("https://127.0.0.1:"+c.Gatekeeper.Port+"/v1/admit", "application/json", bytes.NewReader(body))
		check(b, err)
		defer response.Body.Close()
		text := must(io.ReadAll(response.Body))
		milliseconds = float64(time.Since(start)) / float64(time.Millisecond)
		var review struct{ Response struct{ Allowed bool } }
		check(b, json.Unmarshal(text, &review))
		return review.Response.Allowed, milliseconds
	}

	took := map[string][]float64{}
	for n := range warmUp + count {
		for _, contender := range contenders {
			in := "garden-" + contender.name
			allowed, milliseconds := admit(in, workload.Shoot(in, n))
			if !allowed {
				b.Fatalf("%s denied the valid Shoot %d", contender.name, n)
			}
			if n >= warmUp {
				took[contender.name] = append(took[contender.name], milliseconds)
			}
		}
	}
	if allowed, _ := admit("garden-fieldgate", bytes.Replace(workload.Shoot("garden-fieldgate", 0), []byte("region: eu-west-1"), nil, 1)); allowed {
		b.Fatal("fieldgate was not in the path: it let in a Shoot without a region")
	}

	figures := map[string]float64{"x-p50-of-idle": percentile(took["fieldgate"], 50) / percentile(took["idle"], 50)}
	for name, samples := range took {
		figures[name+"-p50-ms"], figures[name+"-p99-ms"] = percentile(samples, 50), percentile(samples, 99)
	}
	report(b, figures)
}

var auditDuration = regexp.MustCompile(`auditing is complete.*"duration":"([^"]+)"`)

// BenchmarkGatekeeperAudit times the first audit of a new Gatekeeper process. The two
// providers take five turns each. A shared machine's speed drifts over minutes, so each
// audit is compared with the one before it.
func BenchmarkGatekeeperAudit(b *testing.B) {
	ctx := b.Context()
	c := startContenders(b, "6")
	check(b, c.Delete(ctx, cluster.Ref("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", cluster.GatekeeperWebhook)).Err)
	c.Gatekeeper.Kill()
	storeShoots(b, c, "garden-shop", 9999)
	invalid := bytes.Replace(workload.Shoot("garden-shop", 9999), []byte("region: eu-west-1"), nil, 1)
	check(b, c.Create(ctx, must(cluster.Parse(string(invalid)))[0]).Err)

	samples := map[string][]float64{}
	for _, contender := range slices.Concat(contenders[:1], slices.Repeat(contenders[1:], 5)) {
		active := must(cluster.Parse(constraint(contender.kind, "garden-shop")))[0]
		check(b, c.Create(ctx, active).Err)
		before := len(c.Gatekeeper.Log())
		check(b, c.Gatekeeper.Restart())
		check(b, cluster.Eventually(ctx, func(context.Context) error {
			found := auditDuration.FindStringSubmatch(c.Gatekeeper.Log()[before:])
			if found == nil {
				return errors.New("no audit has ended")
			}
			seconds, mebibytes := contender.name+"-s", contender.name+"-MiB"
			samples[seconds] = append(samples[seconds], must(time.ParseDuration(found[1])).Seconds())
			samples[mebibytes] = append(samples[mebibytes], must(workload.PeakMiB(c.Gatekeeper.PID())))
			return nil
		}))
		check(b, cluster.Eventually(ctx, func(ctx context.Context) error {
			audit := must(cluster.AuditOf(must(c.Get(ctx, active))))
			if want := map[string]int64{"trivial": 1, "fieldgate": 1}[contender.name]; audit.Started == "" || audit.Total != want {
				return fmt.Errorf("%s: want %d violations, got %+v", contender.name, want, audit)
			}
			return nil
		}))
		c.Gatekeeper.Kill()
		check(b, c.Delete(ctx, active).Err)
	}
	figures := map[string]float64{}
	for name, values := range samples {
		figures[name] = percentile(values, 50)
	}
	b.Logf("seconds: idle %.1f, fieldgate %.1f", samples["idle-s"], samples["fieldgate-s"])
	var ratios []float64
	for turn, seconds := range samples["fieldgate-s"] {
		ratios = append(ratios, seconds/samples["idle-s"][turn])
	}
	figures["x-time-of-idle"] = percentile(ratios, 50)
	figures["x-memory-of-trivial"] = figures["fieldgate-MiB"] / figures["trivial-MiB"]
	report(b, figures)
}
