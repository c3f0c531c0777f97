package validators

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/decode"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// Decode fills target, a pointer to a struct, from the object. Unknown fields and
// values of the wrong type become findings and are left unset, so the rules can
// still run on the rest. An error means that the object could not be checked.
func (c *Check) Decode(target any) error {
	return c.decode(nil, c.Object, c.oddQuantity, target)
}

// DecodeOld fills target from the old object, leaving out what does not fit.
func (c *Check) DecodeOld(target any) error {
	return c.decodeOld(c.OldObject, c.oddQuantity, target)
}

// DecodeAt is Decode for a JSON document that is embedded in the object at a path.
func (c *Check) DecodeAt(at *field.Path, document []byte, target any) error {
	scanned := jsonscan.Scan(document)
	return c.decode(at, scanned.JSON, scanned.OddQuantity, target)
}

// DecodeOldAt is DecodeOld for a JSON document that is embedded in the old object.
func (c *Check) DecodeOldAt(document []byte, target any) error {
	scanned := jsonscan.Scan(document)
	return c.decodeOld(scanned.JSON, scanned.OddQuantity, target)
}

func (c *Check) decodeOld(document []byte, oddQuantity bool, target any) error {
	_, err := decode.Into(document, target, decode.Options{Context: c.ctx, OddQuantity: oddQuantity})
	c.StopIfLate()
	if err != nil {
		return fmt.Errorf("oldObject: %w", err)
	}
	return nil
}

func (c *Check) decode(at *field.Path, document []byte, oddQuantity bool, target any) error {
	faults, err := decode.Into(document, target, decode.Options{
		Context:     c.ctx,
		Root:        at,
		FindUnknown: c.unknownFields() != ignoreUnknown,
		OddQuantity: oddQuantity,
	})
	c.StopIfLate()
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(pathText(at), "object"), err)
	}
	for _, fault := range faults {
		if fault.Wanted != "" {
			c.WrongType(fault.Path, "must be %s", fault.Wanted)
		} else if explain := c.report.explainUnknown; explain == nil || !explain(fault.Name, fault.Path) {
			c.UnknownField(fault.Path, "unknown field; %s", remedy(fault))
		}
	}
	return nil
}

// ExplainUnknownFields shows explain each unknown field that decoding then finds. It
// returns true if it has reported the field itself, as one that an older schema had.
func (c *Check) ExplainUnknownFields(explain func(name string, at *field.Path) bool) {
	c.report.explainUnknown = explain
}

// remedy is worked out only for a finding that is kept.
type remedy decode.Fault

func (r remedy) String() string { return r.In.Remedy(r.Name) }

// UnknownField reports a field that the object's schema does not have: as an
// error, as a warning or not at all, as the review asks.
func (c *Check) UnknownField(at *field.Path, format string, args ...any) {
	switch c.unknownFields() {
	case refuseUnknown:
		c.Forbidden(c.member.unknownField, at, format, args...)
	case warnOfUnknown:
		c.AsWarnings().Forbidden(c.member.unknownField, at, format, args...)
	case ignoreUnknown:
	}
}

// LostField is UnknownField for a value that a planned change would drop. That is an
// error unless the review asks otherwise.
func (c *Check) LostField(at *field.Path, format string, args ...any) {
	view := *c
	view.Manifest = true
	view.UnknownField(at, format, args...)
}

// WrongType reports a value that cannot be decoded. Later findings of other rules
// at or below the path are dropped.
func (c *Check) WrongType(at *field.Path, format string, args ...any) {
	c.Report(c.member.fieldType, field.ErrorTypeTypeInvalid, at, format, args...)
	c.report.mistyped.add(at)
}

func (c *Check) unknownFields() unknownFieldMode {
	switch {
	case c.member.PartialTypes:
		return ignoreUnknown
	case c.parameters.unknownFields != "":
		return c.parameters.unknownFields
	case c.Manifest:
		return refuseUnknown
	default:
		return warnOfUnknown
	}
}

func unknownFieldRule(d Description) *Rule {
	return &Rule{
		ID:      d.Name + "/unknown-field",
		Summary: "Every field is one that the schema has.",
		Why: "A server drops or refuses a field that it does not know, so a misspelt setting has no effect. " +
			"This is an error in a manifest and a warning otherwise; the unknownFields parameter sets error, warn or ignore.",
		Refuses: []Example{{As: AsManifest, Change: "colour: blue", Field: "colour"}},
		Accepts: []Example{{As: AsManifest, Change: "colour: blue", Parameters: "unknownFields: ignore"}},
	}
}

func fieldTypeRule(d Description) *Rule {
	text := cmp.Or(d.SampleTextField, "metadata.name")
	return &Rule{
		ID:      d.Name + "/field-type",
		Summary: "Every value has the type of its field.",
		Why:     "YAML reads 5, yes and 1.30 as a number or a boolean. Quote them where text is meant.",
		Refuses: []Example{{Change: text + ": 5", Field: text}},
		Accepts: []Example{{}},
	}
}
