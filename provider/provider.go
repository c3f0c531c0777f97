// Package provider serves validators to Gatekeeper as an external data provider.
//
// Gatekeeper holds one of its few evaluation slots during every call, and by
// default the API server admits a request that Gatekeeper answers late. So the
// provider never hangs: it answers within its deadline, and sheds load at once.
package provider

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gorilla/mux"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/fieldgate/fieldgate/validators"
)

// Reviewer gives verdicts. A *validators.Set is one.
type Reviewer interface {
	Review(ctx context.Context, review validators.Review) validators.Verdict
}

// DefaultDeadline leaves room for the network under the Provider's timeout of 1 s.
const DefaultDeadline = 700 * time.Millisecond

// Options tune a Server. The zero value works.
type Options struct {
	// Deadline bounds the time to answer a request. Zero means DefaultDeadline.
	Deadline time.Duration
	// MaxConcurrent is how many ordinary admission reviews run at once. Zero means two for
	// each CPU. Stored objects have half as many workers besides, and heavy reviews their own.
	MaxConcurrent int
	// MaxPending is how many requests may run or wait; more are shed. Zero means 256.
	MaxPending int
	// DrainDelay is how long Serve goes on answering once it reports itself not
	// ready, so that clients can move away. Zero means a quarter of a second.
	DrainDelay time.Duration
	// Ready returns why no verdicts can be given yet, or nil. It is called for every request.
	Ready func() error
	// Collectors are served on /metrics beside the provider's own.
	Collectors []prometheus.Collector
	// Logger never gets the contents of an object. Nil means no logs.
	Logger *slog.Logger
}

// Server is the provider.
type Server struct {
	reviewer Reviewer
	options  Options
	load     *load
	metrics  *metrics
	draining atomic.Bool
}

// New returns a server for the reviewer.
func New(reviewer Reviewer, options Options) (*Server, error) {
	if reviewer == nil {
		return nil, errors.New("a provider needs a set of validators")
	}
	if options.Deadline < 0 || options.MaxConcurrent < 0 || options.MaxPending < 0 || options.DrainDelay < 0 {
		return nil, errors.New("the provider's deadline, drain delay and limits cannot be negative")
	}
	options.Deadline = cmp.Or(options.Deadline, DefaultDeadline)
	options.MaxConcurrent = cmp.Or(options.MaxConcurrent, 2*runtime.GOMAXPROCS(0))
	options.MaxPending = cmp.Or(options.MaxPending, 256)
	options.DrainDelay = cmp.Or(options.DrainDelay, 250*time.Millisecond)
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Ready == nil {
		options.Ready = func() error { return nil }
	}
	metrics := newMetrics()
	for _, collector := range options.Collectors {
		if err := metrics.registry.Register(collector); err != nil {
			return nil, err
		}
	}
	return &Server{
		reviewer: reviewer,
		options:  options,
		load:     newLoad(options),
		metrics:  metrics,
	}, nil
}

// Handler answers POST /validate. Serve puts it behind TLS.
func (s *Server) Handler() http.Handler {
	router := mux.NewRouter()
	router.HandleFunc("/validate", s.validate).Methods(http.MethodPost)
	router.MethodNotAllowedHandler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", http.MethodPost)
		s.refuse(w, r, &refusal{http.StatusMethodNotAllowed, reasonMalformed, "use POST"})
	})
	router.NotFoundHandler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.refuse(w, r, &refusal{http.StatusNotFound, reasonMalformed, "the only route is POST /validate"})
	})
	return router
}
