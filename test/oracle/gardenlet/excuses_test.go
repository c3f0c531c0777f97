package gardenlet

import (
	"slices"
	"strings"

	gatevalidation "github.com/gardener/gardener/pkg/utils/validation/features"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
)

// misspelt is the table for a configuration at a path.
func misspelt(configAt string) []compare.Misspelling {
	table := []compare.Misspelling{{Upstream: `(controllers\.shoot)\.progressReporterPeriod$`, Real: "${1}.progressReportPeriod", Reason: "the field's name has no -er"}}
	if configAt != "" {
		for _, path := range []string{`logLevel$`, `logFormat$`, `leaderElection\.`} {
			table = append(table, compare.Misspelling{Upstream: "^" + path, Real: configAt + ".${0}", Reason: "Gardener leaves out the path of the wrapper"})
		}
	}
	return table
}

// outcome is a mutant with both verdicts.
type outcome struct {
	*subject
	review   validators.Review
	object   map[string]any
	ours     []validators.Finding
	upstream field.ErrorList
}

// excuses turn Gardener's errors into those that fieldgate should have. Each says whether it changed any.
var excuses = map[string]func(*outcome) bool{
	"the Shoot validator judges the Shoot template": func(o *outcome) bool {
		before := len(o.upstream)
		o.upstream = slices.DeleteFunc(o.upstream, func(e *field.Error) bool { return fieldpath.Within(e.Field, "spec.shootTemplate") })
		return len(o.upstream) < before
	},
	"a generated name is not in the object that was sent": func(o *outcome) (used bool) {
		meta, _ := o.object["metadata"].(map[string]any)
		name, _ := meta["name"].(string)
		for _, err := range o.upstream {
			if name == "" && o.review.Operation == validators.Create && err.Field == "metadata.name" && err.Type == field.ErrorTypeInvalid {
				err.Field, used = "metadata.generateName", true
			}
		}
		return used
	},
	"Gardener reports one unknown gate of the autoscaler, at random": (*outcome).addEveryUnknownGate,
	"in changed networks, an old fault must not hide a new one":      (*outcome).addEveryNetworkFault,
}

func (o *outcome) upstreamHas(f validators.Finding) bool {
	return slices.ContainsFunc(o.upstream, func(e *field.Error) bool { return e.Field == f.Field && e.Type == f.Type })
}

// addEveryNetworkFault admits more findings about the networks of an update, if both
// sides refuse one of them as malformed.
func (o *outcome) addEveryNetworkFault() (used bool) {
	stopped := slices.ContainsFunc(o.ours, func(f validators.Finding) bool { return f.Rule == "gardenlet/seed-network" && o.upstreamHas(f) })
	if !stopped || o.review.Operation != validators.Update {
		return false
	}
	rules := []string{"gardenlet/seed-network", "gardenlet/seed-network-overlap", "gardenlet/seed-reserved-range"}
	for _, f := range o.ours {
		if slices.Contains(rules, f.Rule) && !o.upstreamHas(f) {
			o.upstream, used = append(o.upstream, &field.Error{Field: f.Field, Type: f.Type}), true
		}
	}
	return used
}

// addEveryUnknownGate asks Gardener about each of the gates in turn.
func (o *outcome) addEveryUnknownGate() bool {
	const gatesEnd = "verticalPodAutoscaler.featureGates"
	i := slices.IndexFunc(o.upstream, func(e *field.Error) bool { return strings.Contains(e.Field, gatesEnd) })
	if i < 0 {
		return false
	}
	parent, _, _ := strings.Cut(o.upstream[i].Field, gatesEnd)
	within := parent + gatesEnd
	if o.encode != nil {
		within = strings.TrimPrefix(within, o.configAt+".")
	}
	var all field.ErrorList
	for name := range fieldpath.Resolve(o.object, within).Value.(map[string]any) {
		all = append(all, gatevalidation.ValidateVpaFeatureGates(map[string]bool{name: true}, field.NewPath(parent+gatesEnd))...)
	}
	o.upstream = append(o.upstream, all...)
	return len(all) > 1
}
