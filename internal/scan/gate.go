package scan

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
)

// What a run may fail on.
const (
	FailOnInvalid = "invalid"
	FailOnNew     = "new"
	FailOnWarning = "warning"
	FailOnSkipped = "skipped"
)

// FailOnChoices lists them all.
var FailOnChoices = []string{FailOnInvalid, FailOnNew, FailOnWarning, FailOnSkipped}

// Gate says what fails a run.
type Gate struct {
	FailOn []string
	// SkipKinds are left out. Each is KIND, in any group, or KIND.GROUP.
	SkipKinds []string
	// Related are the kinds that others are judged by. They are there for that, and need no verdict.
	Related []schema.GroupKind
	// OnlyChangeIsNew is for a planned change with no old objects. Otherwise any error
	// is new that no old object is known to have.
	OnlyChangeIsNew bool
}

// FailsOn says whether one of the choices was made.
func (g Gate) FailsOn(choices ...string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool { return slices.Contains(g.FailOn, choice) })
}

// LeavesOut says whether the user wants no verdict on a kind.
func (g Gate) LeavesOut(kind schema.GroupKind) bool {
	return slices.ContainsFunc(g.SkipKinds, func(name string) bool {
		name = strings.TrimSpace(name)
		return strings.EqualFold(name, kind.Kind) || strings.EqualFold(name, kind.Kind+"."+kind.Group)
	})
}

func (g Gate) refuses(r *Result) bool {
	// Nothing tells whether a violation is old.
	mayBeNew := len(r.Violations) > 0
	return g.FailsOn(FailOnInvalid) && len(r.Errors)+len(r.Violations) > 0 ||
		g.FailsOn(FailOnNew) && (mayBeNew || slices.ContainsFunc(r.Errors, g.isNew)) ||
		g.FailsOn(FailOnWarning) && len(r.Warnings) > 0 ||
		g.FailsOn(FailOnSkipped) && g.isOverlooked(r)
}

func (g Gate) isOverlooked(r *Result) bool {
	return r.Result == validators.Skipped && r.Kind != "" && !slices.Contains(g.Related, r.GroupKind())
}

func (g Gate) isNew(f Finding) bool {
	return f.New || !f.Preexisting && !g.OnlyChangeIsNew
}
