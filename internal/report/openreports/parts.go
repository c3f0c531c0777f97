package openreports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	api "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
)

// maxPartBytes of results leave room below etcd's default limit of 1.5 MiB.
const maxPartBytes = 1 << 20

// part is the content of one Report.
type part struct {
	results []api.ReportResult
	bytes   int
}

// divide spreads results over parts, by name. Unless all fit in one, a result stays in the
// part that has it: to Policy Reporter one that moves is new, and the writes are not atomic.
func divide(name string, results map[string]api.ReportResult, stored []api.Report) map[string]*part {
	sizes, total := map[string]int{}, 0
	for id, result := range results {
		text, _ := json.Marshal(result) // It has only text and numbers.
		sizes[id] = len(text) + len(",")
		total += sizes[id]
	}
	parts, unplaced := map[string]*part{}, maps.Clone(results)
	place := func(id, in string) bool {
		target := cmp.Or(parts[in], &part{})
		if target.bytes > 0 && target.bytes+sizes[id] > maxPartBytes {
			return false
		}
		target.results, target.bytes = append(target.results, results[id]), target.bytes+sizes[id]
		parts[in] = target
		delete(unplaced, id)
		return true
	}
	for _, report := range stored {
		for _, old := range report.Results {
			if _, waits := unplaced[idOf(&old)]; waits && total > maxPartBytes {
				place(idOf(&old), report.Name)
			}
		}
	}
	number := 1
	for _, result := range slices.SortedFunc(maps.Values(unplaced), errorsFirst) {
		for !place(idOf(&result), partName(name, number)) {
			number++
		}
	}
	for _, p := range parts {
		slices.SortFunc(p.results, errorsFirst)
	}
	return parts
}

// partName uses a dot, which the name of no other publication has.
func partName(name string, number int) string {
	if number == 1 {
		return name
	}
	return fmt.Sprintf("%s.%d", name, number)
}

func errorsFirst(a, b api.ReportResult) int {
	if a.Result != b.Result {
		return slices.Index(statuses, a.Result) - slices.Index(statuses, b.Result)
	}
	x, y := objectOf(&a), objectOf(&b)
	return cmp.Or(cmp.Compare(x.kind.Kind, y.kind.Kind), cmp.Compare(x.name, y.name),
		cmp.Compare(a.Description, b.Description), cmp.Compare(idOf(&a), idOf(&b)))
}

func (p *part) summary() (summary api.ReportSummary) {
	counts := map[api.Result]int{}
	for _, result := range p.results {
		counts[result.Result]++
	}
	return api.ReportSummary{Fail: counts[statusFail], Error: counts[statusError], Warn: counts[statusWarn], Skip: counts[statusSkip]}
}
