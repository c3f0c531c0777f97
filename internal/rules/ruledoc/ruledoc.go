// Package ruledoc explains rules from their definitions and examples, for the
// command and for docs/rules.
package ruledoc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/internal/rules/inputrules"
	"github.com/fieldgate/fieldgate/validators"
)

// SampleCRD is the path, in the repository, of the CRD of the sample custom resource.
const SampleCRD = "examples/customresource/crd.yaml"

// Now is a clock that stands still, so that the findings of examples read the same on any day.
func Now() time.Time { return time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC) }

// Rule is a rule as it is listed.
type Rule struct {
	ID      string             `json:"id"`
	Summary string             `json:"summary"`
	Why     string             `json:"why,omitempty"`
	Profile validators.Profile `json:"profile"`
	// Severity is "error" or "warning".
	Severity string `json:"severity"`

	owner      validators.Description
	definition *validators.Rule
}

// Rules lists the rules of the validators, and those about files.
func Rules(set *validators.Set) []Rule { return rulesOf(owners(set)...) }

func owners(set *validators.Set) []validators.Description {
	return slices.Concat(set.Describe(), []validators.Description{inputrules.Description})
}

// isOfFiles says that the examples are whole files, which no validator judges.
func isOfFiles(d validators.Description) bool { return d.Name == inputrules.Description.Name }

func rulesOf(descriptions ...validators.Description) []Rule {
	var rules []Rule
	for _, d := range descriptions {
		for _, rule := range d.Rules {
			listed := Rule{rule.ID, rule.Summary, rule.Why, cmp.Or(rule.Profile, validators.Upstream), "error", d, rule}
			if rule.Warning {
				listed.Severity = "warning"
			}
			rules = append(rules, listed)
		}
	}
	return rules
}

// Explanation is a rule with one example of each sort.
type Explanation struct {
	Rule
	Refused  *Example `json:"refused,omitempty"`
	Accepted *Example `json:"accepted,omitempty"`
}

// Example is a change to a valid object.
type Example struct {
	// As says in words how the object is submitted.
	As string `json:"as"`
	// YAML has the change, and comments on what else the example takes.
	YAML string `json:"yaml"`
	// Finding is what the rule says of it.
	Finding string `json:"finding,omitempty"`
}

// Explain judges the rule's first refused example, to show its real finding.
func (r Rule) Explain(ctx context.Context, set *validators.Set) (Explanation, error) {
	explanation := Explanation{Rule: r}
	if explanation.Refused, explanation.Accepted = Examples(r.definition); explanation.Refused == nil {
		return explanation, nil
	}
	refused := r.definition.Refuses[0]
	explanation.Refused.Finding = "a finding at " + cmp.Or(refused.Field, "the object itself")
	if isOfFiles(r.owner) {
		return explanation, nil
	}
	review, err := example.Review(r.owner, r.definition, refused)
	if err != nil {
		return explanation, fmt.Errorf("the example of %s: %w", r.ID, err)
	}
	verdict := set.Review(ctx, review)
	for _, finding := range slices.Concat(verdict.Errors, verdict.Warnings) {
		if finding.Rule == r.ID && finding.Field == refused.Field {
			explanation.Refused.Finding = strings.TrimPrefix(finding.Field+": "+finding.Message, ": ")
			break
		}
	}
	return explanation, nil
}

var submissions = map[validators.Submission]string{
	validators.AsCreate:       "on create",
	validators.AsManifest:     "in a manifest",
	validators.AsUpdate:       "on update",
	validators.AsStatusUpdate: "on a status update",
	validators.AsStored:       "in a stored object",
}

func show(e validators.Example) *Example {
	type part struct{ caption, text string }
	change := part{"The change:", e.Change}
	before := part{"First:", e.Before}
	if e.As == validators.AsUpdate || e.As == validators.AsStatusUpdate {
		before.caption = "The old object has:"
	}
	with := part{"With these related objects:", e.With}
	if e.With != "" {
		with.text = example.Dedent(e.With) + "\n---"
	}
	var lines []string
	for _, p := range []part{with, {"In place of the sample:", e.Base}, {"With the parameters:", e.Parameters}, before, change} {
		if p.text == "" {
			continue
		}
		if p != change || len(lines) > 0 {
			lines = append(lines, "# "+p.caption)
		}
		lines = append(lines, example.Dedent(p.text))
	}
	if len(lines) == 0 {
		lines = []string{"# The sample, unchanged."}
	}
	return &Example{As: submissions[e.As], YAML: strings.Join(lines, "\n")}
}

// profiles says in words which profiles have the rule.
func (r Rule) profiles() string {
	return map[validators.Profile]string{
		validators.Upstream:    "every profile",
		validators.Recommended: "the profiles recommended and strict",
		validators.Strict:      "the profile strict",
	}[r.Profile]
}

func (r Rule) standing() string {
	if r.definition.Warning {
		return "A warning under " + r.profiles() + "."
	}
	return "Applies under " + r.profiles() + "."
}

func needsCRD(d validators.Description) bool { return d.Name == "customresource" }

func (r Rule) refusal() string {
	if r.definition.Warning {
		return "Warned of"
	}
	return "Refused"
}
