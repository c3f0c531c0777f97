//go:build e2e

package bench

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/internal/testkit/providertest"
	"github.com/fieldgate/fieldgate/test/workload"
	"github.com/fieldgate/fieldgate/validators"
)

func BenchmarkProviderMemory(b *testing.B) {
	const clients, reviewsEach = 64, 500
	e, server := workload.Serve(b, "--crds", must(workload.GatewayCRDs()))
	keys := make([]string, clients*reviewsEach)
	for n := range keys {
		object := workload.HTTPRoute
		if n%4 == 0 {
			object = workload.Shoot
		}
		keys[n] = providertest.Key(validators.Review{Operation: validators.Create, Object: workload.JSON(object("garden-shop", n))})
	}

	start := time.Now()
	var all sync.WaitGroup
	for own := range slices.Chunk(keys, reviewsEach) {
		all.Go(func() {
			for _, key := range own {
				if reply, err := e.Ask(key); err != nil || len(reply.Items) != 1 || reply.Items[0].Value.Result != validators.Valid {
					b.Errorf("got %+v (%v)", reply, err)
					return
				}
			}
		})
	}
	all.Wait()
	report(b, map[string]float64{
		"peak-MiB":  must(workload.PeakMiB(server.Process.Pid)),
		"reviews/s": float64(len(keys)) / time.Since(start).Seconds(),
	})
}
