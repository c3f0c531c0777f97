package shoot

import (
	"fmt"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/utils/timewindow"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
)

const (
	defaultHorizonDays = 30
	oneDay             = 24 * time.Hour
)

var (
	horizonParameter = validators.Parameter{
		Name: "horizonDays", Type: validators.IntegerParameter, Min: new(int64(0)), Max: new(int64(365)), Tuning: true,
		Summary: "How many days ahead forced updates are announced; 30 by default.",
	}

	forecastRules = []*validators.Rule{ruleForcedUpdate, ruleFailingUpdate}

	ruleForcedUpdate = &validators.Rule{
		ID:      "shoot/forced-update",
		Summary: "No Kubernetes or image version of a stored Shoot has expired, is gone from the CloudProfile, or expires within horizonDays.",
		Why:     "Maintenance then updates it unasked. The finding says in which window, to which version, and what else changes.",
		Profile: validators.Recommended,
		Warning: true,
		Refuses: []validators.Example{
			{With: awsProfile, As: validators.AsStored, Change: "spec.kubernetes.version: 1.35.1", Field: "spec.kubernetes.version"},
			{With: awsProfile, As: validators.AsStored, Change: firstImage + ".version: 1592.9.0", Field: firstImage + ".version"},
		},
		Accepts: []validators.Example{{With: awsProfile, As: validators.AsStored}},
	}
	ruleFailingUpdate = &validators.Rule{
		ID:      "shoot/forced-update-fails",
		Summary: "An update that maintenance must force has a version to go to, and Gardener accepts the result.",
		Why:     "Otherwise maintenance fails in every window, and the Shoot stays on a version that is out of support.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{
			{With: awsProfile, As: validators.AsStored, Change: "spec.kubernetes.version: 1.35.7", Field: "spec.kubernetes.version"},
			{With: awsProfile, As: validators.AsStored, Change: firstImage + ".name: coreos", Field: firstImage + ".version"},
		},
		Accepts: []validators.Example{{With: awsProfile, As: validators.AsStored, Change: "spec.kubernetes.version: 1.35.1"}},
	}
)

// ending is a version that the Shoot cannot keep.
type ending struct {
	slot
	at *field.Path
	// why starts the finding, as in "1.35.4 expires on 2026-11-30".
	why string
	// window is the first in which it must go.
	window time.Time
}

// forecast plays maintenance through, in each window in which a version must go.
func (c *check) forecast() {
	if c.Operation != validators.Stored || c.profile == nil || c.shoot.DeletionTimestamp != nil || (!c.Applies(ruleForcedUpdate) && !c.Applies(ruleFailingUpdate)) {
		return
	}
	endings := c.endings()
	var windows []time.Time
	for _, e := range endings {
		windows = append(windows, e.window)
	}
	if auto := autoUpdate(c.shoot); auto.KubernetesVersion || valueOf(auto.MachineImageVersion) {
		windows = append(windows, c.windowAfter(c.today))
	}
	slices.SortFunc(windows, time.Time.Compare)

	shoot := c.shoot
	for _, window := range slices.CompactFunc(windows, time.Time.Equal) {
		if len(endings) == 0 {
			return
		}
		run := c.maintain(shoot, window)
		endings = slices.DeleteFunc(endings, run.announce)
		if len(run.refusals) == 0 {
			shoot = run.after
		}
	}
}

