package validators

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/internal/waiver"
)

// WaivedFinding is a finding that a waiver accepts. Its Severity is what it would be otherwise.
type WaivedFinding struct {
	Finding
	Reason string `json:"reason"`
	// Until is the waiver's last day in UTC, as YYYY-MM-DD, if it has one.
	Until string `json:"until,omitempty"`
}

var waiversParameter = Parameter{
	Name:    "waivers",
	Type:    ObjectListParameter,
	Summary: "Findings to accept, each for a reason. A waiver covers the findings that match all that it names. A * stands for any text.",
	Fields: Parameters{
		{Name: "rule", Type: TextParameter, Required: true, Summary: "A rule ID, as in exempt."},
		{Name: "reason", Type: TextParameter, Required: true, Summary: "Why the findings are accepted."},
		{Name: "kind", Type: TextParameter, Summary: "The object's KIND or KIND.GROUP."},
		{Name: "namespace", Type: TextParameter, Summary: "The object's namespace."},
		{Name: "name", Type: TextParameter, Summary: "The object's name."},
		{Name: "field", Type: TextParameter, Summary: "A field, and all under it."},
		{Name: "until", Type: TextParameter, Summary: "The last day, in UTC, as YYYY-MM-DD."},
		{Name: "fingerprint", Type: TextParameter, Summary: "The fingerprint of one finding."},
	},
}

// Enforces says whether a finding of the rule is sure to count: the rule applies, and no
// waiver for this object names it. Ask it before you stop after a finding, since one
// that is exempt or waived must hide no other.
func (c *Check) Enforces(rule *Rule) bool {
	return c.Applies(rule) && (c.waivers == nil || !c.waivers().mayCover(rule))
}

// Unwaivable returns a view of the check for a finding after which the validator cannot
// go on. No waiver covers it, as that would pass what was never looked at.
func (c *Check) Unwaivable() *Check {
	view := *c
	view.unwaivable = true
	return &view
}

// objectWaivers are those that hold for the object of a review.
type objectWaivers struct {
	object     waiver.Object
	own, ofRun waiver.Selection
	run        waiver.Run
}

// waiversFor returns nil for a review without waivers. Most objects never need theirs.
func waiversFor(ctx context.Context, c Check) func() *objectWaivers {
	run, own, object, kind := waiver.From(ctx), c.parameters.waivers, c.Object, c.Kind.GroupKind()
	if run.List == nil && run.Baseline == nil && !run.SetsAside && own == nil {
		return nil
	}
	return sync.OnceValue(func() *objectWaivers {
		metadata, _ := jsonscan.Index(object).Member("metadata")
		text := func(key string) string {
			if value, _ := metadata.Member(key); value.IsText() {
				return string(value.Text())
			}
			return ""
		}
		o := waiver.Object{Kind: kind, Namespace: text("namespace"), Name: cmp.Or(text("name"), text("generateName"))}
		today := run.Today
		if today == "" {
			today = waiver.Day(time.Now())
		}
		return &objectWaivers{object: o, own: own.For(o, today), ofRun: run.List.For(o, today), run: run}
	})
}

func (w *objectWaivers) mayCover(rule *Rule) bool {
	return w.run.Baseline != nil || w.run.SetsAside || w.own.HasRule(rule.ID) || w.ofRun.HasRule(rule.ID)
}

// waive takes from the report the findings that a waiver covers. They have their fingerprints.
func (m *member) waive(c *Check, found *report) (waived []WaivedFinding) {
	if c.waivers == nil {
		return nil
	}
	for _, findings := range []*[]Finding{&found.errors, &found.warnings} {
		kept := (*findings)[:0]
		for _, f := range *findings {
			w, asked := c.waivers(), waiver.Finding{Rule: f.Rule, Field: f.Field, Fingerprint: f.Fingerprint}
			covering := cmp.Or(w.own.Find(asked), w.ofRun.Find(asked))
			switch {
			case covering == nil && (w.run.Baseline == nil || w.run.Aside[f.Fingerprint] || f.Severity != SeverityError):
				kept = append(kept, f)
			case m.hidesMore(f, found):
				f.Message += "; this cannot be waived, as it keeps a part of the object from being judged"
				kept = append(kept, f)
			case covering == nil:
				covering = w.run.Baseline.Add(w.object, asked)
				fallthrough
			default:
				waived = append(waived, WaivedFinding{f, covering.Reason, covering.Until})
			}
		}
		*findings = kept
	}
	return waived
}

// hidesMore says whether the finding stands for a part of the object that was not judged.
func (m *member) hidesMore(f Finding, found *report) bool {
	return f.Type == leftOut || found.unwaivable[[2]string{f.Rule, f.Field}] ||
		f.Rule == m.fieldType.ID && found.object.HoldsValues(f.Field)
}
