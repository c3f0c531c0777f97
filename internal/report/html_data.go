package report

import (
	"cmp"
	"strings"

	"github.com/fieldgate/fieldgate/internal/rules/ruledoc"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/validators"
)

// severitySkipped is for the row that leads from a skipped object to its file.
const severitySkipped severity = "skipped"

// pageData is what the page's script reads. page/script/data.js has the same types.
type pageData struct {
	Source       string   `json:"source"`
	Time         string   `json:"time"`
	Profile      string   `json:"profile"`
	Change       string   `json:"change"`
	Flags        string   `json:"flags"`
	Remarks      []string `json:"remarks,omitempty"`
	FindingsOnly bool     `json:"findingsOnly"`
	Policies     bool     `json:"policies"`
	Cut          int      `json:"cut"`
	UnseenKinds  int      `json:"unseenKinds"`
	// These count the objects that got a verdict, most of which are not in Objects.
	CheckedByNamespace map[string]int `json:"checkedByNamespace"`
	CheckedByKind      map[string]int `json:"checkedByKind"`

	Plan    []pageKindPlan      `json:"plan,omitempty"`
	Rules   map[string]pageRule `json:"rules"`
	Objects []pageObject        `json:"objects,omitempty"`
}

type pageKindPlan struct {
	Kind       string             `json:"kind"`
	Title      string             `json:"title"`
	Standing   string             `json:"standing"`
	Fields     []scan.FieldChange `json:"fields,omitempty"`
	Migrations []string           `json:"migrations,omitempty"`
}

type pageRule struct {
	Summary  string           `json:"summary"`
	Why      string           `json:"why,omitempty"`
	Refused  *ruledoc.Example `json:"refused,omitempty"`
	Accepted *ruledoc.Example `json:"accepted,omitempty"`
}

type pageObject struct {
	Namespace    string            `json:"namespace"`
	Kind         string            `json:"kind"`
	Name         string            `json:"name,omitempty"`
	Label        string            `json:"label"`
	File         string            `json:"file,omitempty"`
	Result       validators.Result `json:"result"`
	NewlyInvalid bool              `json:"newlyInvalid,omitempty"`
	Truncated    bool              `json:"truncated,omitempty"`
	Findings     []pageFinding     `json:"findings"`
}

type pageFinding struct {
	Severity    severity `json:"severity"`
	Rule        string   `json:"rule,omitempty"`
	Field       string   `json:"field,omitempty"`
	Message     string   `json:"message"`
	Place       string   `json:"place,omitempty"`
	New         bool     `json:"new,omitempty"`
	Preexisting bool     `json:"preexisting,omitempty"`
	Violations  []string `json:"violations,omitempty"`
}

func newPageData(o Options) pageData {
	data := pageData{
		Source: shown(o.Run.Source), Profile: shown(o.Run.Profile), Change: shown(o.Change), Flags: shown(strings.Join(o.Run.Flags, " ")),
		FindingsOnly: o.FindingsOnly, Policies: o.Policies,
		CheckedByNamespace: map[string]int{}, CheckedByKind: map[string]int{}, Rules: map[string]pageRule{},
	}
	if !o.Run.Time.IsZero() {
		data.Time = o.Run.Time.UTC().Format("2006-01-02 15:04 MST")
	}
	return data
}

func (d *pageData) add(r *scan.Result, options Options) {
	object := pageObject{
		Namespace: cmp.Or(shown(r.Namespace), "(none)"), Name: shown(r.Name), Label: label(r), File: place(r.File, 0),
		Result: r.Result, NewlyInvalid: r.NewlyInvalid, Truncated: r.Truncated,
	}
	if r.Kind != "" {
		object.Kind = shown(r.GroupKind().String())
	}
	entries := append(entriesOf(r), fixedEntries(r)...)
	switch r.Result {
	case validators.Valid, validators.Invalid:
		d.CheckedByNamespace[object.Namespace]++
		d.CheckedByKind[object.Kind]++
	case validators.Skipped:
		reason := cmp.Or(r.Reason, "no validator or CRD covers it")
		entries = append(entries, entry{severity: severitySkipped, message: shown(reason), file: r.File, line: r.Line})
	}
	for _, e := range entries {
		rule := cmp.Or(e.rule, e.constraint)
		if _, isKnown := d.Rules[rule]; !isKnown && rule != "" {
			d.Rules[rule] = pageRuleOf(e, options)
		}
		object.Findings = append(object.Findings, pageFinding{
			Severity: e.severity, Rule: rule, Field: e.field, Message: e.message, Place: place(e.file, e.line),
			New: e.isNew, Preexisting: e.preexisting, Violations: e.violations,
		})
	}
	if len(entries) > 0 {
		d.Objects = append(d.Objects, object)
	}
}

func pageRuleOf(e entry, options Options) (rule pageRule) {
	rule.Summary, rule.Why = options.explain(e)
	for _, defined := range options.Rules {
		if defined.ID == e.rule {
			rule.Refused, rule.Accepted = ruledoc.Examples(defined)
		}
	}
	return rule
}

func (d *pageData) finish(totals *scan.Totals) {
	d.Remarks, d.Cut, d.UnseenKinds = remarks(totals), totals.Cut, totals.UnseenKinds
	for _, kind := range totals.Plan.Kinds() {
		plan := pageKindPlan{Kind: shown(kind.Kind), Title: planTitle(kind), Standing: planStanding(kind), Migrations: migrationLines(kind)}
		for _, change := range kind.Fields {
			change := *change
			change.Field, change.Rule = shown(change.Field), shown(change.Rule)
			plan.Fields = append(plan.Fields, change)
		}
		d.Plan = append(d.Plan, plan)
	}
}
