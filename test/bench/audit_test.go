//go:build e2e

package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

// store creates a namespace with count objects.
func store(b *testing.B, c *cluster.Cluster, object func(namespace string, n int) []byte, in string, count int) {
	check(b, c.ApplyYAML(b.Context(), namespace(in)))
	writers, ctx := errgroup.WithContext(b.Context())
	writers.SetLimit(8)
	for n := range count {
		writers.Go(func() error { return c.Create(ctx, must(cluster.Parse(string(object(in, n))))[0]).Err })
	}
	check(b, writers.Wait())
}

func audit(c *cluster.Cluster, namespace, want string, flags ...string) program {
	return program{
		args: append([]string{must(cluster.Fieldgate()), "audit", "--kubeconfig", c.Kubeconfig, "--namespace", namespace}, flags...),
		want: want,
	}
}

func BenchmarkAuditTenTimesTheObjects(b *testing.B) {
	c := cluster.New(b, cluster.Options{})
	check(b, c.ApplyYAML(b.Context(), shoots().crd))
	store(b, c, workload.Shoot, "garden-few", 1000)
	store(b, c, workload.Shoot, "garden-many", 10000)
	reportGrowth(b, race(b, 3, audit(c, "garden-few", "1000 valid"), audit(c, "garden-many", "10000 valid")))
}

// BenchmarkWhatIf audits routes under a candidate CRD that refuses one in ten.
func BenchmarkWhatIf(b *testing.B) {
	route := func(namespace string, n int) []byte {
		if n%10 != 0 {
			return workload.HTTPRoute(namespace, n)
		}
		return append(workload.HTTPRoute(namespace, n), "        - {name: overflow, port: 80, weight: 5000}\n"...)
	}
	candidate := filepath.Join(b.TempDir(), "candidate.yaml")
	check(b, os.WriteFile(candidate, bytes.ReplaceAll(must(os.ReadFile(routeCRD())), []byte("maximum: 1000000"), []byte("maximum: 1000")), 0o600))

	c := cluster.New(b, cluster.Options{})
	// The server would take minutes to run the CRD's rules on so many.
	check(b, c.ApplyYAML(b.Context(), withoutSchemas(routeCRD())))
	store(b, c, route, "few", 10_000)
	store(b, c, route, "many", 100_000)
	check(b, c.ApplyFiles(b.Context(), routeCRD()))

	whatIf := func(namespace string, count int) program {
		want := fmt.Sprintf("%d valid, %d invalid (%[2]d newly), 0 unchecked", count-count/10, count/10)
		return audit(c, namespace, want, "--candidate", candidate, "--exit-zero")
	}
	// The server fills its cache anew after a change of the CRD.
	whatIf("many", 100_000).run(b)
	reportGrowth(b, race(b, 3, whatIf("few", 10_000), whatIf("many", 100_000)))
}

func withoutSchemas(file string) string {
	crd := must(cluster.As[apiextensionsv1.CustomResourceDefinition](must(cluster.ParseFiles(file))[0]))
	for _, version := range crd.Spec.Versions {
		version.Schema.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	}
	return string(must(yaml.Marshal(crd)))
}
