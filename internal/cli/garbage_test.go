package cli

import (
	"context"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestALargeHeapIsCollectedSooner(t *testing.T) {
	t.Setenv("GOGC", "")
	await := func(want uint64) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for limit := time.Now().Add(time.Minute); time.Now().Before(limit); runtime.GC() {
			if metrics.Read(percent); percent[0].Value.Uint64() == want {
				return
			}
		}
		t.Fatalf("GOGC is %d, want %d", percent[0].Value.Uint64(), want)
	}
	ctx, stop := context.WithCancel(t.Context())
	collectGarbageByHeapSize(ctx)
	held := make([]byte, 200<<20)
	await(25)
	stop()
	await(100)
	runtime.KeepAlive(held)
}
