//go:build e2e

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

func routeCRD() string {
	return filepath.Join(must(workload.GatewayCRDs()), "gateway.networking.k8s.io_httproutes.yaml")
}

func checkRoutes(file string, count int) program {
	return program{args: []string{must(cluster.Fieldgate()), "check", "--crds", routeCRD(), file}, want: fmt.Sprintf("%d valid", count)}
}

// routeSchema is the CRD's schema as a local JSON file, made ahead of the race.
func routeSchema(b *testing.B) string {
	crd := must(cluster.As[apiextensionsv1.CustomResourceDefinition](must(cluster.ParseFiles(routeCRD()))[0]))
	schema := filepath.Join(b.TempDir(), "httproute.json")
	check(b, os.WriteFile(schema, must(json.Marshal(crd.Spec.Versions[0].Schema.OpenAPIV3Schema)), 0o600))
	return schema
}

func kubeconform(schema, file string, count int) program {
	return program{
		args: []string{must(cluster.Tool("kubeconform")), "-summary", "-strict", "-schema-location", schema, file},
		want: fmt.Sprintf("Valid: %d,", count),
	}
}

func BenchmarkCheckManyDeployments(b *testing.B) {
	const count = 5000
	schema, file := ruletest.Testdata(b, "kubernetes", "deployment-v1.json"), writeObjects(b, workload.Deployment, count)
	ours := program{args: []string{must(cluster.Fieldgate()), "check", file}, want: fmt.Sprintf("%d valid", count)}
	reportAgainstKubeconform(b, race(b, 5, ours, kubeconform(schema, file, count)))
}

func BenchmarkCheckManyRoutes(b *testing.B) {
	const count = 5000
	file := writeObjects(b, workload.HTTPRoute, count)
	reportAgainstKubeconform(b, race(b, 5, checkRoutes(file, count), kubeconform(routeSchema(b), file, count)))
}

func reportAgainstKubeconform(b *testing.B, costs []cost) {
	report(b, map[string]float64{
		"fieldgate-s":           costs[0].seconds,
		"kubeconform-s":         costs[1].seconds,
		"x-time-of-kubeconform": costs[0].seconds / costs[1].seconds,
	})
}

func BenchmarkKubectlValidate(b *testing.B) {
	const count, few = 5000, 100
	c := cluster.New(b, cluster.Options{})
	crds := b.TempDir()
	check(b, os.WriteFile(filepath.Join(crds, "routes.yaml"), must(os.ReadFile(routeCRD())), 0o600))
	kubectlValidate := func(count int) program {
		file := writeObjects(b, workload.HTTPRoute, count)
		return program{args: []string{must(cluster.Tool("kubectl-validate")), "--local-crds", crds, file}, want: "OK", kubeconfig: c.Kubeconfig}
	}
	// Its start-up is taken out, and fieldgate's is not.
	costs := race(b, 3, checkRoutes(writeObjects(b, workload.HTTPRoute, count), count), kubectlValidate(1), kubectlValidate(1+few))
	ours, theirs := costs[0].seconds/count, (costs[2].seconds-costs[1].seconds)/few
	report(b, map[string]float64{
		"fieldgate-ms/object":         1000 * ours,
		"kubectl-validate-ms/object":  1000 * theirs,
		"x-speed-of-kubectl-validate": theirs / ours,
	})
}

func BenchmarkCheckOneFile(b *testing.B) {
	var ours, theirs []float64
	for n := range 21 {
		file := writeObjects(b, func(namespace string, _ int) []byte { return workload.HTTPRoute(namespace, n) }, 1)
		costs := race(b, 1, checkRoutes(file, 1), kubeconform(routeSchema(b), file, 1))
		ours, theirs = append(ours, costs[0].seconds), append(theirs, costs[1].seconds)
	}
	report(b, map[string]float64{
		"fieldgate-ms":          1000 * percentile(ours, 50),
		"kubeconform-ms":        1000 * percentile(theirs, 50),
		"x-time-of-kubeconform": percentile(ours, 50) / percentile(theirs, 50),
	})
}

func BenchmarkCheckTenTimesTheObjects(b *testing.B) {
	routes := func(count int) program { return checkRoutes(writeObjects(b, workload.HTTPRoute, count), count) }
	reportGrowth(b, race(b, 3, routes(5000), routes(50000)))
}

func reportGrowth(b *testing.B, costs []cost) {
	report(b, map[string]float64{
		"s-at-10x":   costs[1].seconds,
		"MiB-at-10x": costs[1].mebibytes,
		"x-time":     costs[1].seconds / costs[0].seconds,
		"x-memory":   costs[1].mebibytes / costs[0].mebibytes,
	})
}
