package validators_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

// declared is a validator made of a description and a function.
type declared struct {
	validators.Description
	validate func(*validators.Check) error
}

func (d declared) Describe() validators.Description                      { return d.Description }
func (d declared) Claim(kind schema.GroupVersionKind) validators.Claim   { return d.Kinds.Claim(kind) }
func (d declared) Validate(_ context.Context, c *validators.Check) error { return d.validate(c) }

var kilnKind = schema.GroupVersionKind{Group: "pottery.example.com", Version: "v1", Kind: "Kiln"}

const kiln = "{apiVersion: pottery.example.com/v1, kind: Kiln, metadata: {name: a}}"

func TestTypedParameters(t *testing.T) {
	var received map[string]json.RawMessage
	set := ruletest.Set(t, declared{validators.Description{
		Name:  "kiln",
		Kinds: validators.Kinds{{GroupVersionKind: kilnKind}},
		TypedParameters: validators.Parameters{
			{Name: "text", Type: validators.TextParameter},
			{Name: "fuel", Type: validators.TextParameter, Choices: []string{"wood", "gas", "coal"}},
			{Name: "cone", Type: validators.IntegerParameter, Min: new(int64(1)), Max: new(int64(10))},
			{Name: "low", Type: validators.IntegerParameter, Min: new(int64(1))},
			{Name: "high", Type: validators.IntegerParameter, Max: new(int64(10))},
			{Name: "lit", Type: validators.BooleanParameter},
			{Name: "list", Type: validators.TextListParameter},
			{Name: "texts", Type: validators.TextMapParameter},
			{Name: "gates", Type: validators.BooleanMapParameter},
		},
	}, func(c *validators.Check) error {
		received = nil
		return c.DecodeParameters(&received)
	}})
	review := func(parameters string) validators.Verdict {
		return set.Review(t.Context(), validators.Review{Object: ruletest.JSON(t, kiln), Parameters: []byte(parameters)})
	}

	for given, want := range map[string]string{
		`{"text": 1.36}`:                     `{"text":"1.36"}`,
		`{"text": null}`:                     `{"text":null}`,
		`{"fuel": "gas", "lit": true}`:       `{"fuel":"gas","lit":true}`,
		`{"fuel": ""}`:                       `{"fuel":""}`,
		`{"cone": 1, "high": 10}`:            `{"cone":1,"high":10}`,
		`{"cone": 10.0, "low": 1}`:           `{"cone":10,"low":1}`,
		`{"list": ["a", 2]}`:                 `{"list":["a","2"]}`,
		`{"texts": {"a": 30, "b.c": false}}`: `{"texts":{"a":"30","b.c":"false"}}`,
		`{"gates": {"A": true}}`:             `{"gates":{"A":true}}`,
	} {
		verdict := review(given)
		if got, _ := json.Marshal(received); verdict.Result != validators.Valid || string(got) != want {
			t.Errorf("%s: want %s, got %s and %+v", given, want, got, verdict)
		}
	}
	for given, want := range map[string]string{
		`{"text": ["a"]}`:        "parameters.text must be text",
		`{"fuel": "oil"}`:        `unknown value "oil" for fuel; use wood, gas or coal`,
		`{"cone": "5"}`:          "parameters.cone must be a whole number",
		`{"cone": 1.5}`:          "parameters.cone must be a whole number",
		`{"cone": 0}`:            "parameters.cone must be from 1 to 10",
		`{"cone": 11}`:           "parameters.cone must be from 1 to 10",
		`{"low": 0}`:             "parameters.low must be at least 1",
		`{"high": 11}`:           "parameters.high must be at most 10",
		`{"lit": "yes"}`:         "parameters.lit must be true or false",
		`{"list": "a"}`:          "parameters.list must be a list",
		`{"list": ["a", {}]}`:    "parameters.list[1] must be text",
		`{"texts": "a"}`:         "parameters.texts must be a map",
		`{"texts": {"a": null}}`: "parameters.texts[a] must be text",
		`{"gates": {"A": "on"}}`: "parameters.gates[A] must be true or false",
	} {
		if verdict := review(given); verdict.Result != validators.Unchecked || verdict.Reason != want {
			t.Errorf("%s: want unchecked with %q, got %+v", given, want, verdict)
		}
	}
}

func TestParametersThatNoReviewCouldGiveAreRefused(t *testing.T) {
	with := func(name string, parameter validators.Parameter) declared {
		return declared{Description: validators.Description{Name: name, TypedParameters: validators.Parameters{parameter}}}
	}
	first := with("first", validators.Parameter{Name: "size", Type: validators.IntegerParameter})
	for want, parameter := range map[string]validators.Parameter{
		"must be one word":    {Name: "a.b", Type: validators.TextParameter},
		"unknown type":        {Name: "colour"},
		"every validator has": {Name: "profile", Type: validators.TextParameter},
		"with another type":   {Name: "size", Type: validators.TextParameter},
	} {
		if _, err := validators.NewSet(first, with("second", parameter)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	ruletest.Set(t, first, with("second", first.TypedParameters[0]))
}
