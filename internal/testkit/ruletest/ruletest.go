// Package ruletest holds what the tests of all validators share.
package ruletest

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/validators"
)

// Set groups validators, or fails the test.
func Set(t testing.TB, members ...validators.Validator) *validators.Set {
	t.Helper()
	set, err := validators.NewSet(members...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// JSON returns a YAML object with changes, written as for validators.Example.
func JSON(t testing.TB, base string, changes ...string) json.RawMessage {
	t.Helper()
	object, err := example.Apply(base, changes...)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// Places lists findings as sorted "FIELD TYPE" lines without repeats, for comparison.
func Places(findings []validators.Finding) []string {
	places := []string{}
	for _, f := range findings {
		places = append(places, fmt.Sprintf("%s %s", f.Field, string(f.Type)))
	}
	slices.Sort(places)
	return slices.Compact(places)
}
