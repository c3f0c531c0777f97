package scan

import (
	"context"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/internal/object/identity"
	"github.com/fieldgate/fieldgate/internal/source/input"
	"github.com/fieldgate/fieldgate/internal/world/usage"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	profileValidator  = "shoot"
	profileRulePrefix = "shoot/cloudprofile-"
)

// ShootKind is that of the objects that ReviewProfiles must come after.
var ShootKind = schema.GroupKind{Group: "core.gardener.cloud", Kind: "Shoot"}

var (
	cloudProfileKind      = schema.GroupKind{Group: ShootKind.Group, Kind: "CloudProfile"}
	namespacedProfileKind = schema.GroupKind{Group: ShootKind.Group, Kind: "NamespacedCloudProfile"}
)

// GetsOwnVerdict says whether a candidate of this kind is judged as one, and so not among the inputs.
func GetsOwnVerdict(kind schema.GroupKind) bool {
	return kind == input.CRDKind || kind == cloudProfileKind
}

// profileUsers are the Shoots that stand in the way of candidate CloudProfiles.
type profileUsers struct {
	byProfile map[string]usage.Shoots
	// truncated says that a Shoot's warning may have been cut off.
	truncated bool
}

// see counts a waived warning too, as Gardener knows nothing of waivers.
func (u *profileUsers) see(r *Result) {
	if r.GroupKind() != ShootKind {
		return
	}
	findings := slices.Concat(r.Warnings, r.Waived)
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Rule == usage.Rule })
	if i < 0 {
		u.truncated = u.truncated || r.Truncated
		return
	}
	if u.byProfile == nil {
		u.byProfile = map[string]usage.Shoots{}
	}
	shoots := u.byProfile[findings[i].Entry]
	shoots.Add(path.Join(r.Namespace, r.Name))
	u.byProfile[findings[i].Entry] = shoots
}

// ReviewProfiles judges each candidate CloudProfile as an update of today's. It comes
// after the Shoots, since Gardener refuses to take away what one of them uses.
func (j Judge) ReviewProfiles(ctx context.Context, results *Results, allShootsSeen bool) error {
	if j.Validator != "" && j.Validator != profileValidator {
		return nil
	}
	// A Shoot whose NamespacedCloudProfile was not loaded may be below any CloudProfile.
	allShootsSeen = allShootsSeen && !results.profileUsers.truncated && !j.World.Lacked(namespacedProfileKind)
	for d := range j.World.Candidates() {
		if d.JSON == nil || d.GroupKind() != cloudProfileKind {
			continue
		}
		shoots := results.profileUsers.byProfile[identity.Entry(d.Name)]
		shoots.AllSeen = allShootsSeen
		result := ResultFor(d)
		result.SetVerdict(j.verdictIn(usage.With(ctx, shoots), j.Scenario, validators.Review{Operation: validators.Create, Manifest: true, Object: d.JSON}))
		result.markAsCandidate(d)
		if result.Result == validators.Valid && len(result.Warnings)+len(result.Waived) == 0 && !j.exemptsAProfileRule() {
			results.Note("Gardener would accept the candidate CloudProfile %s", d.Name)
		}
		if err := results.AddCandidate(result); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (j Judge) exemptsAProfileRule() bool {
	return slices.ContainsFunc(j.World.Set().Describe(), func(d validators.Description) bool {
		return slices.ContainsFunc(d.Rules, func(rule *validators.Rule) bool {
			return strings.HasPrefix(rule.ID, profileRulePrefix) && j.Scenario.Exempts(rule.ID)
		})
	})
}
