package growth

import (
	"context"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/customresource"
	"github.com/fieldgate/fieldgate/validators/eviction"
	"github.com/fieldgate/fieldgate/validators/gardenlet"
	"github.com/fieldgate/fieldgate/validators/knative"
	"github.com/fieldgate/fieldgate/validators/kubernetes"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

func everyValidator(t testing.TB) []validators.Validator {
	crds := customresource.NewCatalog()
	if err := crds.Put(ruletest.JSON(t, string(Must(os.ReadFile("../../../examples/customresource/crd.yaml"))))); err != nil {
		t.Fatal(err)
	}
	return []validators.Validator{
		customresource.New(crds, nil), eviction.New(time.Now), gardenlet.New(), knative.New(nil),
		kubernetes.New(kubernetes.Options{}), shoot.New(),
	}
}

// judgeBothWays gives the review, and then an update that keeps the object as it is.
func judgeBothWays(ctx context.Context, t testing.TB, set *validators.Set, review validators.Review) {
	kept := review
	kept.Operation, kept.OldObject = validators.Update, review.Object
	for _, review := range []validators.Review{review, kept} {
		if verdict := set.Review(ctx, review); strings.Contains(verdict.Reason, "panicked") {
			t.Errorf("%.300s: %s", review.Object, verdict.Reason)
		}
	}
}

// Allocation stands in for work, as it does not depend on the machine. BenchmarkGrowth
// finds the loops that allocate nothing.
func TestMemoryGrowsNoFasterThanTheObject(t *testing.T) {
	for _, validator := range everyValidator(t) {
		t.Run(validator.Describe().Name, func(t *testing.T) {
			set := ruletest.Set(t, validator)
			allocated := func(review validators.Review) float64 {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				judgeBothWays(t.Context(), t, set, review)
				runtime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			// Four times the size takes four times the memory, or 16 times if the work is quadratic.
			isSuperlinear := func(g growth, n int, ratio float64) bool {
				return allocated(g.review(4*n)) > ratio*allocated(g.review(n))
			}
			growths := growthsOf(t, validator)
			for _, g := range growths {
				if isSuperlinear(g, 24, 4.5) && isSuperlinear(g, 256, 8) {
					t.Errorf("%s: four times the size takes more than eight times the memory", g.name)
				}
			}
			t.Logf("%d ways to grow", len(growths))
		})
	}
}
