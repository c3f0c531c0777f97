package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

	"github.com/fieldgate/fieldgate/internal/object/budget"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

func (s *Server) validate(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	defer func() { s.metrics.requestDuration.Observe(time.Since(start).Seconds()) }()
	ctx, cancel := context.WithTimeoutCause(r.Context(), s.options.Deadline,
		fmt.Errorf("no verdict within the deadline of %s", s.options.Deadline))
	defer cancel()

	held := s.load.newClaim()
	defer held.release()
	keys, refused := s.accept(ctx, r, held)
	if refused != nil {
		s.refuse(w, r, refused)
		return
	}
	response, err := s.answerAll(ctx, keys, held)
	switch {
	case isOverloaded(err):
		s.noteRefusal(r, reasonOverload)
	case err != nil && r.Context().Err() == nil:
		s.noteRefusal(r, reasonDeadline)
	}
	s.respond(w, http.StatusOK, response)
}

func (s *Server) accept(ctx context.Context, r *http.Request, held *claim) (keys []string, refused *refusal) {
	if err := s.options.Ready(); err != nil {
		return nil, &refusal{http.StatusServiceUnavailable, reasonNotReady, "not ready: " + printable.Line(err.Error(), maxErrorBytes)}
	}
	body, refused := readBody(r, held)
	if refused != nil {
		return nil, refused
	}
	if err := held.enter(); err != nil {
		return nil, &refusal{http.StatusServiceUnavailable, reasonOverload, err.Error()}
	}
	if err := held.parse(ctx, len(body), func() { keys, refused = decodeRequest(body) }); err != nil {
		return nil, &refusal{http.StatusServiceUnavailable, reasonDeadline, err.Error()}
	}
	return keys, refused
}

// answerAll gives one item for each key, in order. The error is the response's system error.
func (s *Server) answerAll(ctx context.Context, keys []string, held *claim) (externaldata.Response, error) {
	items := make([]externaldata.Item, len(keys))
	shed := make([]error, len(keys))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(keys); i = int(next.Add(1)) - 1 {
			items[i], shed[i] = s.answer(ctx, keys[i], held)
		}
	}
	var others sync.WaitGroup
	for range min(len(keys), runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()

	for i, err := range shed {
		if err != nil {
			// Under its own key, Gatekeeper would cache this passing failure.
			items[i] = externaldata.Item{Key: constantKey, Value: unchecked(err)}
		}
	}
	if err := cmp.Or(shed...); err != nil {
		return externaldata.Response{Items: items, SystemError: err.Error()}, err
	}
	return externaldata.Response{Items: items, Idempotent: true}, nil
}

// answer returns an error only if time or memory ran out.
func (s *Server) answer(ctx context.Context, key string, held *claim) (externaldata.Item, error) {
	if ctx.Err() != nil {
		return externaldata.Item{}, context.Cause(ctx)
	}
	item := externaldata.Item{Key: key}
	var review keyedReview
	var err error
	if late := held.parse(ctx, len(key), func() { review, err = decodeKey(key) }); late != nil {
		return item, late
	}
	if review.EchoKey != nil && !*review.EchoKey {
		item.Key = constantKey
	}
	if err != nil {
		s.metrics.badKeys.Inc()
		item.Error = "the key " + printable.Line(err.Error(), maxErrorBytes)
		return item, nil
	}

	start := time.Now()
	verdict, err := s.reviewInTime(ctx, review, held)
	if err != nil {
		verdict = unchecked(err)
	}
	s.record(ctx, review.Review, verdict, time.Since(start))
	item.Value = truncate(verdict)
	return item, err
}

// reviewInTime returns by the deadline even if the validator does not.
func (s *Server) reviewInTime(ctx context.Context, review keyedReview, held *claim) (validators.Verdict, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	running := &job{pools: s.load.admission, cancel: cancel}
	if review.Operation == validators.Stored {
		if err := held.enterAsStored(); err != nil {
			return validators.Verdict{}, err
		}
		running.pools = s.load.stored
	}
	charge := func(values int) { running.charge(ctx, values) }
	if charge(review.values); ctx.Err() != nil {
		running.finish()
		return validators.Verdict{}, context.Cause(ctx)
	}

	done := make(chan validators.Verdict, 1)
	held.holders.Add(1)
	go func() {
		verdict := s.reviewSafely(budget.With(ctx, charge), review.Review)
		// Before the reply, so that the client's next request finds the memory free.
		running.finish()
		held.release()
		done <- verdict
	}()
	select {
	case verdict := <-done:
		if verdict.Result != validators.Unchecked || ctx.Err() == nil {
			return verdict, nil
		}
	case <-ctx.Done():
		running.abandon()
	}
	return validators.Verdict{}, context.Cause(ctx)
}

func (s *Server) reviewSafely(ctx context.Context, review validators.Review) (verdict validators.Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			verdict = unchecked(fmt.Errorf("the reviewer panicked: %v", cause))
		}
	}()
	return s.reviewer.Review(ctx, review)
}

func unchecked(cause error) validators.Verdict {
	return validators.Verdict{
		Result:   validators.Unchecked,
		Reason:   printable.Line(cause.Error(), maxErrorBytes),
		Errors:   []validators.Finding{},
		Warnings: []validators.Finding{},
	}
}
