package validators_test

import (
	"testing"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest/oven"
	"github.com/fieldgate/fieldgate/validators"
)

func TestBothObjectsAreJudgedByTheSameState(t *testing.T) {
	closed, loads := &validators.Rule{ID: "s/closed"}, 0
	set := ruletest.Set(t, stub{validators.Description{Name: "s", Rules: []*validators.Rule{closed}}, func(c *validators.Check) {
		// The state changes after its first reading.
		if validators.Pinned(c, func() bool { loads++; return loads == 1 }) {
			c.Forbidden(closed, nil, "no")
		}
	}})
	for _, want := range []string{"invalid closed@*", "valid"} {
		if got := outline(set.Review(t.Context(), ruletest.Unchanged(ruletest.JSON(t, oven.Sample)))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPreexisting(t *testing.T) {
	const overloaded = "spec.trays[1].loaves: 13"
	for name, test := range map[string]struct{ before, change, want string }{
		"same value":             {"spec.celsius: 900", "spec.serial: 1", "invalid heat@spec.celsius*"},
		"another bad value":      {"spec.celsius: 900", "spec.celsius: 800", "invalid heat@spec.celsius"},
		"new fault beside old":   {"spec.celsius: 900", overloaded, "invalid heat@spec.celsius* tray-load@spec.trays[1].loaves"},
		"still missing":          {"spec.fuel: null", "spec.serial: 1", "invalid fuel@spec.fuel*"},
		"transition":             {"", "spec.fuel: gas", "invalid fuel@spec.fuel"},
		"warning":                {"spec.celsius: 20\nspec.x: 1", "spec.z: 1", "valid ~cold@spec.celsius* ~unknown-field@spec.x* ~unknown-field@spec.z"},
		"item moved":             {overloaded, "spec.trays[0]: null", "invalid tray-load@spec.trays[0].loaves*"},
		"item moved and changed": {overloaded, "spec.trays: [{name: bottom, loaves: 13, x: 1}]", "invalid tray-load@spec.trays[0].loaves* ~unknown-field@spec.trays[0].x"},
		"other item, same index": {overloaded, "spec.trays[1].name: middle", "invalid tray-load@spec.trays[1].loaves"},
		"fault moved to another": {overloaded, "spec.trays: [{name: bottom, loaves: 1}, {name: top, loaves: 13}]", "invalid tray-load@spec.trays[1].loaves"},
		"bad item copied":        {overloaded, "spec.trays[2]: {name: bottom, loaves: 13}", "invalid tray-load@spec.trays[1].loaves* tray-load@spec.trays[2].loaves"},
		"nameless item moved":    {"spec.trays: [{loaves: 13}]", "spec.trays: [{loaves: 1}, {loaves: 13}]", "invalid tray-load@spec.trays[1].loaves*"},
		"nameless item changed":  {"spec.trays: [{loaves: 13}]", "spec.trays[0].x: 1", "invalid tray-load@spec.trays[0].loaves* ~unknown-field@spec.trays[0].x"},
		"name was filled in":     {overloaded, "spec.trays[1].name: null", "invalid tray-load@spec.trays[1].loaves*"},
		"old object unchecked":   {"spec.celsius: 900\nmetadata.name: broken", "metadata.name: morning", "invalid heat@spec.celsius"},
		"old object panics":      {"spec.celsius: 900\nmetadata.name: panic", "metadata.name: morning", "invalid heat@spec.celsius"},
	} {
		got := outline(judge(t, validators.Review{
			Operation: validators.Update,
			Object:    ruletest.JSON(t, oven.Sample, test.before, test.change),
			OldObject: ruletest.JSON(t, oven.Sample, test.before),
		}))
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
