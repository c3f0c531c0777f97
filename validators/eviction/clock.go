package eviction

import (
	"time"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	// skew is how far the server lets a client's clock differ from its own.
	skew              = 30 * time.Second
	heartbeatDeadline = 20 * time.Minute
	longestEstimate   = 10 * 365 * 24 * time.Hour
)

var parameters = validators.Parameters{{
	Name:   "clockToleranceSeconds",
	Type:   validators.IntegerParameter,
	Tuning: true,
	Summary: "How far the provider's clock may be from the time at which the API server judged a write. " +
		"The default is 60 at admission, and 0 for files.",
	Min: new(int64(0)),
	Max: new(int64(24 * 60 * 60)),
}}

// clock is what is known of the time at which the server judged a write. A webhook
// is asked later and on another machine, so that is a span around now, and a time
// is refused only if the server would refuse it throughout the span.
type clock struct {
	now, earliest, latest time.Time
}

func readClock(review *validators.Check, now time.Time) (clock, error) {
	var given struct {
		Seconds int64 `json:"clockToleranceSeconds"`
	}
	if err := review.DecodeParameters(&given); err != nil {
		return clock{}, err
	}
	tolerance := time.Duration(given.Seconds) * time.Second
	return clock{now: now, earliest: now.Add(-tolerance), latest: now.Add(tolerance)}, nil
}

func (c clock) isPresent(t time.Time) bool {
	return t.After(c.earliest.Add(-skew)) && t.Before(c.latest.Add(skew))
}

func (c clock) isPast(t time.Time) bool {
	return t.Before(c.earliest.Add(-skew))
}

func (c clock) isTooFarAhead(t time.Time) bool {
	return t.After(c.latest.Add(longestEstimate))
}

func (c clock) hasReached(t time.Time) bool {
	return !c.latest.Before(t)
}

func stamp(t time.Time) string {
	return t.UTC().Format(time.RFC3339)
}
