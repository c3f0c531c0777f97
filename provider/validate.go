package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"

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
	keys, refused := s.accept(r, held)
	if refused != nil {
		s.refuse(w, r, refused)
		return
	}
	response, err := s.answerAll(ctx, keys, held)
	switch {
	case errors.Is(err, errNoMemory):
		s.noteRefusal(r, reasonOverload)
	case err != nil && r.Context().Err() == nil:
		s.noteRefusal(r, reasonDeadline)
	}
	s.respond(w, http.StatusOK, response)
}

func (s *Server) accept(r *http.Request, held *claim) ([]string, *refusal) {
	if err := s.options.Ready(); err != nil {
		return nil, &refusal{http.StatusServiceUnavailable, reasonNotReady, "not ready: " + printable.Line(err.Error(), maxErrorBytes)}
	}
	body, refused := readBody(r, held)
	if refused != nil {
		return nil, refused
	}
	if err := held.enter(); err != nil {
		return nil, &refusal{http.StatusServiceUnavailable, reasonOverload, "overloaded: " + err.Error()}
	}
	return decodeRequest(body)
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
	review, err := decodeKey(key)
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

var errSlowReviews = errors.New("no verdict within the shortened deadline: recent reviews were slow, and would hold up Gatekeeper")

// reviewInTime returns by the deadline even if the validator does not.
func (s *Server) reviewInTime(ctx context.Context, review keyedReview, held *claim) (validators.Verdict, error) {
	running, err := held.takeSlot(ctx, review.values)
	if err != nil {
		return validators.Verdict{}, err
	}
	// Audit holds none of the webhook's slots, so it always has the whole deadline.
	if review.Operation != validators.Stored {
		start := time.Now()
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.slowTime.limit(start), errSlowReviews)
		defer func() {
			cancel()
			s.slowTime.spend(start, time.Now())
		}()
	}

	done := make(chan validators.Verdict, 1)
	go func() {
		defer running.finish()
		defer func() {
			if cause := recover(); cause != nil {
				done <- unchecked(fmt.Errorf("the reviewer panicked: %v", cause))
			}
		}()
		done <- s.reviewer.Review(ctx, review.Review)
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

func unchecked(cause error) validators.Verdict {
	return validators.Verdict{
		Result:   validators.Unchecked,
		Reason:   printable.Line(cause.Error(), maxErrorBytes),
		Errors:   []validators.Finding{},
		Warnings: []validators.Finding{},
	}
}
