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
	// largeRequestBudget is shared by larger ones. What stored objects cannot take of it
	// holds the largest review that Gatekeeper accepts, which has 7 MiB before base64.
	largeRequestBudget = maxRequestBytes + 12<<20
)

// load bounds the work and the memory that requests may hold.
type load struct {
	// all is for every request. Those for stored objects must fit in forStored too.
	all, forStored share
	// parsing lets one large request be parsed at a time.
	parsing           chan struct{}
	admission, stored pools
}

type share struct {
	pending, largeBytes *semaphore.Weighted
}

func newShare(pending int, largeBytes int64) share {
	return share{semaphore.NewWeighted(int64(pending)), semaphore.NewWeighted(largeBytes)}
}

func newLoad(options Options) *load {
	half := func(n int) int { return (n + 1) / 2 }
	l := &load{
		all:       newShare(options.MaxPending, largeRequestBudget),
		forStored: newShare(half(options.MaxPending), maxRequestBytes),
		parsing:   make(chan struct{}, 1),
		admission: newPools(options.MaxConcurrent),
		stored:    newPools(half(options.MaxConcurrent)),
	}
	// Audit holds none of the webhook's slots, so it always has the whole deadline.
	l.admission.ordinary.slowTime = newAllowance(options.Deadline)
	l.admission.heavy.slowTime = newAllowance(options.Deadline)
	return l
}

// stuckFor is the longest that a pool has been stuck.
func (l *load) stuckFor() time.Duration {
	return max(l.admission.ordinary.stuckFor(), l.admission.heavy.stuckFor(), l.stored.ordinary.stuckFor(), l.stored.heavy.stuckFor())
}

// overloaded is the refusal of work that could be done at another time.
type overloaded string

func (o overloaded) Error() string { return "overloaded: " + string(o) + "; try again" }

const (
	errNoMemory overloaded = "other large requests hold the memory for them"
	errTooMany  overloaded = "too many requests are waiting"
	errStuck    overloaded = "every worker is held by a review that has passed its deadline"
)

func isOverloaded(err error) bool {
	_, is := errors.AsType[overloaded](err)
	return is
}

// claim is one request's share of the load. It lasts until the reply is written
// and the request's last review has ended.
type claim struct {
	load    *load
	holders atomic.Int64
	bytes   int64
	entered bool

	mutex    sync.Mutex
	asStored bool
}

func (l *load) newClaim() *claim {
	c := &claim{load: l}
	c.holders.Store(1)
	return c
}

func (c *claim) reserve(bytes int64) bool {
	if !c.load.all.largeBytes.TryAcquire(bytes) {
		return false
	}
	c.bytes = bytes
	return true
}

func (c *claim) enter() error {
	if c.entered = c.load.all.pending.TryAcquire(1); !c.entered {
		return errTooMany
	}
	return nil
}

// enterAsStored is for a request that turns out to hold a stored object.
func (c *claim) enterAsStored() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch room := c.load.forStored; {
	case c.asStored:
	case !room.pending.TryAcquire(1):
		return errTooMany
	case !room.largeBytes.TryAcquire(c.bytes):
		room.pending.Release(1)
		return errNoMemory
	}
	c.asStored = true
	return nil
}

// parse runs a step whose cost grows with the size of a text.
func (c *claim) parse(ctx context.Context, bytes int, step func()) error {
	if bytes > smallRequestBytes {
		select {
		case c.load.parsing <- struct{}{}:
			defer func() { <-c.load.parsing }()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	step()
	return nil
}

func (c *claim) release() {
	if c.holders.Add(-1) > 0 {
		return
	}
	c.load.all.largeBytes.Release(c.bytes)
	if c.entered {
		c.load.all.pending.Release(1)
	}
	if c.asStored {
		c.load.forStored.largeBytes.Release(c.bytes)
		c.load.forStored.pending.Release(1)
	}
}
