package gardenlet

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gardener/gardener/pkg/features"
	gardenletfeatures "github.com/gardener/gardener/pkg/gardenlet/features"
	_ "k8s.io/apiserver/pkg/features" // A gardenlet links it, which registers its gates.
	"k8s.io/component-base/featuregate"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/gardenlet"
)

func TestGateTables(t *testing.T) {
	gardener, library := map[string][]string{}, map[string][]string{}
	for name, spec := range features.AllFeatureGates {
		gardener[string(name)] = traits(spec, slices.Contains(gardenletfeatures.GetFeatures(), name))
	}
	for name, spec := range features.DefaultFeatureGate.GetAll() {
		library[string(name)] = traits(spec, true)
	}
	for file, gates := range map[string]map[string][]string{"internal/gardener/gates.yaml": gardener, "gardenlet/library-gates.yaml": library} {
		var want strings.Builder
		for _, name := range slices.Sorted(maps.Keys(gates)) {
			fmt.Fprintf(&want, "%s: {%s}\n", name, strings.Join(gates[name], ", "))
		}
		text, err := os.ReadFile("../../../validators/" + file)
		if _, rows, _ := strings.Cut(string(text), "\n"); err != nil || rows != want.String() {
			t.Errorf("below its first line, validators/%s should read:\n%s", file, &want)
		}
	}
}

func traits(spec featuregate.FeatureSpec, gardenlet bool) []string {
	var all []string
	if spec.Default {
		all = append(all, "default: true")
	}
	if spec.LockToDefault {
		all = append(all, "locked: true")
	}
	if gardenlet {
		all = append(all, "gardenlet: true")
	}
	return all
}

func TestGatesThatStopAGardenlet(t *testing.T) {
	set := ruletest.Set(t, gardenlet.New())
	names := slices.Concat(slices.Collect(maps.Keys(features.AllFeatureGates)), slices.Collect(maps.Keys(features.DefaultFeatureGate.GetAll())))
	for _, name := range append(names, "HVPA") {
		for _, value := range []bool{true, false} {
			gates := features.DefaultFeatureGate.DeepCopy()
			if err := gates.Add(features.GetFeatures(gardenletfeatures.GetFeatures()...)); err != nil {
				t.Fatal(err)
			}
			refusal := gates.SetFromMap(map[string]bool{string(name): value})
			if refusal != nil && strings.Contains(refusal.Error(), "depends on") {
				continue // Dependencies among the libraries' gates are not checked.
			}
			object := ruletest.JSON(t, sampleText(t, "configuration"), fmt.Sprintf("featureGates.%s: %t", name, value))
			verdict := set.Review(t.Context(), validators.Review{Operation: validators.Create, Manifest: true, Object: object})
			if (verdict.Result == validators.Valid) != (refusal == nil) {
				t.Errorf("%s=%t: the gardenlet says %v, and fieldgate %+v", name, value, refusal, verdict)
			}
		}
	}
}
