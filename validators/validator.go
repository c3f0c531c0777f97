package validators

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Validator judges objects of some kinds. Its methods are called concurrently.
type Validator interface {
	// Describe is called once, when a Set is built.
	Describe() Description
	// Claim says whether the validator judges this kind.
	Claim(kind schema.GroupVersionKind) Claim
	// Validate reports what is wrong to the check. It returns ErrSkip if the object
	// turns out not to be its concern; any other error makes the object unchecked.
	//
	// When an update has findings, Validate is called again with the old object as
	// a stored one, to tell which of them are preexisting.
	Validate(ctx context.Context, c *Check) error
}

// ErrSkip is what Validate returns for an object that it does not judge.
var ErrSkip = errors.New("not an object that this validator judges")

// Claim is a validator's interest in a kind.
type Claim int

// The claims on a kind.
const (
	NotClaimed Claim = iota
	// ClaimedOnRequest kinds are judged only by reviews that name the validator.
	ClaimedOnRequest
	Claimed
)

// Description is what a Set and the documentation know about a validator.
type Description struct {
	// Name is how reviews ask for the validator, and the prefix of its rule IDs.
	Name string
	// Summary says in one line what it judges.
	Summary string
	// Kinds are those that it claims, the kind of Sample first.
	Kinds Kinds
	// Needs are the kinds that it looks up, each made by [Relate].
	Needs []*Need
	// TypedParameters are its own review parameters.
	TypedParameters Parameters
	// Parameters names its own review parameters. A Set adds the typed ones.
	Parameters []string
	// PartialTypes says that its Go types have only the fields that it judges, so
	// that no field is unknown.
	PartialTypes bool
	// SubResources names those besides status whose updates it can judge.
	SubResources []string
	// Rules lists all that it reports under. A Set adds NAME/field-type,
	// NAME/unknown-field and, if a kind has a version, NAME/api-version.
	Rules []*Rule
	// Sample is the valid object, in YAML, that the rules' examples change.
	Sample string
	// SampleTextField is a string field of Sample, for the example of
	// NAME/field-type. Empty means metadata.name.
	SampleTextField string
}
