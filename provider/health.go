package provider

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/gorilla/mux"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// HealthHandler answers /healthz, /readyz and /metrics. Serve puts it on a plain
// listener, because kubelets have no client certificate.
func (s *Server) HealthHandler() http.Handler {
	router := mux.NewRouter()
	router.Handle("/healthz", probe(s.alive))
	router.Handle("/readyz", probe(s.ready))
	router.Handle("/metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	return router
}

func probe(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// alive fails when only a restart can help.
func (s *Server) alive() error {
	const deadlinesOfPatience = 20
	if s.load.stuckFor() > deadlinesOfPatience*s.options.Deadline {
		return errors.New("every worker of a pool is held by a validator that does not return")
	}
	return nil
}

func (s *Server) ready() error {
	if s.draining.Load() {
		return errors.New("shutting down")
	}
	if settings := s.metrics.tls.Load(); settings != nil {
		if _, err := settings.forClient(nil); err != nil {
			return err
		}
	}
	return s.options.Ready()
}
