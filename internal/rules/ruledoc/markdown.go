package ruledoc

import (
	"context"
	"fmt"
	"strings"

	"github.com/fieldgate/fieldgate/internal/rules/example"
	"github.com/fieldgate/fieldgate/validators"
)

const generated = "<!-- Generated from the rules by `make generate`. Do not edit. -->\n\n"

var markdownText = strings.NewReplacer("<", `\<`, "|", `\|`, "*", `\*`, "](", `]\(`)

// Pages returns the files of docs/rules by name.
func Pages(ctx context.Context, set *validators.Set) (map[string]string, error) {
	pages := map[string]string{}
	index := generated + "# Rules\n\n" +
		"Each finding names its rule. `fieldgate rules ID` explains one, and the `exempt` parameter turns it off.\n" +
		"A rule belongs to the profile that is listed for it and to the stricter ones. The order is `upstream`, then `recommended`, then `strict`.\n\n" +
		"| Validator | Judges | Rules |\n|---|---|---|\n"
	for _, d := range owners(set) {
		index += fmt.Sprintf("| [%s](%[1]s.md) | %s | %d |\n", d.Name, markdownText.Replace(d.Summary), len(d.Rules))
		page, err := validatorPage(ctx, set, d)
		if err != nil {
			return nil, err
		}
		pages[d.Name+".md"] = page
	}
	pages["README.md"] = index
	return pages, nil
}

func validatorPage(ctx context.Context, set *validators.Set, d validators.Description) (string, error) {
	var page strings.Builder
	fmt.Fprintf(&page, "%s# Rules of %s\n\n%s\n\n", generated, d.Name, markdownText.Replace(d.Summary))
	if !isOfFiles(d) {
		page.WriteString("Examples set paths in the [sample](#sample); `null` removes a field.\n\n")
	}
	page.WriteString("| Rule | Profile | What must hold |\n|---|---|---|\n")
	rules := rulesOf(d)
	for _, r := range rules {
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s | %s |\n", r.ID, strings.ReplaceAll(r.ID, "/", ""), r.Profile, markdownText.Replace(r.Summary))
	}
	for _, r := range rules {
		e, err := r.Explain(ctx, set)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s %s\n", e.ID, markdownText.Replace(e.Summary), e.standing())
		if e.Why != "" {
			fmt.Fprintf(&page, "\n%s\n", markdownText.Replace(e.Why))
		}
		if e.Refused != nil {
			fmt.Fprintf(&page, "\n%s %s:\n\n```yaml\n%s\n# => %s\n```\n", e.refusal(), e.Refused.As, e.Refused.YAML, e.Refused.Finding)
		}
		if e.Accepted != nil {
			fmt.Fprintf(&page, "\nAccepted %s:\n\n```yaml\n%s\n```\n", e.Accepted.As, e.Accepted.YAML)
		}
	}
	if !isOfFiles(d) {
		fmt.Fprintf(&page, "\n## Sample\n\n```yaml\n%s\n```\n", example.Dedent(d.Sample))
	}
	if needsCRD(d) {
		fmt.Fprintf(&page, "\nIts CRD is [%s](../../%[1]s).\n", SampleCRD)
	}
	return page.String(), nil
}
