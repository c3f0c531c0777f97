package gardener

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

//go:embed gates.yaml
var gatesTable []byte

// Gate is one of Gardener's own feature gates.
type Gate struct {
	Default bool `json:"default"`
	// Locked gates cannot be set to the other value.
	Locked bool `json:"locked"`
	// Gardenlet says that a gardenlet knows the gate.
	Gardenlet bool `json:"gardenlet"`
}

// Gates returns Gardener's feature gates by name. It parses a table, so keep the result.
func Gates() map[string]Gate {
	return MustParseGates(gatesTable)
}

// MustParseGates reads an embedded table in the form of gates.yaml.
func MustParseGates(table []byte) map[string]Gate {
	var gates map[string]Gate
	if err := yaml.UnmarshalStrict(table, &gates); err != nil {
		panic(fmt.Sprintf("table of feature gates: %v", err))
	}
	return gates
}

var vpaGates = []string{"CPUStartupBoost", "InPlace", "PerVPAConfig"}

// VPAFeatureGates wants only gates that Gardener passes to the vertical pod
// autoscaler. It reports every other one, where Gardener picks one at random.
func VPAFeatureGates(at fields.Field, gates map[string]bool) {
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		if !slices.Contains(vpaGates, name) {
			at.Member(name).Unrecognised().Invalid("the vertical pod autoscaler has no such feature gate; %s", suggest.Choice(name, vpaGates))
		}
	}
}
