//go:build e2e

package scale

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

var crdCount = flag.Int("crds", 1000, "how many CRDs to install")

const memoryLimitMiB = 512

// BenchmarkManyCRDs installs copies of real CRDs, each in a group of its own, and
// then asks about one object of each: every review is a CRD's first.
func BenchmarkManyCRDs(b *testing.B) {
	originals := realCRDs(b)
	c := cluster.New(b, cluster.Options{})
	var keys []string
	var totalBytes int
	for n := range *crdCount {
		crd, key := copyOf(b, originals[n%len(originals)], n)
		must(b, c.Create(b.Context(), crd).Err)
		keys = append(keys, key)
		totalBytes += len(providertest.Must(crd.MarshalJSON()))
	}

	for b.Loop() {
		endpoint := providertest.NewEndpoint(b)
		start := time.Now()
		server, err := c.Serve(b.Context(), "--kubeconfig="+c.Kubeconfig,
			"--tls-cert="+endpoint.Files.Certificate, "--tls-key="+endpoint.Files.Key, "--client-ca="+endpoint.Files.ClientCA)
		must(b, err)
		b.ReportMetric(time.Since(start).Seconds(), "s-until-ready")
		b.ReportMetric(peakMiB(b, server.PID()), "MiB-when-ready")

		endpoint.Address = server.Address
		var slowest time.Duration
		for n, key := range keys {
			start := time.Now()
			reply, err := endpoint.Ask(key)
			must(b, err)
			slowest = max(slowest, time.Since(start))
			if reply.SystemError != "" || !slices.Contains([]validators.Result{validators.Valid, validators.Invalid}, reply.Items[0].Value.Result) {
				b.Errorf("%s: %+v", originals[n%len(originals)].GetName(), reply)
			}
		}
		peak := peakMiB(b, server.PID())
		b.ReportMetric(float64(slowest.Milliseconds()), "ms-slowest-first-review")
		b.ReportMetric(peak, "MiB-peak")
		if peak > memoryLimitMiB {
			b.Errorf("%.0f MiB is above the chart's limit of %d", peak, memoryLimitMiB)
		}
		server.Kill()
	}
	b.ReportMetric(float64(totalBytes)/(1<<20), "MiB-of-CRDs")
}

func realCRDs(b *testing.B) []*cluster.Object {
	var crds []*cluster.Object
	for _, project := range []string{"cloudnative-pg+cloudnative-pg", "kubernetes-sigs+gateway-api"} {
		for _, text := range providertest.Must(input.CRDs(ruletest.Testdata(b, "corpus", "crd", project))) {
			crds = append(crds, providertest.Must(cluster.Parse(string(text)))...)
		}
	}
	return crds
}

// copyOf returns the CRD in a new group, and the review of an object of it.
func copyOf(b *testing.B, original *cluster.Object, n int) (*cluster.Object, string) {
	spec := providertest.Must(cluster.As[apiextensionsv1.CustomResourceDefinition](original)).Spec
	group := fmt.Sprintf("g%d.example.com", n)
	crd := original.DeepCopy()
	crd.SetName(spec.Names.Plural + "." + group)
	crd.SetAnnotations(nil)
	must(b, unstructured.SetNestedField(crd.Object, group, "spec", "group"))

	version := spec.Versions[slices.IndexFunc(spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })]
	object := fmt.Appendf(nil, `{"apiVersion": "%s/%s", "kind": %q, "metadata": {"name": "first"}, "spec": {}}`, group, version.Name, spec.Names.Kind)
	return crd, providertest.Key(validators.Review{Operation: validators.Create, Manifest: true, Object: object})
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

func peakMiB(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	must(b, err)
	return providertest.Must(strconv.ParseFloat(string(highWaterMark.FindSubmatch(status)[1]), 64)) / 1024
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
