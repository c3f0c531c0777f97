package check

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/validators"
)

func resultFor(d *input.Document) scan.Result {
	return scan.Result{
		File: d.File, Line: d.Line,
		APIVersion: d.APIVersion, Kind: d.Kind, Namespace: d.Namespace, Name: cmp.Or(d.Name, d.GenerateName),
	}
}

func unchecked(d *input.Document, cause error) scan.Result {
	result := resultFor(d)
	result.Result, result.Reason = validators.Unchecked, cause.Error()
	if d.Fault != nil && !d.Mentions("kind: Secret", `"Secret"`) {
		result.Source = source(d, d.Line)
	}
	return result
}

func locate(d *input.Document, findings []scan.Finding) {
	for i := range findings {
		finding := &findings[i]
		finding.Line = d.LineOf(finding.Field)
		finding.Source = source(d, finding.Line)
	}
}

// sensitiveValue matches from a key whose value may be a secret, such as that of
// an environment variable, to the end of the line.
var sensitiveValue = regexp.MustCompile(`(?i)((?:\bvalue|password|secret|token|kubeconfig)["']?\s*:\s*)[^\s|>].*`)

// source is a line as it may be shown in a CI log. A long one would not help.
func source(d *input.Document, line int) string {
	const longestUsefulLine = 200
	text := d.Source(line)
	if len(text) > longestUsefulLine {
		return ""
	}
	return sensitiveValue.ReplaceAllString(strings.ReplaceAll(text, "\t", "    "), "${1}(hidden)")
}
