//go:build e2e

package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

func BenchmarkAdmissionOfShoots(b *testing.B)  { timeAdmission(b, shoots()) }
func BenchmarkAdmissionOfJobSets(b *testing.B) { timeAdmission(b, jobSets(b)) }

// timeAdmission calls Gatekeeper's webhook itself, so that no API server time
// dilutes the ratio.
func timeAdmission(b *testing.B, s subject) {
	const warmUp, count = 200, 3000
	c := startContenders(b, s, "86400")
	for _, contender := range contenders {
		in := "garden-" + contender.String()
		check(b, c.ApplyYAML(b.Context(), namespace(in)+"\n---\n"+s.constraint(contender, in)))
	}
	config := c.Gatekeeper.Authority.Issue("apiserver").ClientConfig(c.Gatekeeper.Authority.PEM)
	config.ServerName = cluster.GatekeeperName
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: config}}
	admit := func(in string, object []byte) (allowed bool, milliseconds float64) {
		body := fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE",
			"kind": {"group": %q, "version": %q, "kind": %q}, "namespace": %q, "object": %s}}`, s.Group, s.Version, s.Kind, in, workload.JSON(object))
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

	took := map[contender][]float64{}
	for n := range warmUp + count {
		for _, contender := range contenders {
			in := "garden-" + contender.String()
			allowed, milliseconds := admit(in, s.object(in, n))
			if !allowed {
				b.Fatalf("%s denied the valid %s %d", contender, s.Kind, n)
			}
			if n >= warmUp {
				took[contender] = append(took[contender], milliseconds)
			}
		}
	}
	if allowed, _ := admit("garden-fieldgate", s.spoil(s.object("garden-fieldgate", 0))); allowed {
		b.Fatalf("fieldgate was not in the path: it let in an invalid %s", s.Kind)
	}

	figures := map[string]float64{"x-p50-of-idle": percentile(took[fieldgate], 50) / percentile(took[idle], 50)}
	for contender, samples := range took {
		name := contender.String()
		figures[name+"-p50-ms"], figures[name+"-p99-ms"] = percentile(samples, 50), percentile(samples, 99)
	}
	report(b, figures)
}

var auditDuration = regexp.MustCompile(`auditing is complete.*"duration":"([^"]+)"`)

// BenchmarkGatekeeperAudit times the first audit of a new Gatekeeper process. The two
// providers take five turns each. A shared machine's speed drifts over minutes, so each
// audit is compared with the one before it.
func BenchmarkGatekeeperAudit(b *testing.B) {
	ctx, s := b.Context(), shoots()
	c := startContenders(b, s, "6")
	check(b, c.Delete(ctx, cluster.Ref("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", cluster.GatekeeperWebhook)).Err)
	c.Gatekeeper.Kill()
	store(b, c, s.object, "garden-shop", 9999)
	invalid := s.spoil(s.object("garden-shop", 9999))
	check(b, c.Create(ctx, must(cluster.Parse(string(invalid)))[0]).Err)

	samples, violations := map[string][]float64{}, map[contender]int64{trivial: 1, fieldgate: 1}
	for _, contender := range slices.Concat(contenders[:1], slices.Repeat(contenders[1:], 5)) {
		active := must(cluster.Parse(s.constraint(contender, "garden-shop")))[0]
		check(b, c.Create(ctx, active).Err)
		before := len(c.Gatekeeper.Log())
		check(b, c.Gatekeeper.Restart())
		check(b, cluster.Eventually(ctx, func(context.Context) error {
			found := auditDuration.FindStringSubmatch(c.Gatekeeper.Log()[before:])
			if found == nil {
				return errors.New("no audit has ended")
			}
			seconds, mebibytes := contender.String()+"-s", contender.String()+"-MiB"
			samples[seconds] = append(samples[seconds], must(time.ParseDuration(found[1])).Seconds())
			samples[mebibytes] = append(samples[mebibytes], must(workload.PeakMiB(c.Gatekeeper.PID())))
			return nil
		}))
		check(b, cluster.Eventually(ctx, func(ctx context.Context) error {
			audit := must(cluster.AuditOf(must(c.Get(ctx, active))))
			if want := violations[contender]; audit.Started == "" || audit.Total != want {
				return fmt.Errorf("%s: want %d violations, got %+v", contender, want, audit)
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
