package gardenlet

import (
	"time"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	componentbase "k8s.io/component-base/config/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var connectionRules = []*validators.Rule{ruleBurst, ruleKubeconfigValidity, ruleLeaderElection}

var ruleBurst = &validators.Rule{
	ID:      "gardenlet/client-burst",
	Summary: "The burst of a client connection is not negative.",
	Refuses: []validators.Example{{Change: "seedClientConnection.burst: -1", Field: "seedClientConnection.burst"}},
	Accepts: []validators.Example{{Change: "seedClientConnection.burst: 200"}},
}

func connections(at fields.Field, cfg *config.GardenletConfiguration) {
	at = at.Under(ruleBurst)
	if garden := cfg.GardenClientConnection; garden != nil {
		at := at.Child("gardenClientConnection")
		fields.AtLeast(at.Child("burst"), &garden.Burst, 0)
		kubeconfigValidity(at.Under(ruleKubeconfigValidity).Child("kubeconfigValidity"), garden.KubeconfigValidity)
	}
	if seed := cfg.SeedClientConnection; seed != nil {
		fields.AtLeast(at.Child("seedClientConnection").Child("burst"), &seed.Burst, 0)
	}
	if shoot := cfg.ShootClientConnection; shoot != nil {
		fields.AtLeast(at.Child("shootClientConnection").Child("burst"), &shoot.Burst, 0)
	}
	leaderElection(at.Under(ruleLeaderElection).Child("leaderElection"), cfg.LeaderElection)
}

var ruleKubeconfigValidity = &validators.Rule{
	ID:      "gardenlet/kubeconfig-validity",
	Summary: "The garden kubeconfig lasts 10 minutes or more, and is renewed within a range of 1 to 100 percent of that.",
	Refuses: []validators.Example{
		{Change: "gardenClientConnection.kubeconfigValidity.validity: 5m", Field: "gardenClientConnection.kubeconfigValidity.validity"},
		{
			Change: "gardenClientConnection.kubeconfigValidity.autoRotationJitterPercentageMin: 90",
			Field:  "gardenClientConnection.kubeconfigValidity.autoRotationJitterPercentageMin",
		},
	},
	Accepts: []validators.Example{{Change: "gardenClientConnection.kubeconfigValidity.validity: 10m"}},
}

func kubeconfigValidity(at fields.Field, validity *config.KubeconfigValidity) {
	if validity == nil {
		return
	}
	fields.DurationAtLeast(at.Child("validity"), validity.Validity, 10*time.Minute)
	fields.AtLeast(at.Child("autoRotationJitterPercentageMin"), validity.AutoRotationJitterPercentageMin, 1)
	if latest := validity.AutoRotationJitterPercentageMax; latest != nil && *latest > 100 {
		at.Child("autoRotationJitterPercentageMax").Invalid("must be 100 or less")
	}
	rotationRange(at, validity)
}

func rotationRange(at fields.Field, validity *config.KubeconfigValidity) {
	earliest, latest := validity.AutoRotationJitterPercentageMin, validity.AutoRotationJitterPercentageMax
	if earliest != nil && latest != nil && *earliest >= *latest {
		at.Child("autoRotationJitterPercentageMin").Invalid("is %d, and must be below autoRotationJitterPercentageMax, %d", *earliest, *latest)
	}
}

var ruleLeaderElection = &validators.Rule{
	ID:      "gardenlet/leader-election",
	Summary: "Leader election has a lock, positive durations, and a lease that outlasts the renew deadline.",
	Why:     "Inside a Gardenlet or ManagedSeed, Gardener judges these settings without their defaults: with leaderElect: true, give them all.",
	Refuses: []validators.Example{{Change: "leaderElection: {leaseDuration: 10s, renewDeadline: 10s}", Field: "leaderElection.leaseDuration"}},
	Accepts: []validators.Example{{Change: "leaderElection: {leaseDuration: 30s, renewDeadline: 20s}"}},
}

func leaderElection(at fields.Field, election *componentbase.LeaderElectionConfiguration) {
	if election == nil || election.LeaderElect == nil || !*election.LeaderElect {
		return
	}
	fields.PositiveDuration(at.Child("leaseDuration"), &election.LeaseDuration)
	fields.PositiveDuration(at.Child("renewDeadline"), &election.RenewDeadline)
	fields.PositiveDuration(at.Child("retryPeriod"), &election.RetryPeriod)
	if lease, deadline := election.LeaseDuration.Duration, election.RenewDeadline.Duration; lease > 0 && lease <= deadline {
		at.Child("leaseDuration").Invalid("is %s, and must be longer than renewDeadline, %s", lease, deadline)
	}
	for _, part := range [...]struct{ name, value, usual string }{
		{"resourceLock", election.ResourceLock, "leases"},
		{"resourceNamespace", election.ResourceNamespace, config.GardenletDefaultLockObjectNamespace},
		{"resourceName", election.ResourceName, config.GardenletDefaultLockObjectName},
	} {
		if part.value == "" {
			at.Child(part.name).Required("must be set when leaderElect is true; the usual value is %s", part.usual)
		}
	}
}
