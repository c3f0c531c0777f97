package validators

import "slices"

// Profile is a cumulative choice of rules.
type Profile string

// The profiles, from the fewest rules to the most.
const (
	// Upstream refuses exactly what the owning project refuses.
	Upstream Profile = "upstream"
	// Recommended also refuses what the owner accepts and then cannot run.
	Recommended Profile = "recommended"
	// Strict also keeps rules that the owner has dropped or relaxed.
	Strict Profile = "strict"
)

var profiles = []Profile{Upstream, Recommended, Strict}

func (p Profile) includes(other Profile) bool {
	return slices.Index(profiles, other) <= slices.Index(profiles, p)
}

// Rule is one thing that a user would waive or count.
type Rule struct {
	// ID is stable, and starts with the validator's name: "knative/reserved-port".
	ID string
	// Summary says in one line what must hold.
	Summary string
	// Why is optional: the reason for the rule, or how to meet it.
	Why string
	// Profile is the first that includes the rule. Empty means Upstream.
	Profile Profile
	// Warning makes every finding of the rule a warning.
	Warning bool
	// Refuses and Accepts are the rule's tests and its documentation.
	Refuses, Accepts []Example
}

// Example is a few lines of change to a valid object.
type Example struct {
	// Change is a YAML mapping from field paths to their new values:
	//
	//	spec.containers[0].ports: [{containerPort: 8012}]
	//	metadata.labels[example.com/team]: null
	//
	// Null removes a field or a list item. An index past the last item appends one.
	Change string
	// Field is where a refused example must have its finding.
	Field string
	// Before is a change that is made first. In an update, it gives the old object.
	Before string
	// As is how the object is submitted.
	As Submission
	// Parameters are the review's, in YAML. The profile is the rule's unless they name one.
	Parameters string
	// Base is the object to change, in YAML. Empty means the validator's sample.
	Base string
	// With has the related objects, as YAML documents. Any other object of their kinds is
	// absent, and other kinds are not loaded.
	With string
}

// Submission is how an example reaches the validator.
type Submission string

// The ways to submit an example.
const (
	AsCreate       Submission = ""
	AsManifest     Submission = "manifest"
	AsUpdate       Submission = "update"
	AsStatusUpdate Submission = "status update"
	AsStored       Submission = "stored object"
)
