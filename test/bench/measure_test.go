//go:build e2e

package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/workload"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func percentile(samples []float64, p int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)-1)*p/100]
}

// program is a command line, and what its output must hold for a run to count.
type program struct {
	args       []string
	want       string
	kubeconfig string
}

// cost is the median of a program's runs.
type cost struct {
	seconds, mebibytes float64
}

// race runs programs in turns, so that a change in the machine's speed meets them all.
func race(b *testing.B, rounds int, programs ...program) []cost {
	seconds, mebibytes := make([][]float64, len(programs)), make([][]float64, len(programs))
	for range rounds {
		for i, p := range programs {
			c := p.run(b)
			seconds[i], mebibytes[i] = append(seconds[i], c.seconds), append(mebibytes[i], c.mebibytes)
		}
	}
	costs := make([]cost, len(programs))
	for i := range programs {
		costs[i] = cost{percentile(seconds[i], 50), percentile(mebibytes[i], 50)}
	}
	return costs
}

func (p program) run(b *testing.B) cost {
	var output bytes.Buffer
	command := exec.Command(p.args[0], p.args[1:]...)
	command.Stdout, command.Stderr = &output, &output
	// No inherited kubeconfig or proxy: the peers reach out when they can.
	command.Env = []string{"HOME=" + b.TempDir(), "KUBECONFIG=" + p.kubeconfig}
	start := time.Now()
	check(b, command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()

	var c cost
	for {
		// A child's rusage would include this process's memory at the time of the fork.
		select {
		case <-time.After(10 * time.Millisecond):
			if peak, err := workload.PeakMiB(command.Process.Pid); err == nil {
				c.mebibytes = peak
			}
		case err := <-ended:
			c.seconds = time.Since(start).Seconds()
			if text := output.String(); err != nil || !strings.Contains(text, p.want) {
				b.Fatalf("%s: want %q and status 0, got %v:\n%s", p.args, p.want, err, text[max(0, len(text)-2000):])
			}
			return c
		}
	}
}

// writeObjects puts count objects in one YAML file.
func writeObjects(b *testing.B, object func(namespace string, n int) []byte, count int) string {
	documents := make([][]byte, count)
	for n := range documents {
		documents[n] = object("shop", n)
	}
	path := filepath.Join(b.TempDir(), "objects.yaml")
	check(b, os.WriteFile(path, bytes.Join(documents, []byte("---\n")), 0o600))
	return path
}

func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range figures {
		b.ReportMetric(value, unit)
	}
}
