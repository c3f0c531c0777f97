package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const preservedMachines = firstPool + ".machineControllerManager.autoPreserveFailedMachineMax"

var (
	ruleUpdateStrategy = &validators.Rule{
		ID:      "shoot/update-strategy",
		Summary: "A pool's update strategy is a known one, and never switches between rolling and in place.",
		Refuses: examples{set(secondPool+".updateStrategy", "Recreate"), with(inPlaceGateOn, update(secondPool+".updateStrategy", "AutoInPlaceUpdate"))},
		Accepts: examples{given(inPlacePool, update(secondPool+".updateStrategy", "ManualInPlaceUpdate"))},
	}
	ruleRolloutPace = &validators.Rule{
		ID:      "shoot/rollout-pace",
		Summary: "maxSurge and maxUnavailable are counts or percentages and not both zero; a manual in-place pool has neither.",
		Refuses: examples{naming(firstPool+".maxUnavailable", set(firstPool+".maxSurge", "0")), set(firstPool+".maxUnavailable", "150%")},
		Accepts: examples{set(firstPool+".maxSurge", "25%")},
	}
	ruleMachineController = &validators.Rule{
		ID:      "shoot/machine-controller",
		Summary: "The machine controller's settings are in range, and those for in-place updates are only on such pools.",
		Refuses: examples{set(firstPool+".machineControllerManager.inPlaceUpdateTimeout", "20m"), set(preservedMachines, "12")},
		Accepts: examples{set(firstPool+".machineControllerManager.machineDrainTimeout", "2h")},
	}
	rulePreservedMachines = &validators.Rule{
		ID:      "shoot/preserved-machines",
		Summary: "A pool that preserves failed machines can do so in each of its zones.",
		Warning: true,
		Refuses: examples{set(preservedMachines, "1")},
		Accepts: examples{set(preservedMachines, "2")},
	}
)

func (c *check) updateStrategy(at *field.Path, pool *v1beta1.Worker) {
	oneOf(c.section(ruleUpdateStrategy, at), "updateStrategy", pool.UpdateStrategy, v1beta1.AutoRollingUpdate, v1beta1.AutoInPlaceUpdate, v1beta1.ManualInPlaceUpdate)

	s := c.section(ruleRolloutPace, at)
	if valueOf(pool.UpdateStrategy) == v1beta1.ManualInPlaceUpdate {
		const byHand = "has no meaning when nodes are updated by hand; remove it"
		if pool.MaxSurge != nil {
			s.invalid("maxSurge", byHand)
		}
		if pool.MaxUnavailable != nil {
			s.invalid("maxUnavailable", byHand)
		}
		return
	}
	surge, _ := s.countOrShare("maxSurge", valueOf(pool.MaxSurge))
	unavailable, isShare := s.countOrShare("maxUnavailable", valueOf(pool.MaxUnavailable))
	if isShare && unavailable > 100 {
		s.invalid("maxUnavailable", "must be 100%% or less")
	}
	if surge == 0 && unavailable == 0 {
		s.invalid("maxUnavailable", "no update could make progress; set this or maxSurge above 0")
	}
}

func (s section) countOrShare(name string, value intstr.IntOrString) (amount int, isShare bool) {
	if share, isShare := percentage(value.StrVal); isShare {
		return share, true
	}
	if value.Type == intstr.String || value.IntVal < 0 {
		s.invalid(name, "must be a number of 0 or more without quotes, or a percentage such as 25%%")
	}
	return value.IntValue(), false
}

func (c *check) machineController(at *field.Path, pool *v1beta1.Worker) {
	settings := pool.MachineControllerManagerSettings
	if settings == nil {
		return
	}
	s := c.section(ruleMachineController, at.Child("machineControllerManager"))
	s.lastsAtLeast("machineCreationTimeout", settings.MachineCreationTimeout, 0)
	s.lastsAtLeast("machineDrainTimeout", settings.MachineDrainTimeout, 0)
	s.lastsAtLeast("machineHealthTimeout", settings.MachineHealthTimeout, 0)
	s.lastsAtLeast("machinePreserveTimeout", settings.MachinePreserveTimeout, 0)
	atLeast(s, "maxEvictRetries", settings.MaxEvictRetries, 0)

	const inPlaceOnly = "is only for pools that update in place; remove it"
	if updatesInPlace(pool) {
		s.lastsAtLeast("inPlaceUpdateTimeout", settings.MachineInPlaceUpdateTimeout, 0)
	} else {
		if settings.MachineInPlaceUpdateTimeout != nil {
			s.forbidden("inPlaceUpdateTimeout", inPlaceOnly)
		}
		if valueOf(settings.DisableHealthTimeout) {
			s.forbidden("disableHealthTimeout", inPlaceOnly)
		}
	}

	const name = "autoPreserveFailedMachineMax"
	most := pool.Maximum
	if most > 0 && runsSystemComponents(pool) {
		// System components need one healthy machine.
		most--
	}
	between(s, name, settings.AutoPreserveFailedMachineMax, 0, most)
	if preserved, zones := int(valueOf(settings.AutoPreserveFailedMachineMax)), sets.New(pool.Zones...).Len(); preserved > 0 && preserved < zones {
		c.Invalid(rulePreservedMachines, s.at.Child(name), "is shared among %d zones, so some get none; use %[1]d or more", zones)
	}
}
