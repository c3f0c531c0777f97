package kubernetes

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// report returns an error if the object was not validated, and only exempt rules say why.
func (r *review) report(said answer) error {
	anyErrorIs := func(test func(*validators.Rule) bool) bool {
		return slices.ContainsFunc(said.errors, func(err *field.Error) bool { return test(ruleOfClass[apiserver.ClassOf(err)]) })
	}
	switch {
	case !said.isPartial, len(said.errors) == 0:
		r.reportErrors(r.Check, said.errors)
	case anyErrorIs(r.Applies):
		r.reportErrors(r.Unwaivable(), said.errors)
	default:
		return errors.New("an exempt fault keeps the rest from being judged: " + r.locate().Fault(said.errors[0]).Message)
	}
	if said.lacksWarnings && !anyErrorIs(r.Enforces) {
		r.Invalid(ruleWarning, nil, "the server's warnings are not known until the faults that are exempt, waived or ratcheted are mended")
	}
	for _, warning := range said.warnings {
		r.StopIfLate()
		fault := r.locate().Fault(r.asError(warning))
		fault.Report(r.Check, ruleWarning)
	}
	return nil
}

func (r *review) reportErrors(view *validators.Check, errs field.ErrorList) {
	apiserver.Sort(errs)
	for _, err := range errs {
		if rule := ruleOfClass[apiserver.ClassOf(err)]; view.Applies(rule) {
			r.locate().Fault(r.clarified(*err)).Report(view, rule)
		}
	}
}

// clarified changes what would send a user to the wrong place.
func (r *review) clarified(err field.Error) *field.Error {
	switch meta := metaOf(r.submitted); {
	case err.Field == "metadata.name" && meta.Name == "" && meta.GenerateName != "":
		err.Field = "metadata.generateName"
	case strings.HasPrefix(err.Field, "status.storedVersions"):
		// Kubernetes' documentation and API have the longer name.
		err.Detail = strings.Replace(err.Detail, "storage migration", "storage version migration", 1)
	}
	return &err
}

func (r *review) locate() *apiserver.Locator {
	if r.locator == nil {
		r.locator = &apiserver.Locator{Type: reflect.TypeOf(r.submitted).Elem(), Value: r.treeOf(r.Object)}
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
