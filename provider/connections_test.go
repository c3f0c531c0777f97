package provider_test

import (
	"bytes"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/provider"
)

// Gatekeeper before 3.22 makes a transport for each call, and never closes it.
func TestAClientThatNeverReusesAConnectionIsAnsweredAndLeavesFewOpen(t *testing.T) {
	e := serveOvens(t)
	keptAlive := 0
	for range 400 {
		request := Must(http.NewRequest(http.MethodPost, "https://"+e.Address+"/validate", bytes.NewReader(Request(key(t)))))
		transport := &http.Transport{TLSClientConfig: clientTLS(e.Client)}
		defer transport.CloseIdleConnections()
		response := Must(transport.RoundTrip(request)) //nolint:bodyclose // ReadReply does.
		if reply := Must(ReadReply(response)); len(reply.Items) != 1 {
			t.Fatalf("got %+v", reply)
		}
		if !response.Close {
			keptAlive++
		}
	}
	if keptAlive != 256 {
		t.Errorf("%d connections were kept alive, want 256", keptAlive)
	}
}

// flood has a silent client waiting whenever it is asked for one.
type flood struct {
	net.Listener
	accepted atomic.Int64
}

type silentClient struct{ net.Conn }

// Its handshake never times out, so no connection makes room for another.
func (silentClient) SetReadDeadline(time.Time) error { return nil }

func (f *flood) Accept() (net.Conn, error) {
	if f.accepted.Add(1) > 2000 {
		return f.Listener.Accept()
	}
	server, _ := net.Pipe()
	return silentClient{server}, nil
}

func TestNoMoreConnectionsAreAcceptedThanTheLimit(t *testing.T) {
	settings := Must(provider.WatchFiles(NewEndpoint(t).Files, nil))
	listener := &flood{Listener: Must(net.Listen("tcp", "127.0.0.1:0"))}
	go func() {
		_ = Must(provider.New(ruletest.Set(t), patient)).Serve(t.Context(), provider.Listeners{Provider: listener}, settings)
	}()
	for listener.accepted.Load() < 1024 {
		time.Sleep(10 * time.Millisecond)
	}
	time.Sleep(100 * time.Millisecond)
	if got := listener.accepted.Load(); got != 1024 {
		t.Errorf("%d connections were accepted", got)
	}
}
