package kube

import (
	"context"
	"net"
	"os"
	"time"

	"k8s.io/client-go/rest"
)

// connectTimeout bounds the wait for a connection, and then for its first byte.
const connectTimeout = 2 * time.Second

// pingSeconds can be given to client-go only through the environment.
var pingSeconds = map[string]string{"HTTP2_READ_IDLE_TIMEOUT_SECONDS": "1", "HTTP2_PING_TIMEOUT_SECONDS": "2"}

// Impatient gives up within 3 s on a connection that has gone silent, as one through a
// load balancer does when the API server behind it dies. Client-go would take 45 s, and
// 10 s for each new one. Pings that the user has set stay.
func Impatient(config *rest.Config) (*rest.Config, error) {
	for name, seconds := range pingSeconds {
		if _, set := os.LookupEnv(name); !set {
			if err := os.Setenv(name, seconds); err != nil {
				return nil, err
			}
		}
	}
	// Without TLS the first byte is the reply, which may be slow.
	if !rest.IsConfigTransportTLS(*config) {
		return config, nil
	}
	config = rest.CopyConfig(config)
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &greeted{Conn: conn, giveUp: time.AfterFunc(connectTimeout, func() { conn.Close() })}, nil
	}
	return config, nil
}

// greeted is a connection that is closed unless the server says something in time.
type greeted struct {
	net.Conn
	giveUp *time.Timer
}

func (g *greeted) Read(data []byte) (int, error) {
	n, err := g.Conn.Read(data)
	g.giveUp.Stop()
	return n, err
}
