package validators

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/identity"
	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/text/printable"
)

// Check is one validator's view of one review, and takes its findings. Findings
// of rules that the review's profile or exemptions leave out are dropped, so a
// validator reports all that it sees. So are those beyond the room that a verdict has,
// before their paths and messages are written.
//
// A message is one line that says what would be accepted. It ends up in logs and
// constraint status, so it must never quote a secret. Where the path is a whole map or
// list, as for labels, name the key or item at fault with [Check.About].
type Check struct {
	Kind        schema.GroupVersionKind
	Operation   Operation
	SubResource string
	Manifest    bool
	// Planned is the review's. Lookups follow it by themselves.
	Planned bool
	// Profile is the review's.
	Profile Profile
	// Object is valid JSON in which whole numbers are written as integers.
	// OldObject is the same, and nil unless Operation is Update. Neither may be changed.
	Object, OldObject json.RawMessage

	ctx        context.Context
	member     *member
	parameters *parameters
	report     *report
	pins       *pins
	waivers    func() *objectWaivers
	scanned    jsonscan.Document
	// oddQuantity says that some text would be too costly to parse as a quantity.
	oddQuantity bool
	// values and oldValues count those of the two objects.
	values, oldValues int
	parsed            *parsedTexts

	// These make a view.
	lenient, preexisting, ratcheted bool
	unwaivable                      bool
	entry                           *string
	maintenance                     Maintenance
	clause, otherVersion            string
}

const maxMessageBytes = 1024

// Required reports a field that must be set.
func (c *Check) Required(rule *Rule, at *field.Path, format string, args ...any) {
	c.Report(rule, field.ErrorTypeRequired, at, format, args...)
}

// Invalid reports a malformed or out-of-range value.
func (c *Check) Invalid(rule *Rule, at *field.Path, format string, args ...any) {
	c.Report(rule, field.ErrorTypeInvalid, at, format, args...)
}

// Forbidden reports a well-formed value that is not allowed here.
func (c *Check) Forbidden(rule *Rule, at *field.Path, format string, args ...any) {
	c.Report(rule, field.ErrorTypeForbidden, at, format, args...)
}

// NotSupported reports a value that is not one of a fixed set.
func (c *Check) NotSupported(rule *Rule, at *field.Path, format string, args ...any) {
	c.Report(rule, field.ErrorTypeNotSupported, at, format, args...)
}

// Duplicate reports a value that must be unique.
func (c *Check) Duplicate(rule *Rule, at *field.Path, format string, args ...any) {
	c.Report(rule, field.ErrorTypeDuplicate, at, format, args...)
}

// Report reports a finding of any type. A nil path is the object as a whole.
func (c *Check) Report(rule *Rule, kind field.ErrorType, at *field.Path, format string, args ...any) {
	if finding, wanted := c.start(rule, kind); wanted {
		c.add(finding, pathText(at), fmt.Sprintf(format, withShortTexts(args)...))
	}
}

// withShortTexts spares formatting more of a text than a message has room for.
func withShortTexts(args []any) []any {
	short := args
	for i, arg := range args {
		if text, isText := arg.(string); isText && len(text) > 2*maxMessageBytes {
			short = slices.Clone(short)
			short[i] = text[:2*maxMessageBytes]
		}
	}
	return short
}

// ReportErrors reports what a library found. Each error's detail becomes the
// message, without the value.
func (c *Check) ReportErrors(rule *Rule, errs ...*field.Error) {
	for _, err := range errs {
		finding, wanted := c.start(rule, err.Type)
		if !wanted {
			continue
		}
		at := err.Field
		if at == "<nil>" {
			at = ""
		}
		c.add(finding, at, cmp.Or(err.Detail, plainWords(err.Type)))
	}
}

func plainWords(kind field.ErrorType) string {
	switch kind {
	case field.ErrorTypeRequired:
		return "must be set"
	case field.ErrorTypeDuplicate:
		return "repeats an earlier item; each must be unique"
	default:
		return kind.String()
	}
}

// Applies says whether the rule's findings would be kept, to spare costly work.
// A waiver may still cover them; see [Check.Enforces].
func (c *Check) Applies(rule *Rule) bool {
	c.StopIfLate()
	return c.Profile.includes(rule.Profile) && !c.parameters.exempts(rule.ID)
}

