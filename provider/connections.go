package provider

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxConnections are open on a listener at once. More wait to be accepted.
	maxConnections = 1024
	// maxKeptAlive leaves room under that, whatever a client keeps open and never
	// uses again. Gatekeeper before 3.22 does so with every connection.
	maxKeptAlive = 256
)

// connections are those of one listener.
type connections struct {
	open atomic.Int64
	// busy are new, or have a request under way.
	busy sync.Map
}

func (c *connections) track(connection net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		c.open.Add(1)
	case http.StateClosed, http.StateHijacked:
		c.open.Add(-1)
	}
	if state == http.StateNew || state == http.StateActive {
		c.busy.Store(connection, nil)
	} else {
		c.busy.Delete(connection)
	}
}

// closingSurplus says so in the reply, since Gatekeeper does not retry a request on
// a connection that was closed without a word.
func (c *connections) closingSurplus(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.open.Load() > maxKeptAlive {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

func (c *connections) awaitIdle(limit time.Duration) {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		idle := true
		for range c.busy.Range {
			idle = false
			break
		}
		if idle {
			return
		}
	}
}
