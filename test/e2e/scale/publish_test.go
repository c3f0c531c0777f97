//go:build e2e

package scale

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

func shelfCRD(maxWeight int) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.scale.fieldgate.dev}
spec:
  group: scale.fieldgate.dev
  scope: Namespaced
  names: {kind: Shelf, plural: shelves}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {weights: {type: array, items: {type: integer, maximum: %d}}}}
`, maxWeight)
}

// BenchmarkPublish times the whole command on 50,000 findings in 500 namespaces: without
// --publish, when every Report is new, and when none has changed.
func BenchmarkPublish(b *testing.B) {
	const namespaces, objectsInEach, findingsInEach = 500, 20, 5
	ctx, binary := b.Context(), providertest.Must(cluster.Fieldgate())
	c := cluster.New(b, cluster.Options{})
	must(b, c.InstallOpenReports(ctx))
	must(b, c.ApplyYAML(ctx, shelfCRD(1000)))
	var creating errgroup.Group
	creating.SetLimit(8)
	for n := range namespaces {
		creating.Go(func() error {
			namespace := fmt.Sprint("team-", n)
			err := c.Create(ctx, cluster.Ref("v1", "Namespace", "", namespace)).Err
			for i := 0; i < objectsInEach && err == nil; i++ {
				shelf := cluster.Ref("scale.fieldgate.dev/v1", "Shelf", namespace, fmt.Sprint("shelf-", i))
				shelf.Object["weights"] = slices.Repeat([]any{int64(2 + n + i)}, findingsInEach)
				err = c.Create(ctx, shelf).Err
			}
			return err
		})
	}
	must(b, creating.Wait())
	must(b, c.ApplyYAML(ctx, shelfCRD(1)))

	audit := func(unit, want string, flags ...string) time.Duration {
		var output strings.Builder
		command := c.Command(ctx, binary, append([]string{"audit", "--exit-zero"}, flags...)...)
		command.Stdout, command.Stderr = &output, &output
		start, peak := time.Now(), 0.0
		must(b, command.Start())
		ended := make(chan error)
		go func() { ended <- command.Wait() }()
		for {
			select {
			case <-time.After(10 * time.Millisecond):
				if now, err := workload.PeakMiB(command.Process.Pid); err == nil {
					peak = now
				}
			case err := <-ended:
				took := time.Since(start)
				if text := output.String(); err != nil || !strings.Contains(text, want) {
					b.Fatalf("want %q, got %v:\n%s", want, err, text[max(0, len(text)-2000):])
				}
				b.ReportMetric(took.Seconds(), "s-"+unit)
				b.ReportMetric(peak, "MiB-"+unit)
				return took
			}
		}
	}
	for run := 0; b.Loop(); run++ {
		flags := []string{"--publish", fmt.Sprint("--publish-as=", run)}
		audit("audit", fmt.Sprint(namespaces*objectsInEach, " invalid"))
		if took := audit("first", fmt.Sprint(namespaces+1, " written"), flags...); took > time.Minute {
			b.Errorf("publishing took %s, and the goal is a minute", took)
		}
		audit("unchanged", fmt.Sprint("0 written, 0 deleted, ", namespaces+1, " unchanged"), flags...)

		published := 0
		for _, report := range providertest.Must(c.List(ctx, "openreports.io/v1alpha1", "Report", "")) {
			results, _, _ := unstructured.NestedFieldNoCopy(report.Object, "results")
			published += len(results.([]any))
		}
		if want := (run + 1) * namespaces * objectsInEach * findingsInEach; published != want {
			b.Errorf("the Reports have %d results, want %d", published, want)
		}
	}
}
