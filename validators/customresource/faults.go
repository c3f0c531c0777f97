package customresource

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

// fault is a finding that is not yet weighed as an error or a warning.
type fault struct {
	rule *validators.Rule
	kind field.ErrorType
	// at is a walk's own trail, and changes when the walk goes on.
	at      trail
	message string
	// entry is the key or value at fault, where at leads to a whole map or list.
	entry string
	// clause tells the fault from others of its rule at the same place.
	clause string
	// ratcheted says that the server lets this update pass in spite of it.
	ratcheted bool
	// uncertain says that it may rest on digits that Gatekeeper lost.
	uncertain bool
	// inherited says that it comes from the old value, though only updates show it.
	inherited bool
}

// wrongType stands for the rule that a Set adds to every validator.
var wrongType = &validators.Rule{ID: "customresource/field-type"}

func detailOf(err *field.Error) string {
	if err.Type == field.ErrorTypeRequired {
		return cmp.Or(err.Detail, mustBeSet)
	}
	return cmp.Or(err.Detail, err.Type.String())
}

func (c *check) report(f fault) {
	if c.isBesideTheWrite(f) || !c.isUntold(f) {
		return
	}
	c.noteRefused(f)
	view, preface := c.weigh(f)
	if view = view.Clause(f.clause); c.pass.version != "" {
		view, preface = view.InVersion(c.apiVersion(c.pass.version)), preface+"as "+c.pass.version+": "
	}
	if f.entry != "" {
		view = view.About(f.entry)
	}
	at, format, args := f.at.path(), "%s%s", []any{preface, f.message}
	if cut := c.placeOf(f.at); cut.isFilledIn {
		at, format, args = cut.nearest, "%sat %s, once defaults and stored values are filled in: %s", []any{preface, at, f.message}
	}
	if f.rule == wrongType {
		view.WrongType(at, format, args...)
	} else {
		view.Report(f.rule, f.kind, at, format, args...)
	}
}

// isBesideTheWrite says whether a ratcheted fault is in the part of the object that
// this update cannot change. Only the strict profile cares about those.
func (c *check) isBesideTheWrite(f fault) bool {
	isStrict := c.Profile == validators.Strict && !c.Manifest
	if !f.ratcheted || isStrict || c.version.Subresources.Status == nil || len(f.at) == 0 {
		return false
	}
	return f.at.isInStatus() != c.WritesStatus()
}

// weigh tells whether a fault is an error or a warning, and why a warning.
func (c *check) weigh(f fault) (view *validators.Check, preface string) {
	// Before ratcheting, servers held every update to the whole schema.
	unforgiving := c.Profile == validators.Strict && (f.rule == ruleSchema || f.rule == wrongType)
	switch {
	case f.uncertain:
		return c.AsWarnings(), "not certain, as Gatekeeper rounds integers beyond 2^53: "
	case f.ratcheted && !unforgiving:
		// Released templates know a ratcheted finding by these words.
		return c.AsRatcheted(), "tolerated in this update: "
	case f.inherited:
		return c.AsPreexisting(), ""
	default:
		return c.Check, ""
	}
}
