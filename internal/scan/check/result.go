package check

import (
	"cmp"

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
	if d.Fault != nil {
		result.Source = d.SafeLine(d.Line)
	}
	return result
}

func locate(d *input.Document, findings []scan.Finding) {
	for i := range findings {
		finding := &findings[i]
		finding.Line = d.LineOf(finding.Field)
		finding.Source = d.SafeLine(finding.Line)
	}
}
