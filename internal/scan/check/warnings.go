package check

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/waiver"
	"github.com/fieldgate/fieldgate/validators"
)

// warnOfFile adds what no validator can see. It is exempted and waived as their findings are.
func (r *run) warnOfFile(ctx context.Context, d *input.Document, result *scan.Result) {
	warn := func(rule, path string, line int, message string) {
		if r.Scenario.Exempts(rule) {
			return
		}
		f := scan.Finding{Line: line, Finding: validators.Finding{
			Rule: rule, Field: path, Type: field.ErrorTypeInvalid, Severity: validators.SeverityWarning, Message: message, Fingerprint: rule,
		}}
		waivers := waiver.From(ctx)
		selected := waivers.List.For(waiver.Object{Kind: d.GroupKind(), Namespace: result.Namespace, Name: result.Name}, waivers.Today)
		if covering := selected.Find(waiver.Finding{Rule: rule, Field: path, Fingerprint: f.Fingerprint}); covering != nil {
			f.Reason, f.Until = covering.Reason, covering.Until
			result.Waived = append(result.Waived, f)
		} else {
			result.Warnings = append(result.Warnings, f)
		}
	}
	if d.AsEncrypted != nil {
		warn(waiver.RuleEncrypted, "sops", d.AsEncrypted.Locate("sops").Line,
			"the values that SOPS has encrypted are not judged; check them with: sops decrypt FILE | fieldgate check -")
	}
	if d.Repeat != nil {
		warn(waiver.RuleRepeatedKey, "", d.Repeat.Line, d.Repeat.Error()+", to the same value; kubectl accepts that, but kustomize and Flux do not")
	}
}
