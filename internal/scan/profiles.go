package scan

import (
	"context"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/identity"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world/usage"
	"github.com/fieldgate/fieldgate/validators"
)

const profileValidator = "shoot"

// ShootKind is that of the objects that ReviewProfiles must come after.
var ShootKind = schema.GroupKind{Group: "core.gardener.cloud", Kind: "Shoot"}

var cloudProfileKind = schema.GroupKind{Group: "core.gardener.cloud", Kind: "CloudProfile"}

// GetsOwnVerdict says whether a candidate of this kind is judged as one, and so not among the inputs.
func GetsOwnVerdict(kind schema.GroupKind) bool {
	return kind == input.CRDKind || kind == cloudProfileKind
}

// profileUsers has, by the name of a candidate CloudProfile, the Shoots that stand in its way.
type profileUsers map[string]usage.Shoots

func (u *profileUsers) see(r *Result) {
	i := slices.IndexFunc(r.Warnings, func(f Finding) bool { return f.Rule == usage.Rule })
	if i < 0 || r.GroupKind() != ShootKind {
		return
	}
	if *u == nil {
		*u = profileUsers{}
	}
	profile := r.Warnings[i].Entry
	shoots := (*u)[profile]
	shoots.Add(path.Join(r.Namespace, r.Name))
	(*u)[profile] = shoots
}

// ReviewProfiles judges each candidate CloudProfile as an update of today's. It comes
// after the Shoots, since Gardener refuses to take away what one of them uses.
func (j Judge) ReviewProfiles(ctx context.Context, results *Results, allShootsSeen bool) error {
	if j.Validator != "" && j.Validator != profileValidator {
		return nil
	}
	for d := range j.World.Candidates() {
		if d.JSON == nil || d.GroupKind() != cloudProfileKind {
			continue
		}
		shoots := results.profileUsers[identity.Entry(d.Name)]
		shoots.AllSeen = allShootsSeen
		result := ResultFor(d)
		result.SetVerdict(j.verdictIn(usage.With(ctx, shoots), j.Scenario, validators.Review{Operation: validators.Create, Manifest: true, Object: d.JSON}))
		result.markAsCandidate(d)
		if result.Result == validators.Valid && len(result.Warnings)+len(result.Waived) == 0 {
			results.Note("Gardener would accept the candidate CloudProfile %s", d.Name)
		}
		if err := results.AddCandidate(result); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
