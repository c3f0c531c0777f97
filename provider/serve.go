package provider

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

// Listeners are where a server accepts connections.
type Listeners struct {
	// Provider gets TLS and /validate.
	Provider net.Listener
	// Health, if set, gets plain HTTP and the probes and metrics.
	Health net.Listener
}

const (
	// clientTimeout bounds a handshake, the reading of a request, and the writing of a reply.
	clientTimeout = 5 * time.Second
	// idleTimeout is above Gatekeeper's 90 s: it does not retry a POST on a
	// connection that the server has just closed.
	idleTimeout = 2 * time.Minute
)

// Serve answers until the context ends, then drains: every request on a
// connection that it has accepted still gets its reply. It closes the listeners.
func (s *Server) Serve(ctx context.Context, listeners Listeners, settings TLS) error {
	if listeners.Health != nil {
		defer listeners.Health.Close()
	}
	if listeners.Provider == nil {
		return errors.New("the provider needs a listener")
	}
	listeners.Provider = netutil.LimitListener(listeners.Provider, maxConnections)
	defer listeners.Provider.Close()
	if err := settings.complete(); err != nil {
		return err
	}
	s.metrics.tls.Store(&settings)

	var callers, probers connections
	main, health := s.httpServer(s.Handler(), &callers), s.httpServer(s.HealthHandler(), &probers)
	defer main.Close()
	defer health.Close()

	mainEnded, healthEnded := make(chan error, 1), make(chan error, 1)
	config := &tls.Config{MinVersion: tls.VersionTLS13, GetConfigForClient: settings.forClient}
	go func() { mainEnded <- main.Serve(tls.NewListener(listeners.Provider, config)) }()
	if listeners.Health != nil {
		go func() { healthEnded <- health.Serve(netutil.LimitListener(listeners.Health, maxConnections)) }()
	}
	s.options.Logger.Info("serving", "address", listeners.Provider.Addr().String(), "clientCertificates", !settings.InsecureSkipClientVerification)

	select {
	case err := <-mainEnded:
		return err
	case err := <-healthEnded:
		return err
	case <-ctx.Done():
	}
	s.options.Logger.Info("draining", "delay", s.options.DrainDelay)
	s.draining.Store(true)
	time.Sleep(s.options.DrainDelay)
	// http.Server.Shutdown would drop a connection whose request it has not read yet.
	if err := listeners.Provider.Close(); err != nil {
		return err
	}
	if err := <-mainEnded; !errors.Is(err, net.ErrClosed) {
		return err
	}
	callers.awaitIdle(2*clientTimeout + s.options.Deadline)
	s.options.Logger.Info("stopped")
	return nil
}

func (s *Server) httpServer(handler http.Handler, open *connections) *http.Server {
	return &http.Server{
		Handler:           open.closingSurplus(handler),
		ConnState:         open.track,
		ReadHeaderTimeout: clientTimeout,
		ReadTimeout:       clientTimeout + s.options.Deadline,
		WriteTimeout:      2*clientTimeout + s.options.Deadline,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(s.options.Logger.Handler(), slog.LevelWarn),
	}
}