// AsWarnings returns a view of the check in which every finding is a warning.
func (c *Check) AsWarnings() *Check {
	view := *c
	view.lenient = true
	return &view
}

// AsPreexisting returns a view of the check in which every finding is preexisting. It
// is for a fault of the old object that shows only when that object is updated.
func (c *Check) AsPreexisting() *Check {
	view := *c
	view.preexisting = true
	return &view
}

// AsRatcheted returns a view of the check for a fault that the owner lets an update
// keep. Its findings are warnings, which a constraint that allows no old faults refuses.
func (c *Check) AsRatcheted() *Check {
	view := c.AsWarnings()
	view.ratcheted = true
	return view
}

// About returns a view of the check for one key, value or item of the map or list that
// a finding names. Its messages start by quoting the entry, which must not be secret.
// Its findings stay preexisting when other entries change.
func (c *Check) About(entry string) *Check {
	view := *c
	view.entry = &entry
	return &view
}

// Clause returns a view of the check for one of several conditions that a rule puts on
// the same field, such as one of a CRD's CEL rules. The ID must not be secret. It is
// not shown; it tells the findings of one condition from those of another.
func (c *Check) Clause(id string) *Check {
	view := *c
	view.clause = id
	return &view
}

// InVersion returns a view of the check whose findings have this [Finding.OtherVersion].
func (c *Check) InVersion(apiVersion string) *Check {
	view := *c
	view.otherVersion = apiVersion
	return &view
}

// Unrecognised returns the view in which to report a feature gate, plugin or flag
// that the validator has never heard of. A cluster may be newer than the
// validator, so that is an error only in a manifest and under the upstream profile.
func (c *Check) Unrecognised() *Check {
	if c.refusesUnrecognised() {
		return c
	}
	return c.AsWarnings()
}

func (c *Check) refusesUnrecognised() bool {
	return c.Manifest || c.Profile == Upstream
}

// Rounded lists the fields of Object whose integers are too large to have come
// through Gatekeeper exactly. Their last digits must not decide a denial.
func (c *Check) Rounded() []string {
	return c.scanned.Rounded()
}

// MatchListsBy tells how to recognise a list item, in the old object and in a fingerprint:
// keys returns the fields that identify an item of the list at a path, which must not be
// secret. Where it returns none, items are known by name, key, type and the like.
func (c *Check) MatchListsBy(keys func(list string) []string) {
	c.report.listKeys = keys
}

// start makes the part of a finding that costs nothing, and says whether to go on.
func (c *Check) start(rule *Rule, kind field.ErrorType) (_ Finding, wanted bool) {
	if !c.Applies(rule) {
		return Finding{}, false
	}
	if c.member.rules[rule.ID] != rule {
		panic(fmt.Sprintf("rule %s is not among the rules that the validator describes", rule.ID))
	}
	finding := Finding{Type: kind, Rule: rule.ID, Severity: SeverityError, Preexisting: c.preexisting, Ratcheted: c.ratcheted, Maintenance: c.maintenance}
	// The fingerprint is made last, from the clause that stands in for it until then.
	finding.Fingerprint, finding.OtherVersion = c.clause, c.otherVersion
	if rule.Warning || c.lenient {
		finding.Severity = SeverityWarning
	}
	return finding, c.report.hasRoomFor(finding)
}

func (c *Check) add(finding Finding, at, message string) {
	if finding.Rule != c.member.fieldType.ID && c.report.mistyped.cover(at) {
		return
	}
	c.report.roomFor(&finding).take(len(at) + len(message))
	c.payFor(len(at) + len(message))
	switch {
	case c.entry != nil:
		finding.Entry = identity.Entry(*c.entry)
		message = strconv.Quote(finding.Entry) + ": " + message
	case len(c.member.Kinds) == 0:
		// Before About, a validator named the entry by starting its message with it.
		quoted, _ := strconv.QuotedPrefix(message)
		finding.Entry, _ = strconv.Unquote(quoted)
	}
	finding.Field, finding.Message = at, printable.Line(message, maxMessageBytes)
	c.report.keep(finding)
	if c.unwaivable {
		c.report.markUnwaivable(finding)
	}
}
