package shoot

import (
	"fmt"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

// BenchmarkSpeed decodes, defaults and validates variations of the sample.
func BenchmarkSpeed(b *testing.B) {
	var reviews []validators.Review
	for i := range 48 {
		reviews = append(reviews, validators.Review{Operation: validators.Create, Object: ruletest.JSON(b, shoot.New().Describe().Sample, fmt.Sprintf(`
			metadata.name: orders-%[1]d
			spec.dns.domain: orders-%[1]d.shop.example.com
			spec.kubernetes.version: 1.%[2]d.%[1]d
			spec.networking.nodes: 10.%[1]d.0.0/16
			spec.provider.workers[0].maximum: %[2]d
			spec.hibernation.schedules[0].start: "%[1]d 20 * * 5"
			spec.hibernation.schedules[0].location: %[3]s`, i, 35+i%3, []string{"Europe/Berlin", "Asia/Tokyo", "America/New_York", "Europe/Sofia"}[i%4]))})
	}
	compare.Speed[v1beta1.Shoot](b, ruletest.Set(b, shoot.New()), reviews, func(review validators.Review) bool {
		// The strategy alone: a server's warnings and canonical form are no part of validation.
		object, err := readShoot(review.Object, nil)
		if err != nil {
			return false
		}
		strategy.PrepareForCreate(b.Context(), object)
		return len(strategy.Validate(b.Context(), object)) == 0
	})
}
