package scan

import (
	"context"
	"encoding/json"

	"github.com/fieldgate/fieldgate/internal/world"
	"github.com/fieldgate/fieldgate/validators"
)

// Scenario is a state of the world, with the parameters of its reviews.
type Scenario struct {
	// Planned lays the candidates over today's related objects.
	Planned    bool
	Parameters json.RawMessage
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

// Review fills in the result's verdict, and marks what the planned change brings.
func (j Judge) Review(ctx context.Context, review validators.Review, result *Result) {
	result.SetVerdict(j.verdictIn(ctx, j.Scenario, review))
	// Most objects have no finding, and need no second review.
	if j.Today != nil && len(result.Errors)+len(result.Warnings) > 0 {
		result.compareWith(j.verdictIn(ctx, *j.Today, review))
	}
}

func (j Judge) verdictIn(ctx context.Context, scenario Scenario, review validators.Review) validators.Verdict {
	review.Validator, review.Planned, review.Parameters = j.Validator, scenario.Planned, scenario.Parameters
	return j.World.Set().Review(ctx, review)
}

// compareWith counts a warning that becomes an error as new, and not the reverse.
func (r *Result) compareWith(today validators.Verdict) {
	known := map[string]bool{}
	markNew := func(planned []Finding, today []validators.Finding) {
		for _, f := range today {
			known[f.Fingerprint] = true
		}
		for i, f := range planned {
			planned[i].New = !known[f.Fingerprint]
		}
	}
	markNew(r.Errors, today.Errors)
	markNew(r.Warnings, today.Warnings)
	r.NewlyInvalid = r.Result == validators.Invalid && today.Result != validators.Invalid
}
