package gardenlet

import (
	"fmt"
	"testing"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/gardenlet"
)

func BenchmarkSpeed(b *testing.B) {
	var reviews []validators.Review
	for i := range 48 {
		object := ruletest.JSON(b, sampleText(b, "configuration"), fmt.Sprintf(`
			seedConfig.metadata.name: aws-eu%[1]d
			seedConfig.spec.ingress.domain: ingress.eu%[1]d.example.com
			seedConfig.spec.networks.pods: 10.%[1]d.0.0/16
			resources.reserved.shoots: "%[1]d"
			controllers.shoot.concurrentSyncs: %[1]d`, i))
		reviews = append(reviews, validators.Review{Operation: validators.Create, Object: object})
	}
	compare.Speed[config.GardenletConfiguration](b, ruletest.Set(b, gardenlet.New()), reviews, func(review validators.Review) bool {
		errs, err := upstreamFile(review)
		return err == nil && len(errs) == 0
	})
}
