package builtin_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/validators"
)

// The upstream profile stops after a finding wherever the owner does, so it has the most to hide.
func TestAWaiverHidesNoMoreThanAnExemption(t *testing.T) {
	set, rng := newSet(t), rand.New(rand.NewPCG(*seed, 0))
	for _, d := range set.Describe() {
		var changes []string
		for _, rule := range d.Rules {
			for _, e := range rule.Refuses {
				if e.Base == "" && e.Before == "" {
					changes = append(changes, e.Change)
				}
			}
		}
		compared := 0
		for range *mutants {
			first, second := changes[rng.IntN(len(changes))], changes[rng.IntN(len(changes))]
			object, err := example.Apply(d.Sample, first, second)
			if err != nil {
				continue
			}
			judge := func(parameter string) validators.Verdict {
				parameters := []byte(`{"profile": "upstream", ` + parameter + `}`)
				return set.Review(t.Context(), validators.Review{Validator: d.Name, Operation: validators.Create, Manifest: true, Object: object, Parameters: parameters})
			}
			for _, f := range judge(`"exempt": []`).Errors {
				compared++
				exempt, waived := judge(fmt.Sprintf(`"exempt": [%q]`, f.Rule)), judge(fmt.Sprintf(`"waivers": [{"rule": %q, "reason": "r"}]`, f.Rule))
				isHidden := func(other validators.Finding) bool { return !slices.Contains(waived.Errors, other) }
				if slices.ContainsFunc(exempt.Errors, isHidden) || exempt.Result == validators.Unchecked && waived.Result == validators.Valid {
					t.Fatalf("%s with\n%s\n%s\nexempt: %+v\nwaived: %+v", f.Rule, first, second, exempt, waived)
				}
			}
		}
		if compared == 0 {
			t.Errorf("%s: no example had a finding", d.Name)
		}
	}
}
