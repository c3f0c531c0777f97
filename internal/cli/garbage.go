package cli

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectGarbageByHeapSize keeps a large heap from doubling, as Go lets it by default. Two
// of the heaviest reviews would then take most of a pod's memory. A GOGC that is set stands.
func collectGarbageByHeapSize(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	if ctx.Err() != nil {
		debug.SetGCPercent(usualGCPercent)
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	// The cleanup of an object that nothing holds runs after the next collection.
	runtime.AddCleanup(new(*byte), collectGarbageByHeapSize, ctx)
}

const usualGCPercent = 100

// gcPercent leaves a small heap alone, since frequent collections would slow ordinary reviews.
func gcPercent(liveBytes uint64) int {
	const garbageBytes, least = 32 << 20, 25
	return int(max(least, usualGCPercent*garbageBytes/max(liveBytes, garbageBytes)))
}
