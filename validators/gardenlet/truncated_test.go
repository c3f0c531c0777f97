package gardenlet

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestATruncatedVerdictIsTheSameEveryTime(t *testing.T) {
	set := ruletest.Set(t, New())
	for change, value := range map[string]string{
		"featureGates: {%s}":       "true",
		"resources.reserved: {%s}": "1",
		"seedConfig.spec.settings.verticalPodAutoscaler: {enabled: true, featureGates: {%s}}": "true",
		"seedConfig.spec.settings.verticalPodAutoscaler: {enabled: true, maxAllowed: {%s}}":   "1",
		"seedConfig.spec.settings.excessCapacityReservation.configs: [{resources: {%s}}]":     "-1",
	} {
		var entries strings.Builder
		for i := range 1100 {
			fmt.Fprintf(&entries, "k%d: %s,", i, value)
		}
		object := ruletest.JSON(t, sampleConfiguration, fmt.Sprintf(change, entries.String()))
		review := validators.Review{Operation: validators.Create, Manifest: true, Object: object}
		if first := set.Review(t.Context(), review); !first.Truncated || !reflect.DeepEqual(first, set.Review(t.Context(), review)) {
			t.Errorf("%s: two verdicts differ, or are not truncated (%t)", change, first.Truncated)
		}
	}
}
