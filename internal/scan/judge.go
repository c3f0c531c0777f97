package scan

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

// Scenario is a state of the world, with the parameters of its reviews.
type Scenario struct {
	// Planned lays the candidates over today's related objects.
	Planned    bool
	Parameters json.RawMessage
}

// Exempts says whether the parameters leave a rule out.
func (s Scenario) Exempts(rule string) bool {
	var parameters struct {
		Exempt []string `json:"exempt"`
	}
	// There may be no parameters. Any that there are have been tried out.
	_ = json.Unmarshal(s.Parameters, &parameters)
	return slices.ContainsFunc(parameters.Exempt, func(pattern string) bool { return waiver.MatchesRule(pattern, rule) })
}

func (s Scenario) withOnly(names []string) Scenario {
	var parameters map[string]json.RawMessage
	if json.Unmarshal(s.Parameters, &parameters) == nil {
		maps.DeleteFunc(parameters, func(name string, _ json.RawMessage) bool { return !slices.Contains(names, name) })
		s.Parameters, _ = json.Marshal(parameters) // They came from JSON.
	}
	return s
}

// Judge reviews the objects of a run, wherever they come from.
type Judge struct {
	World *world.World
	// Validator, if set, is the only one that is asked.
	Validator string
	// Scenario gives the verdicts. If Today is set, they are compared with today's.
	Scenario Scenario
	Today    *Scenario
}

// Only returns a judge that asks one validator. It leaves out the others' parameters, which that one would refuse.
func (j Judge) Only(validator string) Judge {
	known := validators.CommonParameters().Names()
	for _, d := range j.World.Set().Describe() {
		if d.Name == validator {
			known = append(known, d.Parameters...)
		}
	}
	j.Validator, j.Scenario = validator, j.Scenario.withOnly(known)
	if j.Today != nil {
		j.Today = new(j.Today.withOnly(known))
	}
	return j
}

// Review fills in the result's verdict, and marks what the planned change brings.
func (j Judge) Review(ctx context.Context, review validators.Review, result *Result) {
	result.SetVerdict(j.verdictIn(ctx, j.Scenario, review))
	if j.Today != nil && result.Result != validators.Skipped {
		result.compareWith(j.verdictIn(ctx, *j.Today, review))
		j.tryUpdate(ctx, review.Object, result)
	}
}

func (j Judge) verdictIn(ctx context.Context, scenario Scenario, review validators.Review) validators.Verdict {
	review.Validator, review.Planned, review.Parameters = j.Validator, scenario.Planned, scenario.Parameters
	return j.World.Set().Review(ctx, review)
}
