package provider

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/fieldgate/fieldgate/validators"
)

type metrics struct {
	registry                    *prometheus.Registry
	reviews, findings, refusals *prometheus.CounterVec
	badKeys                     prometheus.Counter
	reviewDuration              *prometheus.HistogramVec
	requestDuration             prometheus.Histogram
	// tls is set while the server is serving.
	tls atomic.Pointer[TLS]
}

var latencyBuckets = []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1}

func newMetrics() *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(m.registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.reviews = counter("fieldgate_reviews_total", "Reviews, by validator and result.", "validator", "result")
	m.findings = counter("fieldgate_findings_total", "Findings, by rule and severity.", "rule", "severity")
	m.refusals = counter("fieldgate_refused_requests_total", "Requests answered with a system error, by reason.", "reason")
	for _, reason := range []string{reasonMalformed, reasonLimit, reasonOverload, reasonDeadline, reasonNotReady} {
		m.refusals.WithLabelValues(reason)
	}
	m.badKeys = with.NewCounter(prometheus.CounterOpts{Name: "fieldgate_bad_keys_total", Help: "Keys that were not reviews."})
	m.reviewDuration = with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "fieldgate_review_duration_seconds", Help: "Time to a verdict, by validator.", Buckets: latencyBuckets,
	}, []string{"validator"})
	m.requestDuration = with.NewHistogram(prometheus.HistogramOpts{
		Name: "fieldgate_request_duration_seconds", Help: "Time to answer a request to /validate.", Buckets: latencyBuckets,
	})
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "fieldgate_certificate_expiry_timestamp_seconds", Help: "When the server certificate in use expires, in Unix time.",
	}, m.certificateExpiry)
	return m
}

func (m *metrics) certificateExpiry() float64 {
	if settings := m.tls.Load(); settings != nil {
		if leaf, err := settings.leaf(); err == nil {
			return float64(leaf.NotAfter.Unix())
		}
	}
	return math.NaN()
}

// record counts and logs a verdict. Reasons and messages may quote the object, so
// neither is logged.
func (s *Server) record(ctx context.Context, review validators.Review, verdict validators.Verdict, took time.Duration) {
	// Not the review's own name for it, with which a client could make any number of series.
	validator := cmp.Or(strings.Join(verdict.Validators, ","), "none")
	s.metrics.reviews.WithLabelValues(validator, string(verdict.Result)).Inc()
	s.metrics.reviewDuration.WithLabelValues(validator).Observe(took.Seconds())
	for _, finding := range verdict.Errors {
		s.metrics.findings.WithLabelValues(finding.Rule, "error").Inc()
	}
	for _, finding := range verdict.Warnings {
		s.metrics.findings.WithLabelValues(finding.Rule, "warning").Inc()
	}

	level := slog.LevelDebug
	if verdict.Result == validators.Unchecked {
		level = slog.LevelWarn
	}
	s.options.Logger.LogAttrs(ctx, level, "review",
		slog.String("validator", validator),
		slog.Bool("admission", review.Operation != validators.Stored),
		slog.String("result", string(verdict.Result)),
		slog.Int("errors", len(verdict.Errors)),
		slog.Int("warnings", len(verdict.Warnings)),
		slog.Duration("took", took))
}
