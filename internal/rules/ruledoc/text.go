package ruledoc

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Table lists rules for a terminal.
func Table(rules []Rule) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tPROFILE\tSEVERITY\tSUMMARY")
	for _, r := range rules {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", r.ID, r.Profile, r.Severity, r.Summary)
	}
	_ = table.Flush()
	return text.String()
}

// Text explains the rule for a terminal.
func (e Explanation) Text() string {
	paragraphs := []string{e.ID + ": " + e.Summary}
	if e.Why != "" {
		paragraphs = append(paragraphs, e.Why)
	}
	paragraphs = append(paragraphs, e.standing()+" Turn it off with --set exempt="+e.ID+".")
	if e.Refused != nil {
		paragraphs = append(paragraphs, e.refusal()+" "+e.Refused.As+":", indent(e.Refused.YAML), indent("=> "+e.Refused.Finding))
	}
	if e.Accepted != nil {
		paragraphs = append(paragraphs, "Accepted "+e.Accepted.As+":", indent(e.Accepted.YAML))
	}
	if !isOfFiles(e.owner) {
		paragraphs = append(paragraphs, "Examples set paths in the object that 'fieldgate rules "+e.owner.Name+" --sample' prints; null removes a field.")
	}
	if needsCRD(e.owner) {
		paragraphs[len(paragraphs)-1] += " Its CRD is " + SampleCRD + " in fieldgate's source."
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func indent(text string) string {
	return "    " + strings.ReplaceAll(text, "\n", "\n    ")
}
