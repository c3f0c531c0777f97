package provider_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

const slow = "metadata.name: slow"

// gate holds the reviews of slow Ovens until it is opened.
type gate struct {
	arrived chan context.Context
	open    func()
}

func serveBehindGate(t *testing.T, options provider.Options) (*Endpoint, gate, func()) {
	opened := make(chan struct{})
	g := gate{make(chan context.Context, 100), sync.OnceFunc(func() { close(opened) })}
	e, stop := Serve(t, ruletest.Set(t, oven.Validator{Pause: func(ctx context.Context) {
		g.arrived <- ctx
		<-opened
	}}), options)
	t.Cleanup(g.open)
	return e, g, stop
}

func isValid(reply Reply, err error) bool {
	return err == nil && reply.SystemError == "" && len(reply.Items) == 1 && reply.Items[0].Value.Result == validators.Valid
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("never saw that " + what)
		}
	}
}

func TestAValidatorThatHangsDoesNotHangTheProvider(t *testing.T) {
	t.Parallel()
	e, g, _ := serveBehindGate(t, provider.Options{Deadline: 300 * time.Millisecond, MaxConcurrent: 1})
	echoed := `{"operation": "CREATE", "object": ` + string(ruletest.JSON(t, oven.Sample, slow)) + "}"
	reply := Must(e.Ask(echoed))
	if item := reply.Items[0]; !strings.Contains(reply.SystemError, "deadline of 300ms") || item.Value.Result != validators.Unchecked || item.Key == echoed {
		t.Errorf("want a system error, and an unchecked item that Gatekeeper cannot cache; got %+v", reply)
	}
	eventually(t, "requests are shed while every worker is stuck", func() bool {
		return strings.Contains(Must(e.Ask(key(t))).SystemError, "overloaded")
	})
	isAlive := func() bool {
		status, _ := e.Get("/healthz")
		return status == http.StatusOK
	}
	eventually(t, "the provider asked to be restarted", func() bool { return !isAlive() })
	g.open()
	eventually(t, "the provider recovered", func() bool { return isValid(e.Ask(key(t))) && isAlive() })
}

func TestARunOfSlowReviewsIsCutShort(t *testing.T) {
	e, _ := Serve(t, ruletest.Set(t, oven.Validator{Pause: func(ctx context.Context) { <-ctx.Done() }}), provider.Options{})
	first, second := Must(e.Ask(key(t, slow))), Must(e.Ask(key(t, slow)))
	if !strings.Contains(first.SystemError, "deadline of 700ms") || !strings.Contains(second.SystemError, "shortened deadline") {
		t.Errorf("got %q, then %q", first.SystemError, second.SystemError)
	}
	eventually(t, "quick reviews are still answered", func() bool { return isValid(e.Ask(key(t))) })
}

func TestOverloadIsShed(t *testing.T) {
	options := patient
	options.MaxConcurrent, options.MaxPending = 2, 2
	e, g, _ := serveBehindGate(t, options)
	var held sync.WaitGroup
	for range 2 {
		held.Go(func() {
			if !isValid(e.Ask(key(t, slow))) {
				t.Error("a request that was let in got no verdict")
			}
		})
		<-g.arrived
	}
	if reply := Must(e.Ask(key(t))); reply.Status != http.StatusServiceUnavailable || !strings.Contains(reply.SystemError, "too many requests") {
		t.Errorf("got %+v", reply)
	}
	g.open()
	held.Wait()
}

func TestLargeRequestsAreShedAndSmallOnesAnswered(t *testing.T) {
	t.Run("many bytes", func(t *testing.T) {
		testShedding(t, append(Request(key(t, slow)), bytes.Repeat([]byte(" "), 15<<20)...))
	})
	t.Run("many values", func(t *testing.T) {
		object := strings.Replace(string(ruletest.JSON(t, oven.Sample, slow)), `"trays":[`, `"trays":[`+strings.Repeat("{},", 150_000), 1)
		testShedding(t, Request(Key(validators.Review{Object: []byte(object)})))
	})
}

func testShedding(t *testing.T, large []byte) {
	e, g, _ := serveBehindGate(t, patient)
	post := func() (Reply, error) { return e.Post(t.Context(), e.Client, bytes.NewReader(large)) }
	var first, burst sync.WaitGroup
	first.Go(func() {
		if !isValid(post()) {
			t.Error("the first large request got no verdict")
		}
	})
	<-g.arrived
	for range 4 {
		burst.Go(func() {
			if reply, err := post(); err != nil || !strings.Contains(reply.SystemError, "overloaded") {
				t.Errorf("got %+v (%v)", reply, err)
			}
		})
	}
	burst.Wait()
	if !isValid(e.Ask(key(t))) {
		t.Error("a small request got no verdict")
	}
	g.open()
	first.Wait()
	eventually(t, "the memory was given back", func() bool { return isValid(post()) })
}

func TestACancelledRequestStopsItsReview(t *testing.T) {
	e, g, _ := serveBehindGate(t, provider.Options{Deadline: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = e.Post(ctx, e.Client, bytes.NewReader(Request(key(t, slow)))) }()
	review := <-g.arrived
	cancel()
	eventually(t, "the review was cancelled", func() bool { return review.Err() != nil })
}

func TestStalledClientsCannotHoldTheServer(t *testing.T) {
	t.Parallel()
	e, _ := Serve(t, ruletest.Set(t, oven.Validator{}), provider.Options{MaxConcurrent: 1, MaxPending: 2})
	const head = "POST /validate HTTP/1.1\r\nHost: fieldgate\r\nContent-Length: %d\r\n\r\n{"
	stalled := []net.Conn{Must(net.Dial("tcp", e.Address))}
	for range 5 {
		for _, sent := range []string{"POST /vali", fmt.Sprintf(head, 100), fmt.Sprintf(head, 15<<20) + strings.Repeat(" ", 300<<10)} {
			connection := Must(tls.Dial("tcp", e.Address, clientTLS(e.Client)))
			Must(io.WriteString(connection, sent))
			stalled = append(stalled, connection)
		}
	}
	if reply, err := e.Ask(key(t)); !isValid(reply, err) {
		t.Errorf("got %+v (%v)", reply, err)
	}
	for i, connection := range stalled {
		defer connection.Close()
		if err := connection.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(connection); os.IsTimeout(err) {
			t.Fatalf("the server kept the stalled connection %d", i)
		}
	}
}

func TestDrainAnswersWhatWasAccepted(t *testing.T) {
	e, g, stop := serveBehindGate(t, patient)
	var all sync.WaitGroup
	all.Go(func() {
		if !isValid(e.Ask(key(t, slow))) {
			t.Error("the request under way was lost")
		}
	})
	<-g.arrived
	silent := Must(tls.Dial("tcp", e.Address, clientTLS(e.Client)))
	defer silent.Close()

	all.Go(stop)
	eventually(t, "new connections are refused", func() bool {
		connection, err := net.Dial("tcp", e.Address)
		return err != nil || connection.Close() != nil
	})
	if status, _ := e.Get("/readyz"); status != http.StatusServiceUnavailable {
		t.Errorf("while draining, /readyz gives %d", status)
	}
	late := &http.Client{Transport: &http.Transport{DialTLSContext: func(context.Context, string, string) (net.Conn, error) { return silent, nil }}}
	if !isValid(e.Post(t.Context(), late, bytes.NewReader(Request(key(t))))) {
		t.Error("a request on a connection that had been accepted was lost")
	}
	g.open()
	all.Wait()
}
