// Package oven is a small validator for the tests of the engine and the provider.
package oven

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// Sample is a valid Oven.
const Sample = `
	apiVersion: bakery.example.com/v1
	kind: Oven
	metadata: {name: morning, namespace: shop}
	spec:
	  celsius: 220
	  fuel: wood
	  trays: [{name: top, loaves: 4}, {name: bottom, loaves: 6}]`

type oven struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            struct {
		Celsius int64              `json:"celsius"`
		Serial  int64              `json:"serial"`
		Fuel    string             `json:"fuel"`
		Power   *resource.Quantity `json:"power"`
		Trays   []struct {
			Name   string `json:"name"`
			Loaves int32  `json:"loaves"`
		} `json:"trays"`
	} `json:"spec"`
}

func rule(r validators.Rule, refused validators.Example) *validators.Rule {
	r.Refuses, r.Accepts = []validators.Example{refused}, []validators.Example{{}}
	return &r
}

var (
	heat = rule(validators.Rule{ID: "oven/heat", Summary: "An oven is not too hot."},
		validators.Example{Change: "spec.celsius: 900", Field: "spec.celsius"})
	fuel = rule(validators.Rule{ID: "oven/fuel", Summary: "An oven has a known fuel, which never changes."},
		validators.Example{As: validators.AsUpdate, Change: "spec.fuel: gas", Field: "spec.fuel"})
	trayLoad = rule(validators.Rule{ID: "oven/tray-load", Summary: "A tray holds 12 loaves.", Profile: validators.Recommended},
		validators.Example{Change: "spec.trays[1].loaves: 13", Field: "spec.trays[1].loaves"})
	trayName = rule(validators.Rule{ID: "oven/tray-name", Summary: "A tray has a name.", Profile: validators.Strict},
		validators.Example{Change: "spec.trays[0].name: null", Field: "spec.trays[0].name"})
	cold = rule(validators.Rule{ID: "oven/cold", Summary: "An oven is hot enough.", Warning: true},
		validators.Example{Change: "spec.celsius: 20", Field: "spec.celsius"})
)

// Validator judges Ovens, and Stoves on request. Ovens named "panic", "broken" and
// "foreign" make it panic, fail and skip.
type Validator struct {
	// Pause, if set, is called for an Oven named "slow".
	Pause func(ctx context.Context)
}

// Describe implements validators.Validator.
func (Validator) Describe() validators.Description {
	d := validators.Description{Name: "oven", Parameters: []string{"maxCelsius"}, Sample: Sample}
	d.Rules = []*validators.Rule{heat, fuel, trayLoad, trayName, cold}
	return d
}

// Claim implements validators.Validator.
func (Validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	return map[string]validators.Claim{"Oven": validators.Claimed, "Stove": validators.ClaimedOnRequest}[kind.Kind]
}

// Validate implements validators.Validator.
func (v Validator) Validate(ctx context.Context, c *validators.Check) error {
	parameters := struct {
		MaxCelsius int64 `json:"maxCelsius"`
	}{300}
	var o, old oven
	if err := errors.Join(c.DecodeParameters(&parameters), c.Decode(&o)); err != nil {
		return err
	}
	switch o.Metadata.Name {
	case "panic":
		panic("the door fell off")
	case "broken":
		return errors.New("the thermometer is broken")
	case "foreign":
		return validators.ErrSkip
	case "slow":
		v.Pause(ctx)
	}

	spec := field.NewPath("spec")
	if o.Spec.Celsius > parameters.MaxCelsius {
		c.Invalid(heat, spec.Child("celsius"), "must be at most %d", parameters.MaxCelsius)
	} else if o.Spec.Celsius < 50 {
		c.Invalid(cold, spec.Child("celsius"), "should be at least 50")
	}
	if o.Spec.Fuel == "" {
		c.Required(fuel, spec.Child("fuel"), "name the fuel")
	} else if o.Spec.Fuel != "wood" && o.Spec.Fuel != "gas" {
		c.Unrecognised().NotSupported(fuel, spec.Child("fuel"), "%s is unknown; use wood or gas", o.Spec.Fuel)
	}
	for i, tray := range o.Spec.Trays {
		if tray.Loaves > 12 {
			c.Invalid(trayLoad, spec.Child("trays").Index(i).Child("loaves"), "must be at most 12")
		}
		if tray.Name == "" {
			c.Required(trayName, spec.Child("trays").Index(i).Child("name"), "name the tray")
		}
	}
	if c.Operation != validators.Update {
		return nil
	}
	if err := c.DecodeOld(&old); err != nil {
		return err
	}
	if old.Spec.Fuel != o.Spec.Fuel {
		c.Forbidden(fuel, spec.Child("fuel"), "cannot change")
	}
	return nil
}
