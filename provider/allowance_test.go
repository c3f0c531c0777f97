package provider

import (
	"testing"
	"time"
)

func TestSlowReviewsFitTheWebhookTimeout(t *testing.T) {
	const webhookTimeout, reviews, slots = 3 * time.Second, 20, 2
	for _, wanted := range []time.Duration{200 * time.Millisecond, 500 * time.Millisecond, time.Hour} {
		a, start := newAllowance(DefaultDeadline), time.Unix(1e9, 0)
		now := start
		for range reviews / slots {
			took := min(wanted, a.limit(now), DefaultDeadline)
			for range slots {
				a.spend(now, now.Add(took))
			}
			now = now.Add(took)
		}
		if total := now.Sub(start); total > webhookTimeout*3/4 {
			t.Errorf("reviews that want %s each take %s in all", wanted, total)
		}
		if got := a.limit(now.Add(webhookTimeout)); got < DefaultDeadline {
			t.Errorf("after a rest, a review gets only %s", got)
		}
	}
}

func TestQuickReviewsCostNothing(t *testing.T) {
	a, now := newAllowance(DefaultDeadline), time.Unix(1e9, 0)
	for range 1000 {
		a.spend(now, now.Add(90*time.Millisecond))
	}
	if got := a.limit(now); got < DefaultDeadline {
		t.Errorf("got %s", got)
	}
}
