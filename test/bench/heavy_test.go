//go:build e2e

package bench

import (
	"flag"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/test/workload"
)

var otherBuild = flag.String("fieldgate", "", "the `program` that BenchmarkHeavyObjects measures, in place of this checkout's")

func BenchmarkHeavyObjects(b *testing.B) {
	program := *otherBuild
	if program == "" {
		program = must(cluster.Fieldgate())
	}
	for _, heavy := range workload.HeavyObjects() {
		b.Run(heavy.Name, func(b *testing.B) {
			e, server := workload.ServeWith(b, program, "--crds", workload.HeavyCRDFile(b))
			tally := workload.SendBesideOrdinary(b, e, heavy.Object, 4)
			time.Sleep(500 * time.Millisecond)
			busy := must(workload.CPUTime(server.Process.Pid))
			time.Sleep(500 * time.Millisecond)
			report(b, map[string]float64{
				"ordinary":     float64(tally.Ordinary.Load()),
				"unanswered":   float64(tally.Unanswered.Load()),
				"heavy-judged": float64(tally.Judged.Load()),
				"peak-MiB":     must(workload.PeakMiB(server.Process.Pid)),
				"cpu-s":        busy.Seconds(),
				"idle-cpu-ms":  float64((must(workload.CPUTime(server.Process.Pid)) - busy).Milliseconds()),
			})
		})
	}
}
