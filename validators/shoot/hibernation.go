package shoot

import (
	"path"
	"slices"
	"sync"
	"time"
	// A container image may have no time zone database.
	_ "time/tzdata"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/robfig/cron"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	hibernationRules = []*validators.Rule{ruleSchedule, ruleHibernatedOperation, ruleHibernationTiming}

	ruleSchedule = &validators.Rule{
		ID:      "shoot/hibernation-schedule",
		Summary: "A hibernation schedule has a start or an end, each a cron expression used once, and a known time zone.",
		Refuses: []validators.Example{
			{Change: "spec.hibernation.schedules[0].start: every friday", Field: "spec.hibernation.schedules[0].start"},
			{Change: `spec.hibernation.schedules[0].end: "0 20 * * 5"`, Field: "spec.hibernation.schedules[0].end"},
			{Change: "spec.hibernation.schedules[0].location: Europe/Walldorf", Field: "spec.hibernation.schedules[0].location"},
		},
		Accepts: []validators.Example{{Change: "spec.hibernation.schedules[0].end: null"}},
	}
	ruleHibernatedOperation = &validators.Rule{
		ID:      "shoot/hibernated-operation",
		Summary: "Operations that need a running cluster are not requested of a hibernated one.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: reconciled + "status.hibernated: true", Change: operationPath + ": rotate-serviceaccount-key-start", Field: operationPath},
			{As: validators.AsUpdate, Before: reconciled + maintenanceOperationPath + ": rotate-credentials-start", Change: "spec.hibernation.enabled: true", Field: "spec.hibernation.enabled"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: reconciled + "status.hibernated: true", Change: operationPath + ": rotate-ca-start"}},
	}
	ruleHibernationTiming = &validators.Rule{
		ID:      "shoot/hibernation-timing",
		Summary: "Hibernation does not begin amid a key rotation or a change of the encrypted resources.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: reconciled + "status.credentials.rotation.serviceAccountKey.phase: Preparing", Change: "spec.hibernation.enabled: true", Field: "spec.hibernation.enabled"},
			{As: validators.AsUpdate, Before: reconciled + "status.credentials.rotation.etcdEncryptionKey.phase: Completing", Change: "spec.hibernation.enabled: true", Field: "spec.hibernation.enabled"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: reconciled, Change: "spec.hibernation.enabled: true"}},
	}
)

// timeZones remembers the names that were found, since finding one reads its rules.
type timeZones struct {
	found sync.Map
}

func (z *timeZones) has(name string) bool {
	if _, found := z.found.Load(name); found {
		return true
	}
	_, err := time.LoadLocation(name)
	// Only clean names are kept: a file has endless others.
	if err == nil && name == path.Clean(name) {
		z.found.Store(name, struct{}{})
	}
	return err == nil
}

func wantsHibernation(shoot *v1beta1.Shoot) bool {
	return valueOf(valueOf(shoot.Spec.Hibernation).Enabled)
}

// isHibernated is also true while the Shoot is going to sleep or waking up.
func isHibernated(shoot *v1beta1.Shoot) bool {
	return wantsHibernation(shoot) || shoot.Status.IsHibernated
}

func (c *check) hibernation() {
	if c.shoot.Spec.Hibernation == nil {
		return
	}
	at := c.specAt.Child("hibernation")
	for _, op := range c.atMaintenance.operations {
		if op.needsRunningCluster && wantsHibernation(c.shoot) {
			c.Forbidden(ruleHibernatedOperation, at.Child("enabled"), "the next maintenance is to run %s, which needs a running cluster; wait for it, or withdraw it", op.name)
		}
	}
	times := fields.Seen{}
	for i, schedule := range c.shoot.Spec.Hibernation.Schedules {
		f := c.field(ruleSchedule, at).Child("schedules").Index(i)
		if schedule.Start == nil && schedule.End == nil {
			f.Child("start").Required("a schedule needs a start, an end or both")
		}
		cronTime(f.Child("start"), schedule.Start, times)
		cronTime(f.Child("end"), schedule.End, times)
		if schedule.Location != nil && !c.timeZones.has(*schedule.Location) {
			f.Child("location").Invalid("must be an IANA time zone, such as Europe/Berlin")
		}
	}
}

func cronTime(f fields.Field, expression *string, earlier fields.Seen) {
	if expression == nil {
		return
	}
	if _, err := cron.ParseStandard(*expression); err != nil {
		f.Invalid("must be a cron expression of five fields, such as \"0 20 * * 5\": %.200v", err)
	} else if earlier.Repeats(*expression) {
		f.Duplicate("is the time of an earlier start or end; each needs its own")
	}
}

// busyPhases are the phases of a rotation in which hibernation cannot begin.
var busyPhases = map[credentials][]v1beta1.CredentialsRotationPhase{
	etcdKey:           {v1beta1.RotationPreparing, v1beta1.RotationCompleting},
	serviceAccountKey: {v1beta1.RotationPreparing, v1beta1.RotationCompleting, v1beta1.RotationPreparingWithoutWorkersRollout},
}

func (c *check) hibernationChanges() {
	at := c.specAt.Child("hibernation", "enabled")
	if !wantsHibernation(c.shoot) || wantsHibernation(c.old) || !c.statusKnown(at) {
		return
	}
	for key, busy := range busyPhases {
		if name, phase := c.rotation(key); slices.Contains(busy, phase) {
			c.Forbidden(ruleHibernationTiming, at, "must wait while the %s rotation is %s", name, phase)
		}
	}
	if !encryptsWhatItShould(c.old) {
		c.Forbidden(ruleHibernationTiming, at, "must wait until status.credentials.encryptionAtRest lists the resources that the spec does")
	}
}
