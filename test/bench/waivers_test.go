//go:build e2e

package bench

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

// BenchmarkWaivers checks routes that have one fault each, without and with their baseline.
// The difference is small, so the two run side by side, and CPU time counts.
func BenchmarkWaivers(b *testing.B) {
	const count = 10_000
	file := writeObjects(b, func(namespace string, n int) []byte {
		return append(workload.HTTPRoute(namespace, n), "colour: blue\n"...)
	}, count)
	binary, crd, baseline := must(cluster.Fieldgate()), routeCRD(), filepath.Join(b.TempDir(), "waivers.yaml")
	cpuSeconds := func(outcome string, flags ...string) (float64, error) {
		command := exec.Command(binary, append([]string{"check", "--fail-on=skipped", "--crds", crd, file}, flags...)...)
		output, err := command.Output()
		if want := fmt.Sprint(count, " ", outcome); err != nil || !bytes.Contains(output, []byte(want)) {
			return 0, fmt.Errorf("%s: want %q and status 0, got %s", command, want, command.ProcessState)
		}
		return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), nil
	}
	must(cpuSeconds("new", "--write-waivers", baseline))

	var without, with float64
	var both errgroup.Group
	both.Go(func() (err error) { without, err = cpuSeconds("invalid"); return err })
	both.Go(func() (err error) { with, err = cpuSeconds("waived", "--waivers", baseline); return err })
	check(b, both.Wait())
	report(b, map[string]float64{"CPU-s-without": without, "CPU-s-with": with, "waivers/run": 1 - without/with})
}
