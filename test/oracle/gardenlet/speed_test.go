package gardenlet

import (
	"encoding/json"
	"fmt"
	"testing"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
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
	set := ruletest.Set(b, gardenlet.New())
	measure := func(name string, accepts func(validators.Review) bool) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if !accepts(reviews[i%len(reviews)]) {
					b.Fatalf("variation %d was refused", i%len(reviews))
				}
			}
		})
	}
	measure("fieldgate", func(review validators.Review) bool {
		return set.Review(b.Context(), review).Result == validators.Valid
	})
	measure("upstream", func(review validators.Review) bool {
		errs, err := upstreamFile(review)
		return err == nil && len(errs) == 0
	})
	measure("decode", func(review validators.Review) bool {
		return json.Unmarshal(review.Object, &config.GardenletConfiguration{}) == nil
	})
}
