package provider

import (
	"sync"
	"time"
)

// allowance rations slow admission reviews. A deadline alone is not enough: twenty
// slow reviews that queue for Gatekeeper's two slots take ten deadlines, and after
// three seconds the API server admits the rest unchecked.
//
// Every review may take the grace time. What it takes beyond that is drawn from a
// shared reserve, which refills slowly. So one slow review gets the whole deadline,
// a run of them is cut short, and quick ones are never affected.
type allowance struct {
	grace, capacity time.Duration

	mutex   sync.Mutex
	reserve time.Duration
	asOf    time.Time
}

const (
	gracesPerDeadline = 7
	// The reserve regains one second in this many.
	refillSlowdown = 4
)

func newAllowance(deadline time.Duration) *allowance {
	return &allowance{grace: deadline / gracesPerDeadline, capacity: deadline, reserve: deadline}
}

// limit is how long a review that starts now may take.
func (a *allowance) limit(now time.Time) time.Duration {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.refill(now)
	return a.grace + a.reserve
}

func (a *allowance) spend(start, end time.Time) {
	if excess := end.Sub(start) - a.grace; excess > 0 {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.refill(end)
		a.reserve = max(a.reserve-excess, 0)
	}
}

func (a *allowance) refill(now time.Time) {
	if elapsed := now.Sub(a.asOf); elapsed > 0 {
		a.reserve, a.asOf = min(a.reserve+elapsed/refillSlowdown, a.capacity), now
	}
}
