package validators_test

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
)

func TestEachValidatorPinsOneValueOfEachType(t *testing.T) {
	loads := 0
	pinning := func(name string) stub {
		return stub{validators.Description{Name: name}, func(c *validators.Check) {
			for range 3 {
				if got := validators.Pinned(c, func() string { loads++; return name }); got != name {
					t.Errorf("%s got the value of %s", name, got)
				}
				validators.Pinned(c, func() int { loads++; return 0 })
				_ = validators.Pinned(c, func() error { loads++; return nil })
			}
		}}
	}
	ruletest.Set(t, pinning("a"), pinning("b")).Review(t.Context(), ruletest.Unchanged(ruletest.JSON(t, oven.Sample)))
	if loads != 6 {
		t.Errorf("loaded %d times, want 6", loads)
	}
}
