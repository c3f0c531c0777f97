package validators

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/internal/text/suggest"
)

// Review judges one object. Whatever goes wrong, a panic included, ends in an
// unchecked verdict that says why.
func (s *Set) Review(ctx context.Context, review Review) Verdict {
	request, err := s.prepare(review)
	if err != nil {
		return withoutFindings(Unchecked, printable.Line(err.Error(), maxMessageBytes))
	}
	request.waivers = waiversFor(ctx, request)

	verdict := withoutFindings(Valid, "")
	var failures []string
	var undecoded decodingFaults
	for _, m := range s.members {
		found, err := m.judge(ctx, request, review.Validator)
		if errors.Is(err, ErrSkip) {
			continue
		}
		verdict.Validators = append(verdict.Validators, m.Name)
		if err != nil {
			failures = append(failures, m.Name+": "+err.Error())
			continue
		}
		undecoded.dropRepeats(m, found)
		setFingerprints(found.object, found.errors, found.warnings)
		verdict.Waived = append(verdict.Waived, m.waive(&request, found)...)
		verdict.Truncated = verdict.Truncated || found.truncated()
		verdict.Errors = append(verdict.Errors, found.errors...)
		verdict.Warnings = append(verdict.Warnings, found.warnings...)
	}
	if len(verdict.Validators) > 1 {
		verdict.Errors, verdict.Warnings = inStableOrder(verdict.Errors), inStableOrder(verdict.Warnings)
	}

	verdict.Reason = printable.Line(strings.Join(failures, "; "), maxMessageBytes)
	switch {
	case len(failures) > 0:
		verdict.Result = Unchecked
	case len(verdict.Errors) > 0:
		verdict.Result = Invalid
	case len(verdict.Validators) == 0:
		verdict.Result = Skipped
	}
	return verdict
}

// prepare does the work that is the same for every validator.
func (s *Set) prepare(review Review) (Check, error) {
	if err := review.wellFormed(); err != nil {
		return Check{}, err
	}
	asked := s.members
	if review.Validator != "" {
		names := s.names()
		i := slices.Index(names, review.Validator)
		if i < 0 {
			return Check{}, fmt.Errorf("unknown validator %q; %s", review.Validator, suggest.Choice(review.Validator, names))
		}
		asked = s.members[i : i+1]
	}
	parameters, err := s.parametersOf(review, asked)
	if err != nil {
		return Check{}, err
	}
	object, kind, err := readObject(review.Object)
	if err != nil {
		return Check{}, fmt.Errorf("the object %w", err)
	}
	c := Check{
		Kind:        kind,
		Operation:   review.Operation,
		SubResource: review.SubResource,
		Manifest:    review.Manifest,
		Planned:     review.Planned,
		pins:        &pins{worlds: s.worlds},
		Profile:     parameters.profile,
		Object:      object.JSON,
		parameters:  parameters,
		scanned:     object,
		oddQuantity: object.OddQuantity,
	}
	if review.World != nil {
		c.pins.worlds.today = review.World
	}
	c.values, c.parsed = object.Values, new(parsedTexts)
	if review.Operation == Update {
		old, oldKind, err := readObject(review.OldObject)
		if err != nil {
			return Check{}, fmt.Errorf("the old object %w", err)
		}
		if oldKind.GroupKind() != kind.GroupKind() {
			return Check{}, fmt.Errorf("the old object is a %s, and the object a %s", oldKind.GroupKind(), kind.GroupKind())
		}
		c.OldObject, c.oldValues = old.JSON, old.Values
		c.oddQuantity = c.oddQuantity || old.OddQuantity
	}
	return c, nil
}

func readObject(document []byte) (jsonscan.Document, schema.GroupVersionKind, error) {
	scanned := jsonscan.Scan(document)
	if scanned.Depth > jsonscan.MaxDepth {
		return scanned, schema.GroupVersionKind{}, fmt.Errorf("is nested more deeply than the limit of %d levels", jsonscan.MaxDepth)
	}
	apiVersion, kind, err := jsonscan.TypeOf(scanned.JSON)
	if err != nil {
		return scanned, schema.GroupVersionKind{}, err
	}
	version, err := schema.ParseGroupVersion(apiVersion)
	if err != nil {
		return scanned, schema.GroupVersionKind{}, fmt.Errorf("has the apiVersion %q, which is not GROUP/VERSION", apiVersion)
	}
	return scanned, version.WithKind(kind), nil
}

func (m *member) judge(ctx context.Context, request Check, asked string) (found *report, err error) {
	defer panicAsError(&err)
	if !m.claims(request.Kind, asked, request.pins.worlds) {
		return nil, ErrSkip
	}
	switch sub := request.SubResource; {
	case sub == "":
	case sub != StatusSubResource && !slices.Contains(m.SubResources, sub):
		return nil, fmt.Errorf("cannot judge the subresource %q", sub)
	case request.Operation != Update:
		return nil, fmt.Errorf("subResource %q needs an UPDATE with an oldObject", sub)
	}
	found, err = m.run(ctx, request)
	if err != nil || request.Operation != Update || len(found.errors)+len(found.warnings) == 0 {
		return found, err
	}

	stored := request
	stored.Operation, stored.SubResource = Stored, ""
	stored.Object, stored.OldObject, stored.scanned = request.OldObject, nil, jsonscan.Document{}
	stored.values = request.oldValues
	before, err := m.run(ctx, stored)
	if err != nil {
		// With no verdict on the old object, every finding counts as new.
		return found, ctx.Err()
	}
	return found, markPreexisting(ctx, found, before)
}

func panicAsError(err *error) {
	switch cause := recover().(type) {
	case nil:
	case stopped:
		*err = cause.cause
	default:
		*err = fmt.Errorf("the validator panicked: %v", cause)
	}
}

func (m *member) run(ctx context.Context, c Check) (_ *report, err error) {
	defer panicAsError(&err)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.ctx, c.member, c.report = ctx, m, c.newReport()
	known, err := c.knowsVersion()
	if known {
		err = m.validator.Validate(ctx, &c)
	}
	if err = cmp.Or(c.report.failure, err); err != nil {
		return nil, err
	}
	// A validator that was interrupted may have stopped before its findings.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.finish(), nil
}
