package validators

import (
	"slices"
	"strings"
)

// decodingFaults are the unknown fields and wrong types that the validators of one review
// have reported, each with the first to do so. Two that claim a kind, such as ConfigMap, would both find them.
type decodingFaults map[decodingFault]*member

type decodingFault struct {
	// rule has no validator's name.
	rule, field string
	severity    Severity
}

// dropRepeats removes from a validator's findings those that an earlier one reported.
func (reported *decodingFaults) dropRepeats(m *member, found *report) {
	isRepeat := func(f Finding) bool {
		if f.Rule != m.fieldType.ID && f.Rule != m.unknownField.ID || f.Type == leftOut {
			return false
		}
		if *reported == nil {
			*reported = decodingFaults{}
		}
		fault := decodingFault{strings.TrimPrefix(f.Rule, m.Name), f.Field, f.Severity}
		if by, known := (*reported)[fault]; known {
			return by != m
		}
		(*reported)[fault] = m
		return false
	}
	found.errors, found.warnings = slices.DeleteFunc(found.errors, isRepeat), slices.DeleteFunc(found.warnings, isRepeat)
}
