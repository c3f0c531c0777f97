// Package scan is what check, audit and report share: the review of an object in one
// scenario or two, the results, and what makes a run fail.
package scan

import (
	"cmp"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators"
)

// Result is the verdict on one object, or on something that could not be read.
type Result struct {
	// File and Line are empty for an object in a cluster.
	File       string            `json:"file"`
	Line       int               `json:"line"`
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Namespace  string            `json:"namespace"`
	Name       string            `json:"name"`
	Result     validators.Result `json:"result"`
	Reason     string            `json:"reason,omitempty"`
	// Overlay is the folder of the kustomization that built the object.
	Overlay string `json:"overlay,omitempty"`
	// Template is the Helm template that the object was rendered from.
	Template string `json:"template,omitempty"`
	// Incomplete is the sort of a file that was skipped as a tool has yet to complete it.
	Incomplete input.Incomplete `json:"incomplete,omitempty"`
	// NewlyInvalid says that the object is invalid only after the planned change.
	NewlyInvalid bool `json:"newlyInvalid,omitempty"`
	// NewlyValid says the reverse, and Fixed has today's errors that the change ends.
	NewlyValid bool      `json:"newlyValid,omitempty"`
	Fixed      []Finding `json:"fixed,omitempty"`
	// Migration is set if the planned change ends the object's version.
	Migration Migration `json:"migration,omitempty"`
	Errors    []Finding `json:"errors"`
	Warnings  []Finding `json:"warnings"`
	// Waived are the errors and warnings that a waiver accepts.
	Waived []Finding `json:"waived,omitempty"`
	// Truncated says that there are more findings than these.
	Truncated bool `json:"truncated,omitempty"`
	// Violations is nil unless constraints were evaluated.
	Violations []Violation `json:"violations,omitzero"`
	// Source is the text at Line, where that explains the Reason.
	Source string `json:"-"`
}

// Finding is a validator's finding with its place.
type Finding struct {
	validators.Finding
	// Reason and Until are those of the waiver of a waived finding.
	Reason string `json:"reason,omitempty"`
	Until  string `json:"until,omitempty"`

	// File is set where it is not the result's, as for a field that a patch sets.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// New says that the finding appears only after the planned change.
	New bool `json:"new,omitempty"`
	// BlocksUpdates is set for an error that a candidate CRD brings. It is false if the API
	// server still takes updates that leave the value alone.
	BlocksUpdates *bool `json:"blocksUpdates,omitempty"`
	// Source is the text at Line, if it may be shown.
	Source string `json:"-"`
}

// Violation is what one constraint says of an object at one enforcement point.
type Violation struct {
	Constraint       string  `json:"constraint"`
	EnforcementPoint string  `json:"enforcementPoint"`
	Action           string  `json:"action"`
	Message          string  `json:"message"`
	Details          Details `json:"-"`
}

// Details are what fieldgate's templates put in a violation: a finding, or why there
// is no verdict. They are zero for other templates.
type Details struct {
	validators.Finding
	Result validators.Result `json:"result"`
	Reason string            `json:"reason"`
}

// ReadDetails takes a violation's details, which other templates may give any shape.
func ReadDetails(text json.RawMessage) Details {
	var details Details
	if json.Unmarshal(text, &details) != nil {
		return Details{}
	}
	return details
}

// IsFinding says whether the violation repeats a finding.
func (d Details) IsFinding() bool { return d.Rule != "" && d.Message != "" }

// ResultFor names a document, and has no verdict yet.
func ResultFor(d *input.Document) Result {
	return Result{
		File: d.File, Line: d.Line, Overlay: d.Overlay, Template: d.Template, Incomplete: d.Incomplete,
		APIVersion: d.APIVersion, Kind: d.Kind, Namespace: d.Namespace, Name: cmp.Or(d.Name, d.GenerateName),
	}
}

// Unchecked is the result of a document that cannot be judged.
func Unchecked(d *input.Document, cause error) Result {
	result := ResultFor(d)
	result.Result, result.Reason = validators.Unchecked, cause.Error()
	if d.Fault != nil {
		result.Source = d.SafeLine(d.Line)
	}
	return result
}

// GroupKind is that of the object.
func (r *Result) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// SetVerdict fills in the result, its reason and its findings.
func (r *Result) SetVerdict(verdict validators.Verdict) {
	r.Result, r.Reason, r.Truncated = verdict.Result, verdict.Reason, verdict.Truncated
	r.Errors, r.Warnings = wrap(verdict.Errors), wrap(verdict.Warnings)
	r.Waived = nil
	for _, f := range verdict.Waived {
		r.Waived = append(r.Waived, Finding{Finding: f.Finding, Reason: f.Reason, Until: f.Until})
	}
}

func wrap(findings []validators.Finding) []Finding {
	wrapped := make([]Finding, len(findings))
	for i, finding := range findings {
		wrapped[i].Finding = finding
	}
	return wrapped
}
