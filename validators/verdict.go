package validators

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// Result is the outcome of a review.
type Result string

// The results of a review.
const (
	Valid   Result = "valid"
	Invalid Result = "invalid"
	// Unchecked means that it could not be told; the verdict's Reason says why.
	Unchecked Result = "unchecked"
	// Skipped means that no validator that was asked judges this object.
	Skipped Result = "skipped"
)

// Verdict is the answer to a review.
type Verdict struct {
	Result Result    `json:"result"`
	Reason string    `json:"reason,omitempty"`
	Errors []Finding `json:"errors"`
	// Warnings never make an object invalid.
	Warnings []Finding `json:"warnings"`
	// Waived are the findings that a waiver accepts. They are in neither list above.
	Waived []WaivedFinding `json:"waived,omitempty"`
	// Truncated says that findings were left out. Of each validator, a Set keeps 1,000
	// errors, 1,000 ratcheted warnings and 1,000 others, or fewer if their paths are very
	// long. For the rest of each sort it adds one finding, which is preexisting only
	// if the update changes nothing.
	Truncated bool `json:"truncated"`
	// Validators names those that were asked and did not skip the object.
	Validators []string `json:"-"`
}

// Severity says whether a finding makes its object invalid.
type Severity string

// The severities of a finding.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Finding is one thing that is wrong with an object.
type Finding struct {
	// Field is a path in the object, or the place of a missing field. It is
	// empty for the object as a whole.
	Field   string          `json:"field"`
	Type    field.ErrorType `json:"type"`
	Rule    string          `json:"rule"`
	Message string          `json:"message"`
	// Severity says which list of the verdict the finding is in.
	Severity Severity `json:"severity,omitempty"`
	// Fingerprint identifies the finding among those of its object. It survives reordered
	// lists, reworded messages, a change of severity and edits elsewhere in the object.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Preexisting says that the old object has this finding too, with the same value.
	Preexisting bool `json:"preexisting,omitempty"`
	// Ratcheted says that the finding is a warning only because the owner lets an
	// update keep an old fault.
	Ratcheted bool `json:"ratcheted,omitempty"`
	// Entry is the start of the key, value or item at fault, where Field is a whole map or list.
	Entry string `json:"entry,omitempty"`
	// OtherVersion is the API version in which the object has this fault, if not its own.
	// At the field apiVersion it is the version to move to, in which the object was judged too.
	OtherVersion string `json:"otherVersion,omitempty"`
	// Maintenance is set if the owner will act on the fault by itself.
	Maintenance Maintenance `json:"maintenance,omitzero"`
}

func withoutFindings(result Result, reason string) Verdict {
	return Verdict{Result: result, Reason: reason, Errors: []Finding{}, Warnings: []Finding{}}
}

// inStableOrder sorts findings and drops repeats.
func inStableOrder(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		if a.Field != b.Field {
			return fieldpath.Compare(a.Field, b.Field)
		}
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool {
		a.Fingerprint = b.Fingerprint
		return a == b
	})
}
