package knative

import (
	"fmt"
	"testing"

	"knative.dev/pkg/apis"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/knative"
)

// Upstream gets its ConfigMaps parsed beforehand, as its webhook has them.
func BenchmarkSpeed(b *testing.B) {
	var reviews []validators.Review
	for i := range 48 {
		reviews = append(reviews, validators.Review{Validator: "knative", Operation: validators.Create, Object: readObject(b, samplePath, fmt.Sprintf(`
			metadata.name: checkout-%[1]d
			spec.template.metadata.annotations[autoscaling.knative.dev/max-scale]: "%[2]d"
			spec.template.spec.containers[0].image: registry.example.com/shop/checkout:2.%[1]d
			spec.template.spec.containers[0].resources.requests.cpu: %[2]d0m
			spec.traffic[0].percent: %[3]d
			spec.traffic[1].percent: %[1]d`, i, i+2, 100-i))})
	}
	ctx := newSettings().context(b)
	compare.Speed[servingv1.Service](b, ruletest.Set(b, knative.New(nil)), reviews, func(review validators.Review) bool {
		found, err := upstream(ctx, "Service", review)
		return err == nil && found.Filter(apis.ErrorLevel) == nil
	})
}
