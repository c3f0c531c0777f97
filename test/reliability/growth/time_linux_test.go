package growth

import (
	"context"
	"flag"
	"regexp"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

var ways = flag.String("ways", "", "a `pattern` for the ways to grow that BenchmarkGrowth tries")

func threadTime() time.Duration {
	var now unix.Timespec
	// The clock exists on every Linux.
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now)
	return time.Duration(now.Nano())
}

// stopwatch is a context that measures the longest CPU time in which nobody asked whether it has ended.
type stopwatch struct {
	context.Context
	read          time.Time
	last, longest time.Duration
}

func (s *stopwatch) Err() error {
	if time.Since(s.read) > time.Millisecond {
		now := threadTime()
		s.read, s.last, s.longest = time.Now(), now, max(s.longest, now-s.last)
	}
	return nil
}

func timeOf(b *testing.B, set *validators.Set, review validators.Review) (total, unstoppable time.Duration) {
	start := threadTime()
	watch := &stopwatch{Context: b.Context(), last: start}
	judgeBothWays(watch, b, set, review)
	end := threadTime()
	return end - start, max(watch.longest, end-watch.last)
}

// BenchmarkGrowth names what takes superlinear time, and what would overrun a deadline.
func BenchmarkGrowth(b *testing.B) {
	const smallest, largestBytes, noticeable = 500, 3 << 19, 30 * time.Millisecond
	for _, validator := range everyValidator(b) {
		b.Run(validator.Describe().Name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			set, superlinear, longest := ruletest.Set(b, validator), 0, time.Duration(0)
			for _, g := range growthsOf(b, validator) {
				if !regexp.MustCompile(*ways).MatchString(g.name) {
					continue
				}
				before, _ := timeOf(b, set, g.review(smallest))
				for n := 4 * smallest; ; n *= 4 {
					review := g.review(n)
					if len(review.Object) > largestBytes {
						break
					}
					total, unstoppable := timeOf(b, set, review)
					longest = max(longest, unstoppable)
					if ratio := float64(total) / float64(before); unstoppable > 100*time.Millisecond || (ratio > 10 && total > 10*noticeable) {
						b.Logf("%s: %d KiB take %s, %.0f times a quarter of them, and %s without a stop", g.name, len(review.Object)>>10, total, ratio, unstoppable)
						if ratio > 10 {
							superlinear++
						}
						break
					}
					// Only what looks suspicious is worth growing further.
					isQuick := total < noticeable/10
					if isQuick || (total < 6*before && unstoppable*largestBytes/time.Duration(len(review.Object)) < 100*time.Millisecond) {
						break
					}
					before = total
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(superlinear), "superlinear")
			b.ReportMetric(float64(longest.Milliseconds()), "unstoppable-ms")
		})
	}
}