func (c *check) endings() (all []ending) {
	horizon := c.today.Add(time.Duration(c.horizonDays) * oneDay)
	add := func(s slot, name, text string, listed *landscape.Version, ifUnlisted string) {
		e, day := ending{slot: s}, c.today
		if listed == nil {
			e.why = ifUnlisted + " " + c.profile.String()
		} else if expiry, planned := listed.Expiry(); !planned || expiry.After(horizon) {
			return
		} else if expiry.Before(c.today) {
			e.why = c.whyInactive(listed)
		} else {
			e.why, day = "expires on "+expiry.Format(time.DateOnly), expiry
		}
		if numberOf(text) != nil {
			e.at, e.why, e.window = c.slotAt(s), fmt.Sprintf("%.80s %s %s", name, text, e.why), c.windowAfter(day)
			all = append(all, e)
		}
	}
	const gone = "is not in"
	own := c.shoot.Spec.Kubernetes.Version
	add(controlPlaneSlot, "Kubernetes", own, c.profile.KubernetesVersion(own), gone)
	for i := range c.pools() {
		pool := &c.pools()[i]
		if pinned := pinnedVersion(pool); pinned != nil {
			add(slot{pool: i}, "Kubernetes", *pinned, c.profile.KubernetesVersion(*pinned), gone)
		}
		if image := valueOf(pool.Machine.Image); image.Version != nil && hasInfrastructure(c.shoot) {
			ifUnlisted := gone
			if c.profile.ImageVersion(image.Name, *image.Version) != nil {
				ifUnlisted = "does not suit this pool in"
			}
			add(slot{pool: i, isImage: true}, image.Name, *image.Version, c.keptImage(c.shoot, pool), ifUnlisted)
		}
	}
	return all
}

func (c *check) slotAt(s slot) *field.Path {
	switch {
	case s == controlPlaneSlot:
		return c.specAt.Child("kubernetes", "version")
	case s.isImage:
		return c.poolAt(s.pool).Child("machine", "image", "version")
	default:
		return c.poolAt(s.pool).Child("kubernetes", "version")
	}
}

// windowAfter is when the next maintenance window opens.
func (c *check) windowAfter(moment time.Time) time.Time {
	opens := moment.UTC().Truncate(oneDay)
	if begin, err := timewindow.ParseMaintenanceTime(c.shoot.Spec.Maintenance.TimeWindow.Begin); err == nil {
		opens = opens.Add(time.Duration(begin.Hour())*time.Hour + time.Duration(begin.Minute())*time.Minute + time.Duration(begin.Second())*time.Second)
	}
	if !opens.After(moment) {
		opens = opens.Add(oneDay)
	}
	return opens
}

// announce reports what the run does about a version, and says whether that settles it.
func (r *maintenanceRun) announce(e ending) bool {
	m := r.moves[e.slot]
	succeeds := m.to != nil && len(r.refusals) == 0
	if !m.forced && !succeeds {
		return false
	}
	plan := validators.Maintenance{Window: r.window.Format(time.RFC3339), Version: valueOf(m.to).Text}
	// Another target is another finding, which a what-if shows.
	view := r.WithMaintenance(plan).Clause(plan.Version)
	start := fmt.Sprintf("%s; in the window from %s UTC, maintenance", e.why, r.window.Format("2006-01-02 15:04"))
	switch {
	case succeeds:
		view.Invalid(ruleForcedUpdate, e.at, "%s %s", start, fields.List(append([]string{r.describe(m)}, r.cleanups...), "and"))
		// Once is enough.
		r.cleanups = nil
	case m.to == nil:
		view.Forbidden(ruleFailingUpdate, e.at, "%s cannot update it, as %s", start, m.obstacle)
	default:
		first, more := r.refusals[0], ""
		if len(r.refusals) > 1 {
			more = fmt.Sprintf(" (and %d more)", len(r.refusals)-1)
		}
		view.Forbidden(ruleFailingUpdate, e.at, "%s tries %s, and Gardener refuses the result: %s: %s%s", start, m.to.Text, first.Field, first.Message, more)
	}
	return true
}

func (r *maintenanceRun) describe(m move) string {
	action := "updates it automatically to " + m.to.Text
	if m.forced {
		action = "forces it to " + m.to.Text
	}
	if m.to.Classification(r.window) == v1beta1.ClassificationExpired {
		return action + " (expired too, so a further update follows)"
	}
	if expiry, planned := m.to.Expiry(); planned {
		return action + " (which expires on " + expiry.Format(time.DateOnly) + ")"
	}
	return action
}
