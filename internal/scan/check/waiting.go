package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/sops"
	"github.com/fieldgate/fieldgate/internal/source/vars"
	"github.com/fieldgate/fieldgate/validators"
)

// The rules of warnings about a file, which no validator can see.
const (
	ruleEncrypted   = "input/encrypted"
	ruleRepeatedKey = "input/repeated-key"
)

var (
	// faultsOfValues are those that another value could mend, unlike an unknown field.
	faultsOfValues = []field.ErrorType{
		field.ErrorTypeInvalid, field.ErrorTypeTypeInvalid, field.ErrorTypeNotSupported,
		field.ErrorTypeNotFound, field.ErrorTypeTooLong, field.ErrorTypeTooShort,
	}
	plainKey = regexp.MustCompile(`^[\w./-]*$`)
)

// valueAtFault returns the value that a finding is about, and the key that it stands under.
func valueAtFault(d *input.Document, f scan.Finding) (key string, value any) {
	at := d.Resolve(f.Field)
	for _, step := range at.Steps {
		if !step.IsIndex {
			key = step.Key
		}
	}
	_, isText := at.Value.(string)
	// An odd key may itself be what is wrong.
	if !slices.Contains(faultsOfValues, f.Type) || at.Missing != "" && !isText || !plainKey.MatchString(key) {
		return key, nil
	}
	return key, at.Value
}

// waitForDecryption puts one warning in the place of all findings on encrypted values.
func waitForDecryption(d *input.Document, result *scan.Result) {
	if d.AsEncrypted == nil {
		return
	}
	waits := func(f scan.Finding) bool {
		_, value := valueAtFault(d.AsEncrypted, f)
		return (f.Entry == "" || sops.HasStandIn(f.Entry)) && hasEncrypted(value)
	}
	takeErrors(result, waits)
	result.Warnings = slices.DeleteFunc(result.Warnings, waits)
	at := d.AsEncrypted.Locate("sops")
	result.Warnings = append(result.Warnings, fileWarning(ruleEncrypted, "sops", at.Line,
		"the values that SOPS has encrypted are not judged; check them with: sops decrypt FILE | fieldgate check -"))
}

func hasEncrypted(value any) bool {
	switch value := value.(type) {
	case string:
		return sops.IsEncrypted(value)
	case []any:
		return slices.ContainsFunc(value, hasEncrypted)
	case map[string]any:
		for _, member := range value {
			if hasEncrypted(member) {
				return true
			}
		}
	}
	return false
}

// waitForVariables says of each finding that rests on a ${NAME} that it does, and defers it if asked.
func (r *run) waitForVariables(ctx context.Context, d *input.Document, review validators.Review, result *scan.Result) {
	if len(result.Errors)+len(result.Warnings) == 0 || !vars.MayBeIn(d) {
		return
	}
	isMendedByWords := r.tryWords(ctx, review, result)
	explain := func(f *scan.Finding) bool {
		name := variableAtFault(d, *f)
		if name == "" && !isMendedByWords(*f) {
			return false
		}
		f.Message += "; " + r.adviceOn(name)
		return true
	}
	for i := range result.Warnings {
		explain(&result.Warnings[i])
	}
	deferred := map[validators.Finding]bool{}
	for i := range result.Errors {
		if explain(&result.Errors[i]) && r.DeferVariables {
			deferred[result.Errors[i].Finding] = true
		}
	}
	for _, f := range takeErrors(result, func(f scan.Finding) bool { return deferred[f.Finding] }) {
		f.Severity = validators.SeverityWarning
		result.Warnings = append(result.Warnings, f)
	}
	slices.SortStableFunc(result.Warnings, func(a, b scan.Finding) int { return fieldpath.Compare(a.Field, b.Field) })
}

func variableAtFault(d *input.Document, f scan.Finding) string {
	key, value := valueAtFault(d, f)
	text, _ := value.(string)
	if value != nil && f.Entry != "" {
		text = f.Entry
	}
	return vars.First(key, text)
}

// tryWords judges the object with a word for each variable. A finding that is gone then
// rests on one, though it is reported elsewhere, as by a rule that compares two fields.
func (r *run) tryWords(ctx context.Context, review validators.Review, result *scan.Result) (isMended func(scan.Finding) bool) {
	review.Object = vars.AsWords(review.Object)
	if review.OldObject != nil {
		review.OldObject = vars.AsWords(review.OldObject)
	}
	var tried scan.Result
	r.Review(ctx, review, &tried)
	keyOf := func(f scan.Finding) validators.Finding {
		return validators.Finding{Rule: f.Rule, Field: vars.AsWord(f.Field), Entry: vars.AsWord(f.Entry)}
	}
	remains := map[validators.Finding]bool{}
	for _, f := range slices.Concat(tried.Errors, tried.Warnings, tried.Waived) {
		remains[keyOf(f)] = true
	}
	isWhole := (tried.Result == validators.Valid || tried.Result == validators.Invalid) && !tried.Truncated && !result.Truncated
	return func(f scan.Finding) bool { return isWhole && f.Rule != ruleEncrypted && !remains[keyOf(f)] }
}

func (r *run) adviceOn(name string) string {
	variable := "a ${NAME} variable"
	if name != "" {
		variable = fmt.Sprintf("the variable ${%.100s}", name)
	}
	switch {
	case r.DeferVariables:
		return "this rests on " + variable + ", so --defer-vars lets it wait; --vars fills it in"
	case r.Repository.Variables != nil:
		return "this rests on " + variable + ", which --vars does not set; add it there, or use --defer-vars"
	}
	return "this rests on " + variable + ": fill it in with --vars FILE, or use --defer-vars"
}

// takeErrors removes some errors, with the violations that repeat them, and returns them.
func takeErrors(result *scan.Result, isTaken func(scan.Finding) bool) (taken []scan.Finding) {
	fingerprints := map[string]bool{}
	result.Errors = slices.DeleteFunc(result.Errors, func(f scan.Finding) bool {
		if !isTaken(f) {
			return false
		}
		taken, fingerprints[f.Fingerprint] = append(taken, f), true
		return true
	})
	result.Violations = slices.DeleteFunc(result.Violations, func(v scan.Violation) bool {
		return v.Details.IsFinding() && fingerprints[v.Details.Fingerprint]
	})
	if len(result.Errors) == 0 {
		result.Result, result.NewlyInvalid = validators.Valid, false
	}
	return taken
}

func warnOfRepeat(d *input.Document, result *scan.Result) {
	if d.Repeat != nil {
		message := d.Repeat.Error() + ", to the same value; kubectl accepts that, but kustomize and Flux do not"
		result.Warnings = append(result.Warnings, fileWarning(ruleRepeatedKey, "", d.Repeat.Line, message))
	}
}

func fileWarning(rule, path string, line int, message string) scan.Finding {
	return scan.Finding{Line: line, Finding: validators.Finding{
		Rule: rule, Field: path, Type: field.ErrorTypeInvalid, Severity: validators.SeverityWarning, Message: message, Fingerprint: rule,
	}}
}
