// Package scan is what check, audit and report share: the review of an object in one
// scenario or two, the results, and what makes a run fail.
package scan

import "github.com/fieldgate/fieldgate/validators"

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
	// NewlyInvalid says that the object is invalid only after the planned change.
	NewlyInvalid bool      `json:"newlyInvalid,omitempty"`
	Errors       []Finding `json:"errors"`
	Warnings     []Finding `json:"warnings"`
	// Violations is nil unless constraints were evaluated.
	Violations []Violation `json:"violations,omitzero"`
	// Source is the text at Line, where that explains the Reason.
	Source string `json:"-"`
}

// Finding is a validator's finding with its place.
type Finding struct {
	validators.Finding
	Line int `json:"line,omitempty"`
	// New says that the finding appears only after the planned change.
	New bool `json:"new,omitempty"`
	// Source is the text at Line, if it may be shown.
	Source string `json:"-"`
}

// Violation is what one constraint says of an object at one enforcement point.
type Violation struct {
	Constraint       string `json:"constraint"`
	EnforcementPoint string `json:"enforcementPoint"`
	Action           string `json:"action"`
	Message          string `json:"message"`
}

// SetVerdict fills in the result, its reason and its findings.
func (r *Result) SetVerdict(verdict validators.Verdict) {
	r.Result, r.Reason = verdict.Result, verdict.Reason
	r.Errors, r.Warnings = wrap(verdict.Errors), wrap(verdict.Warnings)
}

func wrap(findings []validators.Finding) []Finding {
	wrapped := make([]Finding, len(findings))
	for i, finding := range findings {
		wrapped[i].Finding = finding
	}
	return wrapped
}
