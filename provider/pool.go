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
	// maxValues is the limit for each object. It holds etcd's 1.5 MiB at 3 bytes a value.
	maxValues = 500_000
	// A review of more than fewValues is heavy.
	fewValues = 10_000
	// The heavy reviews of a pool, running or waiting, share heavyBudget. It has room for
	// a few moderate ones to wait behind the heaviest.
	heavyBudget = maxValues + 5*fewValues
)

// pools are for admission, or for stored objects.
type pools struct {
	ordinary, heavy *pool
}

// newPools has one heavy worker however many CPUs there are: one review of the largest
// objects can take a third of a pod's memory.
func newPools(workers int) pools {
	return pools{
		ordinary: &pool{workers: make(chan struct{}, workers)},
		heavy:    &pool{workers: make(chan struct{}, 1), values: semaphore.NewWeighted(heavyBudget)},
	}
}

// pool runs one sort of review, so that it can hold up no other.
type pool struct {
	workers chan struct{}
	// values is nil for ordinary reviews, and slowTime for stored objects.
	values   *semaphore.Weighted
	slowTime *allowance

	// abandoned counts the workers of reviews that have outlived their request.
	abandoned     atomic.Int64
	lastAbandoned atomic.Pointer[time.Time]
}

// stuckFor says how long every worker has been held by an abandoned review.
func (p *pool) stuckFor() time.Duration {
	if p.abandoned.Load() < int64(cap(p.workers)) {
		return 0
	}
	return time.Since(*p.lastAbandoned.Load())
}

// job is one review's hold on a worker and on memory.
type job struct {
	pools  pools
	cancel context.CancelCauseFunc

	// charging keeps the goroutines of a validator from moving the job twice.
	charging         sync.Mutex
	values, reserved int
	finished         bool

	mutex sync.Mutex
	// pool is where the job has a worker, or nil.
	pool      *pool
	stopClock func()
	abandoned bool
}

// unwinding is how long an abandoned review may take to notice, before its worker counts as stuck.
const unwinding = 100 * time.Millisecond

// charge returns once the job has a worker in the pool for its values. If it cannot
// have one, its context has ended.
func (j *job) charge(ctx context.Context, values int) {
	j.charging.Lock()
	defer j.charging.Unlock()
	if j.finished || ctx.Err() != nil {
		return
	}
	wanted := j.pools.ordinary
	if j.values = min(j.values+values, maxValues); j.values > fewValues {
		if wanted = j.pools.heavy; !wanted.values.TryAcquire(int64(j.values - j.reserved)) {
			j.cancel(errNoMemory)
			return
		}
		j.reserved = j.values
	}
	if wanted != j.pool {
		j.moveTo(ctx, wanted)
	}
}

func (j *job) moveTo(ctx context.Context, p *pool) {
	j.leavePool()
	if p.stuckFor() > unwinding {
		j.cancel(errStuck)
		return
	}
	// A heavy review that waits holds up Gatekeeper as one that runs does. Ordinary ones
	// must not pay for waiting, or a burst would cut them short.
	if p == j.pools.heavy {
		j.startClock(p)
	}
	select {
	case p.workers <- struct{}{}:
	case <-ctx.Done():
		return
	}
	if p == j.pools.ordinary {
		j.startClock(p)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.pool, j.abandoned = p, false
}

var errSlowReviews = errors.New("no verdict within the shortened deadline: recent reviews were slow, and would hold up Gatekeeper")

func (j *job) startClock(p *pool) {
	if p.slowTime == nil {
		return
	}
	start := time.Now()
	timer := time.AfterFunc(p.slowTime.limit(start), func() { j.cancel(errSlowReviews) })
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.stopClock = func() {
		timer.Stop()
		p.slowTime.spend(start, time.Now())
	}
}

func (j *job) endClock() {
	if j.stopClock != nil {
		j.stopClock()
		j.stopClock = nil
	}
}

// abandon is for a review whose request is answered without it.
func (j *job) abandon() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.endClock()
	if j.pool != nil {
		j.abandoned = true
		j.pool.lastAbandoned.Store(new(time.Now()))
		j.pool.abandoned.Add(1)
	}
}

func (j *job) leavePool() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.endClock()
	if j.pool == nil {
		return
	}
	if j.abandoned {
		j.pool.abandoned.Add(-1)
	}
	<-j.pool.workers
	j.pool = nil
}

func (j *job) finish() {
	j.charging.Lock()
	defer j.charging.Unlock()
	if j.finished = true; j.reserved > 0 {
		j.pools.heavy.values.Release(int64(j.reserved))
	}
	j.leavePool()
}
