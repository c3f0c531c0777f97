package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/source/sops"
	"github.com/fieldgate/fieldgate/internal/source/vars"
	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/validators"
)

var (
	// faultsOfValues are those that another value could mend, unlike an unknown field.
	faultsOfValues = []field.ErrorType{
		field.ErrorTypeInvalid, field.ErrorTypeTypeInvalid, field.ErrorTypeNotSupported,
		field.ErrorTypeNotFound, field.ErrorTypeTooLong, field.ErrorTypeTooShort,
	}
	plainKey = regexp.MustCompile(`^[\w./-]*$`)
)

// expectWaiting returns the context for the reviews of a document. An error that will be
// set aside must neither keep other rules from running, nor get into a baseline.
func (r *run) expectWaiting(ctx context.Context, d *input.Document, review validators.Review) context.Context {
	if d.AsEncrypted == nil && (!r.DeferVariables || !vars.MayBeIn(d)) {
		return ctx
	}
	waivers := waiver.From(ctx)
	waivers.SetsAside = true
	if waivers.Baseline != nil {
		var tried scan.Result
		trial := forTrial(ctx)
		r.Review(trial, review, &tried)
		waivers.Aside = map[string]bool{}
		for _, f := range r.setAside(trial, d, review, &tried) {
			waivers.Aside[f.Fingerprint] = true
		}
	}
	return waiver.With(ctx, waivers)
}

// forTrial is for a review whose errors get into no baseline, and hide no others.
func forTrial(ctx context.Context) context.Context {
	waivers := waiver.From(ctx)
	waivers.Baseline, waivers.SetsAside = nil, true
	return waiver.With(ctx, waivers)
}

// setAside takes from a result the errors that wait for a value, and returns them.
func (r *run) setAside(ctx context.Context, d *input.Document, review validators.Review, result *scan.Result) []scan.Finding {
	return append(waitForDecryption(d, result), r.waitForVariables(ctx, d, review, result)...)
}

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

// waitForDecryption drops the findings on encrypted values, and returns the errors among them.
func waitForDecryption(d *input.Document, result *scan.Result) []scan.Finding {
	if d.AsEncrypted == nil {
		return nil
	}
	waits := func(f scan.Finding) bool {
		if isOfCEL(f) {
			// Such a rule may read all that is below its field, and has any type of error.
			return hasEncrypted(d.AsEncrypted.Resolve(f.Field).Value)
		}
		_, value := valueAtFault(d.AsEncrypted, f)
		return (f.Entry == "" || sops.HasStandIn(f.Entry)) && hasEncrypted(value)
	}
	result.Warnings = slices.DeleteFunc(result.Warnings, waits)
	return takeErrors(result, waits)
}

func isOfCEL(f scan.Finding) bool { return strings.HasPrefix(f.Rule, "customresource/cel") }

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

// waitForVariables says of each finding that rests on a ${NAME} that it does. If asked, it
// makes warnings of such errors, and returns them.
func (r *run) waitForVariables(ctx context.Context, d *input.Document, review validators.Review, result *scan.Result) []scan.Finding {
	if len(result.Errors)+len(result.Warnings) == 0 || !vars.MayBeIn(d) {
		return nil
	}
	isMendedByWords := r.tryWords(ctx, review, result)
	// A CEL rule cannot be judged over a variable that does not fit the schema, and no word mends that.
	misfits := slices.DeleteFunc(slices.Concat(result.Errors, result.Waived), func(f scan.Finding) bool { return isOfCEL(f) || variableAtFault(d, f) == "" })
	explain := func(f *scan.Finding) bool {
		name := variableAtFault(d, *f)
		if name == "" && isOfCEL(*f) {
			if i := slices.IndexFunc(misfits, func(misfit scan.Finding) bool { return fieldpath.Within(misfit.Field, f.Field) }); i >= 0 {
				name = variableAtFault(d, misfits[i])
			}
		}
		if name == "" && !isMendedByWords(*f) {
			return false
		}
		f.Message += "; " + r.adviceOn(name)
		return true
	}
	for i := range result.Warnings {
		explain(&result.Warnings[i])
	}
	waits := map[validators.Finding]bool{}
	for i := range result.Errors {
		if explain(&result.Errors[i]) && r.DeferVariables {
			waits[result.Errors[i].Finding] = true
		}
	}
	deferred := takeErrors(result, func(f scan.Finding) bool { return waits[f.Finding] })
	for _, f := range deferred {
		f.Severity = validators.SeverityWarning
		result.Warnings = append(result.Warnings, f)
	}
	slices.SortStableFunc(result.Warnings, func(a, b scan.Finding) int { return fieldpath.Compare(a.Field, b.Field) })
	return deferred
}

// nameFilledVariables says of each finding on a value from --vars that it is one, as the
// line in the file looks fine.
func nameFilledVariables(d *input.Document, findings []scan.Finding) {
	if d.Unfilled == nil {
		return
	}
	for i, f := range findings {
		if name := variableAtFault(d.Unfilled, f); name != "" && variableAtFault(d, f) == "" {
			findings[i].Message += fmt.Sprintf("; this is the value after --vars filled in ${%.100s}", name)
		}
	}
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
	r.Review(forTrial(ctx), review, &tried)
	keyOf := func(f scan.Finding) validators.Finding {
		return validators.Finding{Rule: f.Rule, Field: vars.AsWord(f.Field), Entry: vars.AsWord(f.Entry)}
	}
	remains := map[validators.Finding]bool{}
	for _, f := range slices.Concat(tried.Errors, tried.Warnings, tried.Waived) {
		remains[keyOf(f)] = true
	}
	isWhole := isJudged(&tried) && !tried.Truncated && !result.Truncated
	return func(f scan.Finding) bool { return isWhole && !remains[keyOf(f)] }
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
