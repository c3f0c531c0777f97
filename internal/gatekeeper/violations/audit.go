// Package violations reads what Gatekeeper's own audit found.
package violations

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

const auditPoint = "audit.gatekeeper.sh"

// Audit gathers the violations of one audit by object, and adds them to a report.
type Audit struct {
	Results *scan.Results
	// Rules tell warnings from errors, where a violation does not.
	Rules []*validators.Rule
	// Namespace and Constraints, if set, choose among the violations. Constraints
	// are patterns for a name or a kind.
	Namespace   string
	Constraints []string

	results map[object]*scan.Result
	// gaps are what could not be read.
	gaps []scan.Result
}

type object struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

type violation struct {
	object
	constraint string
	actions    []string
	message    string
	details    scan.Details
}

func (a *Audit) wants(constraintKind, constraintName string) bool {
	return len(a.Constraints) == 0 || slices.ContainsFunc(a.Constraints, func(pattern string) bool {
		byKind, _ := path.Match(pattern, constraintKind)
		byName, _ := path.Match(pattern, constraintName)
		return byKind || byName
	})
}

// actionsOf prefers the real actions of a constraint whose action is "scoped".
func actionsOf(action string, scoped []string) []string {
	if len(scoped) > 0 {
		return scoped
	}
	return []string{action}
}

func (a *Audit) add(v violation) {
	if a.Namespace != "" && v.namespace != a.Namespace {
		return
	}
	if a.results == nil {
		a.results = map[object]*scan.Result{}
	}
	result := a.results[v.object]
	if result == nil {
		result = &scan.Result{
			APIVersion: v.kind.GroupVersion().String(), Kind: v.kind.Kind, Namespace: v.namespace, Name: v.name, Result: validators.Valid,
		}
		a.results[v.object] = result
	}
	if v.details.IsFinding() && v.details.Severity == "" {
		v.details.Severity = a.usualSeverity(v.details.Rule)
	}
	finding := scan.Finding{Finding: v.details.Finding}
	switch {
	case v.details.Result == validators.Unchecked:
		result.Result, result.Reason = validators.Unchecked, v.details.Reason
	case v.details.IsFinding() && finding.Severity == validators.SeverityWarning:
		result.Warnings = append(result.Warnings, finding)
	default:
		if v.details.IsFinding() {
			result.Errors = append(result.Errors, finding)
		}
		if result.Result == validators.Valid {
			result.Result = validators.Invalid
		}
	}
	for _, action := range v.actions {
		result.Violations = append(result.Violations, scan.Violation{
			Constraint: v.constraint, EnforcementPoint: auditPoint, Action: action, Message: v.message, Details: v.details,
		})
	}
}

// usualSeverity is that of a rule's findings in stored objects.
func (a *Audit) usualSeverity(ruleID string) validators.Severity {
	warns := func(rule *validators.Rule) bool { return rule.ID == ruleID && rule.Warning }
	if path.Base(ruleID) == "unknown-field" || slices.ContainsFunc(a.Rules, warns) {
		return validators.SeverityWarning
	}
	return validators.SeverityError
}

func (a *Audit) addGap(at scan.Result, format string, args ...any) {
	at.Result, at.Reason = validators.Unchecked, fmt.Sprintf(format, args...)
	a.gaps = append(a.gaps, at)
}

// flush reports in a stable order; Gatekeeper's own changes from run to run.
func (a *Audit) flush() error {
	objects := slices.SortedFunc(maps.Keys(a.results), func(x, y object) int {
		return cmp.Or(cmp.Compare(x.namespace, y.namespace), cmp.Compare(x.kind.Kind, y.kind.Kind), cmp.Compare(x.name, y.name),
			cmp.Compare(x.kind.Group, y.kind.Group), cmp.Compare(x.kind.Version, y.kind.Version))
	})
	for _, gap := range a.gaps {
		if err := a.Results.AddGap(gap); err != nil {
			return err
		}
	}
	for _, o := range objects {
		result := a.results[o]
		result.Errors, result.Warnings = sorted(result.Errors), sorted(result.Warnings)
		slices.SortFunc(result.Violations, func(x, y scan.Violation) int {
			return cmp.Or(cmp.Compare(x.Constraint, y.Constraint), cmp.Compare(x.Message, y.Message), cmp.Compare(x.Action, y.Action))
		})
		if err := a.Results.Add(*result); err != nil {
			return err
		}
	}
	return nil
}

// sorted also drops the repeats that two constraints of one template give.
func sorted(findings []scan.Finding) []scan.Finding {
	slices.SortFunc(findings, func(x, y scan.Finding) int {
		return cmp.Or(fieldpath.Compare(x.Field, y.Field), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Message, y.Message), cmp.Compare(x.Type, y.Type))
	})
	return slices.Compact(findings)
}
