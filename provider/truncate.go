package provider

import (
	"slices"

	"github.com/fieldgate/fieldgate/internal/text/printable"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	maxFindings   = 100
	maxFieldBytes = 1024
)

// truncate keeps the findings that matter most, and one of each sort that a constraint
// could refuse when it lets the others pass.
func truncate(verdict validators.Verdict) validators.Verdict {
	if len(verdict.Errors)+len(verdict.Warnings) > maxFindings {
		newErrors, oldErrors := partition(verdict.Errors, isNew)
		ratcheted, warnings := partition(verdict.Warnings, func(f validators.Finding) bool { return f.Ratcheted })
		newRatcheted, oldRatcheted := partition(ratcheted, isNew)
		newWarnings, oldWarnings := partition(warnings, isNew)

		ratcheted = append(newRatcheted, oldRatcheted...)
		room := maxFindings - min(len(ratcheted), 1) - min(len(newWarnings), 1)
		take := func(findings []validators.Finding, reserved int) []validators.Finding {
			room += min(len(findings), reserved)
			findings = findings[:min(len(findings), room)]
			room -= len(findings)
			return findings
		}
		verdict.Truncated = true
		verdict.Errors = slices.Concat(take(newErrors, 0), take(oldErrors, 0))
		verdict.Warnings = slices.Concat(take(ratcheted, 1), take(newWarnings, 1), take(oldWarnings, 0))
	}
	verdict.Errors, verdict.Warnings = withShortFields(verdict.Errors), withShortFields(verdict.Warnings)
	// Waived findings have their own room, so that they push out none that counts.
	verdict.Truncated = verdict.Truncated || len(verdict.Waived) > maxFindings
	verdict.Waived = slices.Clone(verdict.Waived[:min(len(verdict.Waived), maxFindings)])
	for i := range verdict.Waived {
		waived := &verdict.Waived[i]
		waived.Field, waived.Reason = short(waived.Field), short(waived.Reason)
	}
	return verdict
}

func isNew(finding validators.Finding) bool { return !finding.Preexisting }

func partition(findings []validators.Finding, test func(validators.Finding) bool) (passing, others []validators.Finding) {
	for _, finding := range findings {
		if test(finding) {
			passing = append(passing, finding)
		} else {
			others = append(others, finding)
		}
	}
	return passing, others
}

// withShortFields keeps one long map key from being repeated in every finding below it.
func withShortFields(findings []validators.Finding) []validators.Finding {
	shortened := make([]validators.Finding, len(findings))
	for i, finding := range findings {
		finding.Field = short(finding.Field)
		shortened[i] = finding
	}
	return shortened
}

func short(text string) string {
	if len(text) > maxFieldBytes {
		return printable.Line(text, maxFieldBytes)
	}
	return text
}
