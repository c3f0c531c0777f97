package openreports

import (
	"slices"

	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"

	"github.com/fieldgate/fieldgate/internal/scan/coverage"
	"github.com/fieldgate/fieldgate/validators"
)

// merge gives a namespace's results by ID: those of this run, and the stored ones that it has not disproved.
func (p *Publisher) merge(namespace string, stored []api.Report) (merged map[string]api.ReportResult, kept int) {
	merged = map[string]api.ReportResult{}
	for _, result := range p.found[namespace] {
		merged[idOf(&result)] = result
	}
	for _, report := range stored {
		if report.Annotations[changeAnnotation] != p.change {
			// They answer another question.
			continue
		}
		for _, old := range report.Results {
			switch result, found := merged[idOf(&old)]; {
			case found:
				result.Timestamp = old.Timestamp
				if !isPartial(&old) {
					delete(result.Properties, partialProperty)
				}
				merged[idOf(&old)] = result
			case !p.disproves(&old, namespace):
				merged[idOf(&old)] = old
				kept++
			}
		}
	}
	return merged, kept
}

// disproves says whether this run would have given a stored result again, if it still held.
func (p *Publisher) disproves(old *api.ReportResult, namespace string) bool {
	about := objectOf(old)
	if idOf(old) == "" || old.Properties[candidateProperty] != "" || p.coverage.IsGone(about.kind) {
		return true
	}
	verdict, seen := p.verdicts[about]
	looked := seen || p.coverage.SawAll(coverage.Place{Kind: about.kind, Namespace: namespace})
	if old.Result == statusError {
		return looked
	}
	if p.coverage.Partial[old.Category] && !isPartial(old) {
		// It may rest on what this run could not read.
		return false
	}
	return looked && verdict != validators.Unchecked && slices.Contains(p.coverage.Asked[about.kind], old.Category)
}
