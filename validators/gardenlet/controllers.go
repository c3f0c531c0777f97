package gardenlet

import (
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var controllerRules = []*validators.Rule{ruleConcurrency, ruleDuration, ruleDNSTTL, ruleGracePeriod, ruleNamespaceSelector}

var (
	ruleConcurrency = &validators.Rule{
		ID:      "gardenlet/controller-concurrency",
		Summary: "A controller's number of concurrent syncs is not negative.",
		Refuses: []validators.Example{{Change: "controllers.shoot.concurrentSyncs: -1", Field: "controllers.shoot.concurrentSyncs"}},
		Accepts: []validators.Example{{Change: "controllers.shoot.concurrentSyncs: 0"}},
	}
	ruleDuration = &validators.Rule{
		ID:      "gardenlet/controller-duration",
		Summary: "A controller's periods and thresholds are not negative, and those of in-place updates are positive.",
		Refuses: []validators.Example{
			{Change: "controllers.shoot.progressReportPeriod: -5s", Field: "controllers.shoot.progressReportPeriod"},
			{Change: "controllers.shootInPlaceUpdate.drainTimeout: 0s", Field: "controllers.shootInPlaceUpdate.drainTimeout"},
		},
		Accepts: []validators.Example{{Change: "controllers.shoot.progressReportPeriod: 0s"}},
	}
	ruleDNSTTL = &validators.Rule{
		ID:      "gardenlet/dns-ttl",
		Summary: "The TTL of Shoots' DNS records is 30 to 600 seconds.",
		Refuses: []validators.Example{{Change: "controllers.shoot.dnsEntryTTLSeconds: 601", Field: "controllers.shoot.dnsEntryTTLSeconds"}},
		Accepts: []validators.Example{{Change: "controllers.shoot.dnsEntryTTLSeconds: 600"}},
	}
	ruleGracePeriod = &validators.Rule{
		ID:      "gardenlet/backup-grace-period",
		Summary: "The Shoot purposes whose backups are kept after deletion are known ones, and come with a grace period.",
		Refuses: []validators.Example{
			{Change: "controllers.backupEntry.deletionGracePeriodHours: 0", Field: "controllers.backupEntry.deletionGracePeriodShootPurposes"},
			{Change: "controllers.backupEntry.deletionGracePeriodShootPurposes: [prod]", Field: "controllers.backupEntry.deletionGracePeriodShootPurposes[0]"},
		},
		Accepts: []validators.Example{{Change: "controllers.backupEntry.deletionGracePeriodShootPurposes: [production, infrastructure]"}},
	}
	ruleNamespaceSelector = &validators.Rule{
		ID:      "gardenlet/namespace-selector",
		Summary: "The network policy controller's namespace selectors are valid label selectors.",
		Refuses: []validators.Example{{
			Change: "controllers.networkPolicy.additionalNamespaceSelectors: [{matchExpressions: [{key: team, operator: In}]}]",
			Field:  "controllers.networkPolicy.additionalNamespaceSelectors[0].matchExpressions[0].values",
		}},
		Accepts: []validators.Example{{Change: "controllers.networkPolicy.additionalNamespaceSelectors: [{matchLabels: {team: blue}}]"}},
	}
)

const shortestDNSTTL, longestDNSTTL = 30, 600

// controller is the place of one controller's settings.
type controller struct {
	check
	at *field.Path
}

func (c controller) concurrency(syncs *int32) {
	notNegative(c.check, ruleConcurrency, c.at.Child("concurrentSyncs"), syncs)
}

func (c controller) period(name string, duration *metav1.Duration) {
	c.notNegativeDuration(ruleDuration, c.at.Child(name), duration)
}

func (c controller) timeout(name string, duration *metav1.Duration) {
	c.positiveDuration(ruleDuration, c.at.Child(name), duration)
}

func (c check) controllers(at *field.Path, all *config.GardenletControllerConfiguration) {
	if all == nil {
		return
	}
	named := func(name string) controller { return controller{c, at.Child(name)} }
	if s := all.BackupEntry; s != nil {
		named("backupEntry").gracePeriod(s)
	}
	if s := all.Bastion; s != nil {
		named("bastion").concurrency(s.ConcurrentSyncs)
	}
	if s := all.ManagedSeed; s != nil {
		c := named("managedSeed")
		c.concurrency(s.ConcurrentSyncs)
		c.period("syncPeriod", s.SyncPeriod)
		c.period("syncJitterPeriod", s.SyncJitterPeriod)
		c.period("waitSyncPeriod", s.WaitSyncPeriod)
	}
	if s := all.NetworkPolicy; s != nil {
		c := named("networkPolicy")
		c.concurrency(s.ConcurrentSyncs)
		for i := range s.AdditionalNamespaceSelectors {
			c.labelSelector(ruleNamespaceSelector, c.at.Child("additionalNamespaceSelectors").Index(i), &s.AdditionalNamespaceSelectors[i])
		}
	}
	if s := all.Shoot; s != nil {
		c := named("shoot")
		c.concurrency(s.ConcurrentSyncs)
		c.period("progressReportPeriod", s.ProgressReportPeriod)
		c.period("retryDuration", s.RetryDuration)
		c.period("syncPeriod", s.SyncPeriod)
		if ttl := s.DNSEntryTTLSeconds; ttl != nil && (*ttl < shortestDNSTTL || *ttl > longestDNSTTL) {
			c.Invalid(ruleDNSTTL, c.at.Child("dnsEntryTTLSeconds"), "must be from %d to %d", shortestDNSTTL, longestDNSTTL)
		}
	}
	if s := all.ShootCare; s != nil {
		c := named("shootCare")
		c.concurrency(s.ConcurrentSyncs)
		c.period("syncPeriod", s.SyncPeriod)
		c.period("managedResourceProgressingThreshold", s.ManagedResourceProgressingThreshold)
		if stale := s.StaleExtensionHealthChecks; stale != nil {
			c.notNegativeDuration(ruleDuration, c.at.Child("staleExtensionHealthChecks", "threshold"), stale.Threshold)
		}
		for i, threshold := range s.ConditionThresholds {
			c.notNegativeDuration(ruleDuration, c.at.Child("conditionThresholds").Index(i).Child("duration"), &threshold.Duration)
		}
	}
	if s := all.ShootInPlaceUpdate; s != nil {
		c := named("shootInPlaceUpdate")
		c.concurrency(s.ConcurrentSyncs)
		c.timeout("drainTimeout", s.DrainTimeout)
		c.timeout("podEvictionRetryInterval", s.PodEvictionRetryInterval)
		c.timeout("updateTimeout", s.UpdateTimeout)
	}
	if s := all.TokenRequestorWorkloadIdentity; s != nil {
		named("tokenRequestorWorkloadIdentity").period("tokenExpirationDuration", s.TokenExpirationDuration)
	}
}

func (c controller) gracePeriod(settings *config.BackupEntryControllerConfiguration) {
	at, hours := c.at.Child("deletionGracePeriodShootPurposes"), settings.DeletionGracePeriodHours
	if len(settings.DeletionGracePeriodShootPurposes) > 0 && (hours == nil || *hours < 1) {
		c.Forbidden(ruleGracePeriod, at, "needs deletionGracePeriodHours of 1 or more")
	}
	for i, purpose := range settings.DeletionGracePeriodShootPurposes {
		gardener.OneOf(c.Check, ruleGracePeriod, at.Index(i), purpose, v1beta1.ShootPurposeDevelopment, v1beta1.ShootPurposeEvaluation,
			v1beta1.ShootPurposeInfrastructure, v1beta1.ShootPurposeProduction, v1beta1.ShootPurposeTesting)
	}
}
