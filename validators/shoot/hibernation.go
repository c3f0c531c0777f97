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
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var (
	ruleSchedule = &validators.Rule{
		ID:      "shoot/hibernation-schedule",
		Summary: "A hibernation schedule has a start or an end, each a cron expression used once, and a known time zone.",
		Refuses: examples{
			set("spec.hibernation.schedules[0].start", "every friday"),
			set("spec.hibernation.schedules[0].end", `"0 20 * * 5"`),
			set("spec.hibernation.schedules[0].location", "Europe/Walldorf"),
		},
		Accepts: examples{set("spec.hibernation.schedules[0].end", "null")},
	}
	ruleHibernatedOperation = &validators.Rule{
		ID:      "shoot/hibernated-operation",
		Summary: "Operations that need a running cluster are not requested of a hibernated one.",
		Refuses: examples{
			given(reconciled+"status.hibernated: true", update(operationPath, "rotate-serviceaccount-key-start")),
			given(reconciled+maintenanceOperationPath+": rotate-credentials-start", update("spec.hibernation.enabled", "true")),
		},
		Accepts: examples{given(reconciled+"status.hibernated: true", update(operationPath, "rotate-ca-start"))},
	}
	ruleHibernationTiming = &validators.Rule{
		ID:      "shoot/hibernation-timing",
		Summary: "Hibernation does not begin amid a key rotation or a change of the encrypted resources.",
		Refuses: examples{
			given(reconciled+"status.credentials.rotation.serviceAccountKey.phase: Preparing", update("spec.hibernation.enabled", "true")),
			given(reconciled+"status.credentials.rotation.etcdEncryptionKey.phase: Completing", update("spec.hibernation.enabled", "true")),
		},
		Accepts: examples{given(reconciled, update("spec.hibernation.enabled", "true"))},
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

// isAsleep is also true while the Shoot is going to sleep or waking up.
func isAsleep(shoot *v1beta1.Shoot) bool {
	return wantsHibernation(shoot) || shoot.Status.IsHibernated
}

func (c *check) hibernation() {
	if c.shoot.Spec.Hibernation == nil || c.selfHosted() {
		return
	}
	at := c.specAt.Child("hibernation")
	for _, name := range c.atMaintenance.operations {
		if knownOperations[name].needsAwake && wantsHibernation(c.shoot) {
			c.Forbidden(ruleHibernatedOperation, at.Child("enabled"), "the next maintenance is to run %s, which needs a running cluster; wait for it, or withdraw it", name)
		}
	}
	times := gardener.Seen{}
	for i, schedule := range c.shoot.Spec.Hibernation.Schedules {
		at := at.Child("schedules").Index(i)
		if schedule.Start == nil && schedule.End == nil {
			c.Required(ruleSchedule, at.Child("start"), "a schedule needs a start, an end or both")
		}
		c.cronTime(at.Child("start"), schedule.Start, times)
		c.cronTime(at.Child("end"), schedule.End, times)
		if schedule.Location != nil && !c.timeZones.has(*schedule.Location) {
			c.Invalid(ruleSchedule, at.Child("location"), "must be an IANA time zone, such as Europe/Berlin")
		}
	}
}

func (c *check) cronTime(at *field.Path, expression *string, earlier gardener.Seen) {
	if expression == nil {
		return
	}
	if _, err := cron.ParseStandard(*expression); err != nil {
		c.Invalid(ruleSchedule, at, "must be a cron expression of five fields, such as \"0 20 * * 5\": %.200v", err)
	} else if earlier.Repeats(*expression) {
		c.Duplicate(ruleSchedule, at, "is the time of an earlier start or end; each needs its own")
	}
}

func (c *check) hibernationChanges() {
	at := c.specAt.Child("hibernation", "enabled")
	if !wantsHibernation(c.shoot) || wantsHibernation(c.old) || !c.statusKnown(at) {
		return
	}
	busy := []v1beta1.CredentialsRotationPhase{v1beta1.RotationPreparing, v1beta1.RotationCompleting}
	for _, key := range []credentials{etcdKey, serviceAccountKey} {
		name, phase := c.rotation(key)
		if slices.Contains(busy, phase) || (key == serviceAccountKey && phase == v1beta1.RotationPreparingWithoutWorkersRollout) {
			c.Forbidden(ruleHibernationTiming, at, "must wait while the %s rotation is %s", name, phase)
		}
	}
	if !encryptsWhatItShould(c.old) {
		c.Forbidden(ruleHibernationTiming, at, "must wait until status.credentials.encryptionAtRest lists the resources that the spec does")
	}
}
