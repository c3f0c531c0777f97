// Package crtest holds what the differential tests of the custom resource validator
// share: a CRD that uses every feature, seeded writes, and the comparison of verdicts.
package crtest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

// Difference compares the errors of a verdict with the server's, and returns "" if
// they agree. The server's need only a field, a type and the message, which may be empty.
//
// They agree if both or neither refuse, at the same fields and with the same types,
// except that fieldgate gives a place to what the server reports without one, and
// reports a value of the wrong type just once. In an update it may also run the CEL
// rules that the server held back.
func Difference(server, errors []validators.Finding, operation validators.Operation) string {
	if (len(server) == 0) != (len(errors) == 0) {
		return fmt.Sprintf("the server found %+v, and fieldgate %+v", server, errors)
	}
	pathless := slices.ContainsFunc(server, isPathless)
	heldBack := operation == validators.Update && slices.ContainsFunc(server, func(f validators.Finding) bool {
		return strings.Contains(f.Message, "were not checked")
	})
	for _, want := range server {
		if !isPathless(want) && !slices.ContainsFunc(errors, func(got validators.Finding) bool { return covers(got, want) }) {
			return fmt.Sprintf("fieldgate lacks %+v; it found %+v", want, errors)
		}
	}
	for _, got := range errors {
		placed := pathless && got.Type == field.ErrorTypeInvalid && (got.Field == "" || got.Rule == "customresource/schema")
		ranAnyway := heldBack && strings.HasPrefix(got.Rule, "customresource/cel")
		if !placed && !ranAnyway && !slices.ContainsFunc(server, func(want validators.Finding) bool { return covers(got, want) }) {
			return fmt.Sprintf("fieldgate adds %+v; the server found %+v", got, server)
		}
	}
	return ""
}

// UnknownDifference compares the server's unknown fields with those among findings.
func UnknownDifference(server []string, findings []validators.Finding) string {
	var want, got []string
	for _, path := range server {
		want = append(want, plain(path))
	}
	for _, f := range findings {
		if f.Rule == "customresource/unknown-field" {
			got = append(got, plain(f.Field))
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if !slices.Equal(want, got) {
		return fmt.Sprintf("the server's unknown fields are %q, and fieldgate's %q", want, got)
	}
	return ""
}

// isPathless allows for status updates, in which such errors are put at the status.
func isPathless(f validators.Finding) bool {
	return plain(f.Field) == "" || f.Field == "status" && (strings.Contains(f.Message, " must validate ") || strings.Contains(f.Message, "value must be of type"))
}

func covers(got, want validators.Finding) bool {
	// A finding in a value that was not submitted names the server's place in its message.
	if place, _, moved := strings.Cut(got.Message, ", once defaults and stored values"); moved {
		got.Field = strings.TrimPrefix(place, "at ")
	}
	if got.Rule == "customresource/field-type" || got.Rule == "customresource/scale" && got.Type == want.Type {
		return fieldpath.Within(plain(want.Field), plain(got.Field))
	}
	return got.Type == want.Type && plain(got.Field) == plain(want.Field)
}

// plain undoes the differences in how paths are written.
func plain(path string) string {
	return strings.Trim(strings.NewReplacer("<nil>", "", ".[", ".", "[", ".", "]", "").Replace(path), ".")
}
