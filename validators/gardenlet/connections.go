package gardenlet

import (
	"time"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	componentbase "k8s.io/component-base/config/v1alpha1"

	"github.com/fieldgate/fieldgate/validators"
)

var connectionRules = []*validators.Rule{ruleBurst, ruleKubeconfigValidity, ruleLeaderElection}

var (
	ruleBurst = &validators.Rule{
		ID:      "gardenlet/client-burst",
		Summary: "The burst of a client connection is not negative.",
		Refuses: []validators.Example{{Change: "seedClientConnection.burst: -1", Field: "seedClientConnection.burst"}},
		Accepts: []validators.Example{{Change: "seedClientConnection.burst: 200"}},
	}
	ruleKubeconfigValidity = &validators.Rule{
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
	ruleLeaderElection = &validators.Rule{
		ID:      "gardenlet/leader-election",
		Summary: "Leader election has a lock, positive durations, and a lease that outlasts the renew deadline.",
		Why:     "Inside a Gardenlet or ManagedSeed, Gardener judges these settings without their defaults: with leaderElect: true, give them all.",
		Refuses: []validators.Example{{Change: "leaderElection: {leaseDuration: 10s, renewDeadline: 10s}", Field: "leaderElection.leaseDuration"}},
		Accepts: []validators.Example{{Change: "leaderElection: {leaseDuration: 30s, renewDeadline: 20s}"}},
	}
)

const shortestValidity = 10 * time.Minute

func (c check) connections(at *field.Path, cfg *config.GardenletConfiguration) {
	if garden := cfg.GardenClientConnection; garden != nil {
		at := at.Child("gardenClientConnection")
		notNegative(c, ruleBurst, at.Child("burst"), &garden.Burst)
		c.kubeconfigValidity(at.Child("kubeconfigValidity"), garden.KubeconfigValidity)
	}
	if seed := cfg.SeedClientConnection; seed != nil {
		notNegative(c, ruleBurst, at.Child("seedClientConnection", "burst"), &seed.Burst)
	}
	if shoot := cfg.ShootClientConnection; shoot != nil {
		notNegative(c, ruleBurst, at.Child("shootClientConnection", "burst"), &shoot.Burst)
	}
	c.leaderElection(ruleLeaderElection, at.Child("leaderElection"), cfg.LeaderElection)
}

func (c check) kubeconfigValidity(at *field.Path, validity *config.KubeconfigValidity) {
	if validity == nil {
		return
	}
	if validity.Validity != nil && validity.Validity.Duration < shortestValidity {
		c.Invalid(ruleKubeconfigValidity, at.Child("validity"), "must be 10m or longer")
	}
	if earliest := validity.AutoRotationJitterPercentageMin; earliest != nil && *earliest < 1 {
		c.Invalid(ruleKubeconfigValidity, at.Child("autoRotationJitterPercentageMin"), "must be 1 or more")
	}
	if latest := validity.AutoRotationJitterPercentageMax; latest != nil && *latest > 100 {
		c.Invalid(ruleKubeconfigValidity, at.Child("autoRotationJitterPercentageMax"), "must be 100 or less")
	}
	c.rotationRange(ruleKubeconfigValidity, at, validity)
}

func (c check) rotationRange(rule *validators.Rule, at *field.Path, validity *config.KubeconfigValidity) {
	earliest, latest := validity.AutoRotationJitterPercentageMin, validity.AutoRotationJitterPercentageMax
	if earliest != nil && latest != nil && *earliest >= *latest {
		c.Invalid(rule, at.Child("autoRotationJitterPercentageMin"), "is %d, and must be below autoRotationJitterPercentageMax, %d", *earliest, *latest)
	}
}

func (c check) leaderElection(rule *validators.Rule, at *field.Path, election *componentbase.LeaderElectionConfiguration) {
	if election == nil || election.LeaderElect == nil || !*election.LeaderElect {
		return
	}
	c.positiveDuration(rule, at.Child("leaseDuration"), &election.LeaseDuration)
	c.positiveDuration(rule, at.Child("renewDeadline"), &election.RenewDeadline)
	c.positiveDuration(rule, at.Child("retryPeriod"), &election.RetryPeriod)
	if lease, deadline := election.LeaseDuration.Duration, election.RenewDeadline.Duration; lease > 0 && lease <= deadline {
		c.Invalid(rule, at.Child("leaseDuration"), "is %s, and must be longer than renewDeadline, %s", lease, deadline)
	}
	for _, part := range [...]struct{ name, value, usual string }{
		{"resourceLock", election.ResourceLock, "leases"},
		{"resourceNamespace", election.ResourceNamespace, config.GardenletDefaultLockObjectNamespace},
		{"resourceName", election.ResourceName, config.GardenletDefaultLockObjectName},
	} {
		if part.value == "" {
			c.Required(rule, at.Child(part.name), "must be set when leaderElect is true; the usual value is %s", part.usual)
		}
	}
}
