package validators

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Operation is the write under review.
type Operation string

// The operations of a review.
const (
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	// Stored is no write at all: the object is judged as it is, as in audit.
	Stored Operation = ""
)

// StatusSubResource is the subresource that every validator is asked about.
const StatusSubResource = "status"

// Review asks for a verdict on one object.
type Review struct {
	// Validator names the one to ask. When empty, all that claim the kind answer.
	Validator   string    `json:"validator,omitempty"`
	Operation   Operation `json:"operation"`
	SubResource string    `json:"subResource,omitempty"`
	// Manifest says that no server has filled in the object's fields yet.
	Manifest  bool            `json:"manifest,omitempty"`
	Object    json.RawMessage `json:"object"`
	OldObject json.RawMessage `json:"oldObject,omitempty"`
	// Parameters is a JSON object: profile, exempt, unknownFields and the
	// validators' own.
	Parameters json.RawMessage `json:"parameters,omitempty"`
	// Planned says to judge by related objects as they will be after the planned change.
	Planned bool `json:"-"`
	// World, if set, has today's related objects in place of the set's.
	World World `json:"-"`
}

func (r Review) wellFormed() error {
	switch {
	case r.Operation != Create && r.Operation != Update && r.Operation != Stored:
		return fmt.Errorf(`unknown operation %q: use CREATE, UPDATE, or "" for a stored object`, r.Operation)
	case isAbsent(r.Object):
		return errors.New("the review has no object")
	case r.Operation == Update && isAbsent(r.OldObject):
		return errors.New("an UPDATE needs an oldObject")
	}
	return nil
}

func isAbsent(value json.RawMessage) bool {
	return len(value) == 0 || string(value) == "null"
}
