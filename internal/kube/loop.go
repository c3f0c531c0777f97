package kube

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	loopPeriod   = time.Second
	roundTimeout = 15 * time.Second
)

// Loop repeats a piece of upkeep: every second, and whenever it is woken.
type Loop struct {
	what      string
	logger    *slog.Logger
	woken     chan struct{}
	lastError atomic.Pointer[error]
}

// NewLoop returns a loop whose logs say what it keeps current.
func NewLoop(what string, logger *slog.Logger) *Loop {
	l := &Loop{what: what, logger: logger, woken: make(chan struct{}, 1)}
	l.lastError.Store(new(error(Pending("still reading " + what))))
	return l
}

// Wake asks for a round now. It never blocks.
func (l *Loop) Wake() {
	select {
	case l.woken <- struct{}{}:
	default:
	}
}

// Err is the outcome of the last round.
func (l *Loop) Err() error { return *l.lastError.Load() }

// Run does rounds until the context ends. It logs an error once, however long it lasts.
func (l *Loop) Run(ctx context.Context, round func(context.Context) error) {
	ticker := time.NewTicker(loopPeriod)
	defer ticker.Stop()
	for logged := ""; ctx.Err() == nil; {
		roundCtx, cancel := context.WithTimeout(ctx, roundTimeout)
		err := round(roundCtx)
		cancel()
		l.lastError.Store(&err)
		switch {
		case err == nil:
			logged = ""
		case apierrors.IsConflict(err), errors.As(err, new(Pending)), ctx.Err() != nil:
			// The change that is awaited, or that won, brings the next round.
		case err.Error() != logged:
			logged = err.Error()
			l.logger.Warn("cannot update "+l.what, "error", err)
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-l.woken:
		}
	}
}

// Pending is an error that passes by itself, and is not worth a log line.
type Pending string

func (p Pending) Error() string { return string(p) }
