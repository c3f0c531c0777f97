package validators

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/budget"
	"github.com/fieldgate/fieldgate/internal/object/identity"
)

// A report has this much room for each of errors, ratcheted warnings and other warnings.
// Constraints treat the three differently, so none may hide another.
const (
	maxFindings = 1000
	// maxFindingBytes is for paths and messages. One long map key is in every path below it.
	maxFindingBytes = 2 << 20
)

// report collects the findings of one validator on one object.
type report struct {
	errors, warnings                          []Finding
	forErrors, forRatcheted, forOtherWarnings room
	mistyped                                  mistypedFields
	listKeys                                  func(list string) []string
	explainUnknown                            func(name string, at *field.Path) bool
	embedded, oldEmbedded                     embeddedDocuments
	// reported counts every finding, those beyond the room too.
	reported map[sortOfFault]int
	// unwaivable has findings by rule and field.
	unwaivable map[[2]string]bool
	// failure is why the object could not be checked, whatever the validator returns.
	failure error
	// object is set at the end, if there are findings.
	object *identity.Object
}

func (c *Check) newReport() *report {
	return &report{
		embedded:    embeddedDocuments{values: c.values, parsed: c.parsed},
		oldEmbedded: embeddedDocuments{values: c.oldValues, parsed: c.parsed},
	}
}

// room counts the findings of one sort.
type room struct {
	findings, bytes int
	overflowed      bool
}

func (r *room) take(bytes int) {
	r.findings, r.bytes = r.findings+1, r.bytes+bytes
}

func (r *room) isFull() bool {
	return r.findings >= maxFindings || r.bytes >= maxFindingBytes
}

func (r *report) roomFor(finding *Finding) *room {
	switch {
	case finding.Severity == SeverityError:
		return &r.forErrors
	case finding.Ratcheted:
		return &r.forRatcheted
	default:
		return &r.forOtherWarnings
	}
}

// payFor counts a finding as values that take about as long, so that a small object with
// very many faults, or very long paths, is not taken for an ordinary one.
func (c *Check) payFor(findingBytes int) {
	const valuesPerFinding, bytesPerValue = 20, 32
	if budget.Charge(c.ctx, valuesPerFinding+findingBytes/bytesPerValue) != nil {
		c.StopIfLate()
	}
}

func (r *report) truncated() bool {
	return r.forErrors.overflowed || r.forRatcheted.overflowed || r.forOtherWarnings.overflowed
}

// leftOut is the type of the finding that stands for those beyond the room. Any of them
// could be new, unless the object is unchanged.
const leftOut field.ErrorType = "FindingsLeftOut"

// hasRoomFor notes the first finding of each sort that it turns away.
func (r *report) hasRoomFor(finding Finding) bool {
	r.count(finding)
	room := r.roomFor(&finding)
	if room.isFull() && !room.overflowed {
		room.overflowed = true
		finding.Type, finding.Preexisting = leftOut, false
		finding.Message = "there are too many findings to list; mend those shown, and check again"
		r.keep(finding)
	}
	return !room.overflowed
}

func (r *report) keep(finding Finding) {
	if finding.Severity == SeverityError {
		r.errors = append(r.errors, finding)
	} else {
		r.warnings = append(r.warnings, finding)
	}
}

func (r *report) markUnwaivable(finding Finding) {
	if r.unwaivable == nil {
		r.unwaivable = map[[2]string]bool{}
	}
	r.unwaivable[[2]string{finding.Rule, finding.Field}] = true
}

// finish puts the findings in order and identifies them.
func (c *Check) finish() *report {
	r := c.report
	if len(r.errors)+len(r.warnings) == 0 {
		return r
	}
	r.errors, r.warnings = inStableOrder(r.errors), inStableOrder(r.warnings)
	r.object = identity.Of(c.Object, identity.Options{ListKeys: r.listKeys, Embedded: func(text string) []byte {
		return r.embedded.find(c.ctx, text)
	}})
	return r
}

// mistypedFields are those that could not be decoded. Rules see such a value as unset,
// and would mislead.
type mistypedFields struct {
	paths map[string]bool
	// lengths spares hashing every prefix of a long path.
	lengths map[int]bool
	bytes   int
}

func (m *mistypedFields) add(at *field.Path) {
	if m.bytes >= maxFindingBytes {
		return
	}
	if m.paths == nil {
		m.paths, m.lengths = map[string]bool{}, map[int]bool{}
	}
	path := pathText(at)
	m.paths[path], m.lengths[len(path)] = true, true
	m.bytes += len(path)
}

// cover says whether the path is one of them, or lies in one.
func (m *mistypedFields) cover(path string) bool {
	if len(m.paths) == 0 {
		return false
	}
	for i := 1; i < len(path); i++ {
		if (path[i] == '.' || path[i] == '[') && m.lengths[i] && m.paths[path[:i]] {
			return true
		}
	}
	return path != "" && m.paths[path]
}

func pathText(at *field.Path) string {
	if at == nil {
		return ""
	}
	return at.String()
}
