//go:build e2e

package reliability

import (
	"bytes"
	"fmt"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/test/workload"
	"github.com/fieldgate/fieldgate/validators"
)

const podLimitMiB = 512

func shootKey(n int) string {
	return Key(validators.Review{Validator: "shoot", Object: workload.JSON(workload.Shoot("garden-shop", n))})
}

func TestSIGTERMUnderLoadLosesNoAcceptedRequest(t *testing.T) {
	e, server := workload.Serve(t, "--deadline=1m", "--drain-delay=1s")
	var answered, afterSignal atomic.Int64
	var signalled atomic.Bool
	var all sync.WaitGroup
	for client := range clients {
		key, own := shootKey(client), e.ClientWith(t, Must(e.Authority.Issue("gatekeeper")).TLS)
		all.Go(func() {
			for limit := time.Now().Add(2 * time.Minute); time.Now().Before(limit); {
				// A request counts as accepted once it has a connection to go on.
				var connected atomic.Bool
				ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
				reply, err := e.Post(ctx, own, bytes.NewReader(Request(key)))
				if err != nil && signalled.Load() && !connected.Load() {
					return
				}
				if err != nil || len(reply.Items) != 1 || reply.Items[0].Value.Result != validators.Valid {
					t.Errorf("got %+v (%v)", reply, err)
					return
				}
				if signalled.Load() {
					afterSignal.Add(1)
				}
				if answered.Add(1) == 2000 {
					signalled.Store(true)
					_ = server.Process.Signal(syscall.SIGTERM)
				}
			}
			t.Error("the provider did not stop")
		})
	}
	all.Wait()
	if t.Failed() {
		return
	}
	if err := server.Wait(); err != nil || afterSignal.Load() == 0 {
		t.Errorf("the provider ended with %v, after %d more replies", err, afterSignal.Load())
	}
}

func TestABurstOfHugeRequestsStaysWithinThePodsMemory(t *testing.T) {
	e, server := workload.Serve(t)
	// Empty list items cost the most for their size: each is a large struct with several findings.
	object := bytes.Replace(workload.JSON(workload.Shoot("garden-shop", 1)), []byte(`"workers":[`), []byte(`"workers":[`+strings.Repeat("{},", 240_000)), 1)
	object = fmt.Appendf(object[:len(object)-1], `,"x":%q}`, strings.Repeat("x", 10<<20))
	huge := Request(Key(validators.Review{Validator: "shoot", Object: object}))

	var shed atomic.Int64
	var all sync.WaitGroup
	for range 24 {
		all.Go(func() {
			for range 2 {
				reply, err := e.Post(t.Context(), e.Client, bytes.NewReader(huge))
				if err != nil || (reply.SystemError == "" && len(reply.Items) != 1) {
					t.Errorf("got %+v (%v)", reply, err)
				}
				if strings.Contains(reply.SystemError, "overloaded") {
					shed.Add(1)
				}
			}
		})
	}
	all.Wait()
	peak := Must(workload.PeakMiB(server.Process.Pid))
	t.Logf("%d of 48 requests of %d MiB were shed; the peak was %.0f MiB", shed.Load(), len(huge)>>20, peak)
	if shed.Load() == 0 || peak > podLimitMiB {
		t.Errorf("want some shed, and at most %d MiB", podLimitMiB)
	}
}

// With no deadline to cut them short, the reviews take all the memory that they can. The exact
// peak hangs on when the collector runs, so BenchmarkHeavyObjects measures that.
func TestHeavyObjectsLeaveRoomForOrdinaryReviews(t *testing.T) {
	for _, heavy := range workload.HeavyObjects() {
		t.Run(heavy.Name, func(t *testing.T) {
			e, server := workload.Serve(t, "--deadline=2m", "--crds", workload.HeavyCRDFile(t))
			tally := workload.SendBesideOrdinary(t, e, heavy.Object, 2)
			peak, cpu := Must(workload.PeakMiB(server.Process.Pid)), Must(workload.CPUTime(server.Process.Pid))
			t.Logf("%d KiB: %d of 8 judged in %s of CPU; the peak was %.0f MiB", len(heavy.Object)>>10, tally.Judged.Load(), cpu, peak)
			if tally.Unanswered.Load() > 0 || tally.Judged.Load() < 4 || peak > podLimitMiB {
				t.Errorf("%d ordinary reviews got no verdict; want none, at least 4 heavy ones judged, and at most %d MiB", tally.Unanswered.Load(), podLimitMiB)
			}
		})
	}
}
