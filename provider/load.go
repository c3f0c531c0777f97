package provider

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// smallRequestBytes holds nearly every real review. The number of pending
	// requests bounds the memory of those that are no larger.
	smallRequestBytes = 256 << 10
	// largeRequestBudget is shared by larger ones.
	largeRequestBudget = 24 << 20

	// Decoded and reported on, the two bytes of {} can take a kilobyte. So the
	// running reviews that have more than fewValues share a budget of values, which
	// holds an update of an object of etcd's 1.5 MiB at 7 bytes a value.
	fewValues   = 5_000
	valueBudget = 500_000
)

// load bounds the work and the memory that requests may hold.
type load struct {
	pending, largeBytes, values *semaphore.Weighted
	slots                       chan struct{}
	// abandoned counts the slots of reviews that have outlived their request.
	abandoned     atomic.Int64
	lastAbandoned atomic.Pointer[time.Time]
}

// stuckFor says how long every slot has been held by an abandoned review.
func (l *load) stuckFor() time.Duration {
	if l.abandoned.Load() < int64(cap(l.slots)) {
		return 0
	}
	return time.Since(*l.lastAbandoned.Load())
}

func newLoad(concurrent, pending int) *load {
	return &load{
		pending:    semaphore.NewWeighted(int64(pending)),
		largeBytes: semaphore.NewWeighted(largeRequestBudget),
		values:     semaphore.NewWeighted(valueBudget),
		slots:      make(chan struct{}, concurrent),
	}
}

// claim is one request's share of the load. It lasts until the reply is written
// and the request's last review has ended.
type claim struct {
	load    *load
	holders atomic.Int64
	bytes   int64
	entered bool
}

func (l *load) newClaim() *claim {
	c := &claim{load: l}
	c.holders.Store(1)
	return c
}

func (c *claim) reserve(bytes int64) bool {
	if !c.load.largeBytes.TryAcquire(bytes) {
		return false
	}
	c.bytes = bytes
	return true
}

func (c *claim) enter() error {
	if c.load.stuckFor() > 0 {
		return errors.New("every worker is held by a review that has passed its deadline; try again")
	}
	if c.entered = c.load.pending.TryAcquire(1); !c.entered {
		return errors.New("too many requests are waiting; try again")
	}
	return nil
}

func (c *claim) release() {
	if c.holders.Add(-1) > 0 {
		return
	}
	c.load.largeBytes.Release(c.bytes)
	if c.entered {
		c.load.pending.Release(1)
	}
}

// slot is the right to run one review.
type slot struct {
	claim               *claim
	values              int64
	mutex               sync.Mutex
	finished, abandoned bool
}

var errNoMemory = errors.New("overloaded: other large requests hold the memory for them; try again")

func (c *claim) takeSlot(ctx context.Context, values int) (*slot, error) {
	select {
	case c.load.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	taken := &slot{claim: c}
	if values > fewValues {
		if taken.values = int64(values); !c.load.values.TryAcquire(taken.values) {
			<-c.load.slots
			return nil, errNoMemory
		}
	}
	c.holders.Add(1)
	return taken, nil
}

func (s *slot) abandon() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.finished {
		s.abandoned = true
		s.claim.load.lastAbandoned.Store(new(time.Now()))
		s.claim.load.abandoned.Add(1)
	}
}

func (s *slot) finish() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.finished = true
	if s.abandoned {
		s.claim.load.abandoned.Add(-1)
	}
	s.claim.load.values.Release(s.values)
	<-s.claim.load.slots
	s.claim.release()
}
