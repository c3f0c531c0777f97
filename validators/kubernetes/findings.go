package kubernetes

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

func (r *review) report(said answer) {
	r.reportErrors(r.Check, said.errors)
	for _, warning := range said.warnings {
		r.StopIfLate()
		fault := r.locate().Fault(r.asError(warning))
		fault.Report(r.Check, ruleWarning)
	}
}

func (r *review) reportErrors(view *validators.Check, errs field.ErrorList) {
	// Those of a map come in any order, and a verdict has room for only so many.
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), strings.Compare(badText(a), badText(b)))
	})
	for _, err := range errs {
		if rule := ruleOfClass[apiserver.ClassOf(err)]; view.Applies(rule) {
			if meta := metaOf(r.submitted); err.Field == "metadata.name" && meta.Name == "" && meta.GenerateName != "" {
				err.Field = "metadata.generateName"
			}
			r.locate().Fault(err).Report(view, rule)
		}
	}
}

func badText(err *field.Error) string {
	text, _ := err.BadValue.(string)
	return text
}

func (r *review) locate() *apiserver.Locator {
	if r.locator == nil {
		r.locator = &apiserver.Locator{Type: reflect.TypeOf(r.submitted).Elem(), Value: treeOf(r.Object)}
	}
	return r.locator
}

// leadingPath matches the start of "spec.ports[0]: ..." and of "spec.externalName is ignored".
var leadingPath = regexp.MustCompile(`^([a-z]\w*(?:\.\w+|\[[^\]]*\])+):? `)

// asError splits a warning, which is only text, into a path and a detail.
func (r *review) asError(warning string) *field.Error {
	if r.Kind.GroupKind() == secretKind {
		// Its one warning is in the words of a parser, which can quote the data.
		return &field.Error{Type: field.ErrorTypeInvalid, Field: "data[tls.crt]", Detail: "should be a certificate in PEM, with its private key in tls.key"}
	}
	err := &field.Error{Type: field.ErrorTypeInvalid, Detail: warning}
	if match := leadingPath.FindStringSubmatch(warning); match != nil {
		err.Field, err.Detail = match[1], strings.TrimPrefix(warning, match[0])
	}
	return err
}
