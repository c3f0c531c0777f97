package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const maxGroupsShown = 60

// Differences gathers where verdicts and upstream disagree, grouped by kind.
type Differences struct {
	*Speller
	t       testing.TB
	run     *Run
	groups  map[string]*group
	excuses []*Excuses

	compared, refused int
}

type group struct {
	title, example     string
	count, firstMutant int
}

// Differences starts a comparison.
func (r *Run) Differences(t testing.TB, misspelt []Misspelling) *Differences {
	t.Helper()
	return &Differences{Speller: NewSpeller(t, misspelt), t: t, run: r, groups: map[string]*group{}}
}

// Count is for a caller that compares by itself: it counts a mutant, and prints it
// if -mutant asks for that.
func (d *Differences) Count(review validators.Review, verdict validators.Verdict, refused bool, upstream any) {
	d.compared++
	if refused {
		d.refused++
	}
	if d.run.only >= 0 {
		text, err := json.Marshal(review)
		if err != nil {
			d.t.Fatal(err)
		}
		d.t.Logf("review: %s\nfieldgate: %+v\nupstream: %v", text, verdict, upstream)
	}
}

// Compare wants the verdict's errors to have upstream's paths and types, as sets.
// A map key may be written after a dot or in brackets.
func (d *Differences) Compare(mutant int, review validators.Review, verdict validators.Verdict, upstream field.ErrorList) {
	d.Count(review, verdict, len(upstream) > 0, upstream)
	if verdict.Result != validators.Valid && verdict.Result != validators.Invalid {
		d.Add(mutant, "no verdict", fmt.Sprintf("%s: %s", verdict.Result, verdict.Reason))
		return
	}

	ours, theirs := map[string]bool{}, map[string]bool{}
	for _, finding := range verdict.Errors {
		ours[place(finding.Field, finding.Type)] = true
	}
	for _, err := range upstream {
		at := place(d.Correct(err.Field), err.Type)
		if !ours[at] && !theirs[at] {
			d.Add(mutant, "only upstream: "+index.ReplaceAllString(at, "[]"), err.Error())
		}
		theirs[at] = true
	}
	for _, finding := range verdict.Errors {
		if at := place(finding.Field, finding.Type); !theirs[at] {
			d.Add(mutant, "only fieldgate: "+index.ReplaceAllString(at, "[]"), finding.Rule+": "+finding.Field+": "+finding.Message)
		}
	}
}

var (
	withoutBrackets = strings.NewReplacer("[", ".", "]", "")
	index           = regexp.MustCompile(`\.\d+\b`)
)

func place(path string, kind field.ErrorType) string {
	return withoutBrackets.Replace(path) + " " + string(kind)
}

// Add records a difference that the caller found. Those with one title form a group.
func (d *Differences) Add(mutant int, title, example string) {
	if d.groups[title] == nil {
		d.groups[title] = &group{title: title, example: example, firstMutant: mutant}
	}
	d.groups[title].count++
}

// Report fails the test with the largest groups first. With CI's flags it also
// fails for a misspelling or an excuse that no mutant needed.
func (d *Differences) Report() {
	d.t.Helper()
	d.t.Logf("%d mutants compared with seed %d: upstream refuses %d and accepts %d; %d kinds of difference",
		d.compared, d.run.seed, d.refused, d.compared-d.refused, len(d.groups))
	if d.compared == 0 && d.run.only < 0 {
		d.t.Error("no mutant was compared")
	}
	groups := slices.SortedFunc(maps.Values(d.groups), func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.title, b.title))
	})
	for _, g := range groups[:min(len(groups), maxGroupsShown)] {
		d.t.Errorf("%dx %s\n    -mutant %d: %.300s", g.count, g.title, g.firstMutant, g.example)
	}
	if d.run.IsCI() {
		for _, row := range d.Unused() {
			d.t.Errorf("no mutant made upstream report %s; remove the row, or add a hint that reaches it", row.Upstream)
		}
		for _, table := range d.excuses {
			table.report()
		}
	}
}
