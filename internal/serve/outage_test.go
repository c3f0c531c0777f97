package serve

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/fieldgate/fieldgate/test/cluster"
	"github.com/fieldgate/fieldgate/validators"
)

var outages = []outage{unavailable, resetting, silent}

func (r *running) awaitAge(t testing.TB, wanted func(seconds float64) bool) {
	t.Helper()
	sample := regexp.MustCompile(`(?m)^fieldgate_related_objects_age_seconds\{kind="CustomResourceDefinition.apiextensions.k8s.io"\} (.*)$`)
	must(t, cluster.Eventually(t.Context(), func(context.Context) error {
		_, metrics := r.Get("/metrics")
		found := sample.FindStringSubmatch(metrics)
		if found == nil {
			return fmt.Errorf("no age in %s", metrics)
		}
		if seconds, err := strconv.ParseFloat(found[1], 64); err != nil || !wanted(seconds) {
			return fmt.Errorf("the age is %s", found[1])
		}
		return nil
	}))
}

func isZero(seconds float64) bool { return seconds == 0 }

func TestAnOutageIsLoggedMeasuredAndCaughtUpWith(t *testing.T) {
	for _, how := range outages {
		t.Run(string(how), func(t *testing.T) {
			t.Parallel()
			api := newAPIServer(t, crd(10))
			r := start(t, func(o *Options) { o.Cluster, o.WatchCRDs = api.config, true })
			r.awaitResult(t, "installed", validators.Invalid)
			r.awaitAge(t, isZero)

			api.fail(how)
			api.store(crd(100))
			r.awaitLog(t, "cannot follow the API server")
			r.awaitAge(t, func(seconds float64) bool { return seconds > 2 })
			r.awaitResult(t, "installed", validators.Invalid)

			api.fail(none)
			r.awaitResult(t, "installed", validators.Valid)
			r.awaitLog(t, "following the API server again")
			r.awaitAge(t, isZero)

			api.store(nil)
			r.awaitResult(t, "installed", validators.Skipped)
		})
	}
}

// With client-go's backoff, this many attempts take minutes.
func TestAttemptsDoNotThinOut(t *testing.T) {
	t.Parallel()
	api := newAPIServer(t, crd(10))
	r := start(t, func(o *Options) { o.Cluster, o.WatchCRDs = api.config, true })
	r.awaitResult(t, "installed", validators.Invalid)
	api.fail(unavailable)
	must(t, cluster.Eventually(t.Context(), func(context.Context) error {
		// Each attempt is a watch, and then a list.
		if attempts := api.refused.Load() / 2; attempts < 10 {
			return fmt.Errorf("%d attempts", attempts)
		}
		return nil
	}))
}

func TestAKindThatIsNotServedKeepsNoServerWaiting(t *testing.T) {
	t.Parallel()
	api := newAPIServer(t, crd(10))
	r := start(t, func(o *Options) { o.Cluster, o.WatchCRDs, o.KnativeNamespace = api.config, true, "knative-serving" })
	r.awaitResult(t, "installed", validators.Invalid)
}

// BenchmarkCatchingUp gives the longest time from the API server's return to a right verdict.
func BenchmarkCatchingUp(b *testing.B) {
	for _, how := range outages {
		b.Run(string(how), func(b *testing.B) {
			api := newAPIServer(b, crd(10))
			r := start(b, func(o *Options) { o.Cluster, o.WatchCRDs = api.config, true })
			var longest time.Duration
			for _, away := range []time.Duration{100 * time.Millisecond, 5 * time.Second, 9 * time.Second, 40 * time.Second} {
				api.store(crd(10))
				r.awaitResult(b, "installed", validators.Invalid)
				api.fail(how)
				api.store(crd(100))
				time.Sleep(away)
				api.fail(none)
				back := time.Now()
				r.awaitResult(b, "installed", validators.Valid)
				longest = max(longest, time.Since(back))
			}
			b.ReportMetric(longest.Seconds(), "s-to-catch-up")
		})
	}
}
