package shoot

import (
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/utils/timewindow"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	maintenanceRules = []*validators.Rule{ruleMaintenanceWindow, ruleRotationPeriod}

	ruleMaintenanceWindow = &validators.Rule{
		ID:      "shoot/maintenance-window",
		Summary: "The maintenance window is written as HHMMSS+ZZZZ, and lasts from 30 minutes to 6 hours.",
		Refuses: []validators.Example{
			{Change: `spec.maintenance.timeWindow.begin: "22:00"`, Field: "spec.maintenance.timeWindow.begin"},
			{Change: "spec.maintenance.timeWindow: {begin: 220000+0100, end: 221500+0100}", Field: "spec.maintenance.timeWindow"},
		},
		Accepts: []validators.Example{{Change: "spec.maintenance.timeWindow: {begin: 230000+0100, end: 020000+0100}"}},
	}
	ruleRotationPeriod = &validators.Rule{
		ID:      "shoot/rotation-period",
		Summary: "Credentials rotate automatically every 30 minutes to 90 days, or with a period of 0 not at all.",
		Refuses: []validators.Example{{Change: "spec.maintenance.autoRotation.credentials.sshKeypair.rotationPeriod: 10m", Field: "spec.maintenance.autoRotation.credentials.sshKeypair.rotationPeriod"}},
		Accepts: []validators.Example{{Change: "spec.maintenance.autoRotation.credentials.sshKeypair.rotationPeriod: 0s"}},
	}
)

func autoRotation(spec *v1beta1.ShootSpec) v1beta1.MaintenanceCredentialsAutoRotation {
	return valueOf(valueOf(valueOf(spec.Maintenance).AutoRotation).Credentials)
}

func (c *check) maintenance() {
	maintenance := c.shoot.Spec.Maintenance
	if maintenance == nil {
		return
	}
	at := c.specAt.Child("maintenance")
	if maintenance.TimeWindow != nil {
		c.maintenanceWindow(at.Child("timeWindow"), maintenance.TimeWindow)
	}

	rotation, at := autoRotation(&c.shoot.Spec), at.Child("autoRotation", "credentials")
	c.rotationPeriod(at, "etcdEncryptionKey", rotation.ETCDEncryptionKey)
	c.rotationPeriod(at, "observability", rotation.Observability)
	c.rotationPeriod(at, "sshKeypair", rotation.SSHKeypair)
}

func (c *check) rotationPeriod(credentials *field.Path, name string, rotation *v1beta1.MaintenanceRotationConfig) {
	if period := valueOf(rotation).RotationPeriod; valueOf(period).Duration != 0 {
		fields.DurationBetween(c.field(ruleRotationPeriod, credentials.Child(name)).Child("rotationPeriod"), period, 30*time.Minute, 90*24*time.Hour)
	}
}

func (c *check) maintenanceWindow(at *field.Path, window *v1beta1.MaintenanceTimeWindow) {
	parse := func(name, text string) *timewindow.MaintenanceTime {
		parsed, err := timewindow.ParseMaintenanceTime(text)
		if err != nil {
			c.Invalid(ruleMaintenanceWindow, at.Child(name), "must be HHMMSS and an offset from UTC, such as 220000+0100")
		}
		return parsed
	}
	begin, end := parse("begin", window.Begin), parse("end", window.End)
	if begin == nil || end == nil {
		return
	}
	const shortest, longest = v1beta1.MaintenanceTimeWindowDurationMinimum, v1beta1.MaintenanceTimeWindowDurationMaximum
	if length := timewindow.NewMaintenanceTimeWindow(begin, end).Duration(); length < shortest || length > longest {
		c.Invalid(ruleMaintenanceWindow, at, "lasts %s, and must last from %s to %s", fields.Brief(length), fields.Brief(shortest), fields.Brief(longest))
	}
}
