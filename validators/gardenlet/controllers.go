package gardenlet

import (
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var controllerRules = []*validators.Rule{ruleConcurrency, ruleDuration, ruleDNSTTL, ruleNamespaceSelector, ruleGracePeriod}

var ruleConcurrency = &validators.Rule{
	ID:      "gardenlet/controller-concurrency",
	Summary: "A controller's number of concurrent syncs is not negative.",
	Refuses: []validators.Example{{Change: "controllers.shoot.concurrentSyncs: -1", Field: "controllers.shoot.concurrentSyncs"}},
	Accepts: []validators.Example{{Change: "controllers.shoot.concurrentSyncs: 0"}},
}

var ruleDuration = &validators.Rule{
	ID:      "gardenlet/controller-duration",
	Summary: "A controller's periods and thresholds are not negative, and those of in-place updates are positive.",
	Refuses: []validators.Example{
		{Change: "controllers.shoot.progressReportPeriod: -5s", Field: "controllers.shoot.progressReportPeriod"},
		{Change: "controllers.shootInPlaceUpdate.drainTimeout: 0s", Field: "controllers.shootInPlaceUpdate.drainTimeout"},
	},
	Accepts: []validators.Example{{Change: "controllers.shoot.progressReportPeriod: 0s"}},
}

var ruleDNSTTL = &validators.Rule{
	ID:      "gardenlet/dns-ttl",
	Summary: "The TTL of Shoots' DNS records is 30 to 600 seconds.",
	Refuses: []validators.Example{{Change: "controllers.shoot.dnsEntryTTLSeconds: 601", Field: "controllers.shoot.dnsEntryTTLSeconds"}},
	Accepts: []validators.Example{{Change: "controllers.shoot.dnsEntryTTLSeconds: 600"}},
}

var ruleNamespaceSelector = &validators.Rule{
	ID:      "gardenlet/namespace-selector",
	Summary: "The network policy controller's namespace selectors are valid label selectors.",
	Refuses: []validators.Example{{
		Change: "controllers.networkPolicy.additionalNamespaceSelectors: [{matchExpressions: [{key: team, operator: In}]}]",
		Field:  "controllers.networkPolicy.additionalNamespaceSelectors[0].matchExpressions[0].values",
	}},
	Accepts: []validators.Example{{Change: "controllers.networkPolicy.additionalNamespaceSelectors: [{matchLabels: {team: blue}}]"}},
}

func controllers(at fields.Field, all *config.GardenletControllerConfiguration) {
	if all == nil {
		return
	}
	at = at.Under(ruleDuration)
	if entry := all.BackupEntry; entry != nil {
		gracePeriod(at.Under(ruleGracePeriod).Child("backupEntry"), entry)
	}
	if bastion := all.Bastion; bastion != nil {
		concurrency(at.Child("bastion"), bastion.ConcurrentSyncs)
	}
	if seed := all.ManagedSeed; seed != nil {
		at := at.Child("managedSeed")
		concurrency(at, seed.ConcurrentSyncs)
		fields.DurationAtLeast(at.Child("syncPeriod"), seed.SyncPeriod, 0)
		fields.DurationAtLeast(at.Child("syncJitterPeriod"), seed.SyncJitterPeriod, 0)
		fields.DurationAtLeast(at.Child("waitSyncPeriod"), seed.WaitSyncPeriod, 0)
	}
	if policy := all.NetworkPolicy; policy != nil {
		at := at.Under(ruleNamespaceSelector).Child("networkPolicy")
		concurrency(at, policy.ConcurrentSyncs)
		for i := range policy.AdditionalNamespaceSelectors {
			fields.LabelSelector(at.Child("additionalNamespaceSelectors").Index(i), &policy.AdditionalNamespaceSelectors[i])
		}
	}
	if shoot := all.Shoot; shoot != nil {
		at := at.Child("shoot")
		concurrency(at, shoot.ConcurrentSyncs)
		fields.DurationAtLeast(at.Child("progressReportPeriod"), shoot.ProgressReportPeriod, 0)
		fields.DurationAtLeast(at.Child("retryDuration"), shoot.RetryDuration, 0)
		fields.DurationAtLeast(at.Child("syncPeriod"), shoot.SyncPeriod, 0)
		fields.Between(at.Under(ruleDNSTTL).Child("dnsEntryTTLSeconds"), shoot.DNSEntryTTLSeconds, 30, 600)
	}
	if care := all.ShootCare; care != nil {
		at := at.Child("shootCare")
		concurrency(at, care.ConcurrentSyncs)
		fields.DurationAtLeast(at.Child("syncPeriod"), care.SyncPeriod, 0)
		fields.DurationAtLeast(at.Child("managedResourceProgressingThreshold"), care.ManagedResourceProgressingThreshold, 0)
		if stale := care.StaleExtensionHealthChecks; stale != nil {
			fields.DurationAtLeast(at.Child("staleExtensionHealthChecks").Child("threshold"), stale.Threshold, 0)
		}
		for i, threshold := range care.ConditionThresholds {
			fields.DurationAtLeast(at.Child("conditionThresholds").Index(i).Child("duration"), &threshold.Duration, 0)
		}
	}
	if update := all.ShootInPlaceUpdate; update != nil {
		at := at.Child("shootInPlaceUpdate")
		concurrency(at, update.ConcurrentSyncs)
		fields.PositiveDuration(at.Child("drainTimeout"), update.DrainTimeout)
		fields.PositiveDuration(at.Child("podEvictionRetryInterval"), update.PodEvictionRetryInterval)
		fields.PositiveDuration(at.Child("updateTimeout"), update.UpdateTimeout)
	}
	if tokens := all.TokenRequestorWorkloadIdentity; tokens != nil {
		fields.DurationAtLeast(at.Child("tokenRequestorWorkloadIdentity").Child("tokenExpirationDuration"), tokens.TokenExpirationDuration, 0)
	}
}

func concurrency(controller fields.Field, syncs *int32) {
	fields.AtLeast(controller.Under(ruleConcurrency).Child("concurrentSyncs"), syncs, 0)
}

var ruleGracePeriod = &validators.Rule{
	ID:      "gardenlet/backup-grace-period",
	Summary: "The Shoot purposes whose backups are kept after deletion are known ones, and come with a grace period.",
	Refuses: []validators.Example{
		{Change: "controllers.backupEntry.deletionGracePeriodHours: 0", Field: "controllers.backupEntry.deletionGracePeriodShootPurposes"},
		{Change: "controllers.backupEntry.deletionGracePeriodShootPurposes: [prod]", Field: "controllers.backupEntry.deletionGracePeriodShootPurposes[0]"},
	},
	Accepts: []validators.Example{{Change: "controllers.backupEntry.deletionGracePeriodShootPurposes: [production, infrastructure]"}},
}

func gracePeriod(controller fields.Field, settings *config.BackupEntryControllerConfiguration) {
	at, hours := controller.Child("deletionGracePeriodShootPurposes"), settings.DeletionGracePeriodHours
	if len(settings.DeletionGracePeriodShootPurposes) > 0 && (hours == nil || *hours < 1) {
		at.Forbidden("needs deletionGracePeriodHours of 1 or more")
	}
	for i, purpose := range settings.DeletionGracePeriodShootPurposes {
		fields.OneOf(at.Index(i), &purpose, v1beta1.ShootPurposeDevelopment, v1beta1.ShootPurposeEvaluation,
			v1beta1.ShootPurposeInfrastructure, v1beta1.ShootPurposeProduction, v1beta1.ShootPurposeTesting)
	}
}
