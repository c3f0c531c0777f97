package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const preservedMachines = firstPool + ".machineControllerManager.autoPreserveFailedMachineMax"

var (
	rolloutRules = []*validators.Rule{ruleUpdateStrategy, ruleRolloutPace, ruleMachineController, rulePreservedMachines}

	ruleUpdateStrategy = &validators.Rule{
		ID:      "shoot/update-strategy",
		Summary: "A pool's update strategy is a known one, and never switches between rolling and in place.",
		Refuses: []validators.Example{
			{Change: secondPool + ".updateStrategy: Recreate", Field: secondPool + ".updateStrategy"},
			{As: validators.AsUpdate, Parameters: inPlaceGateOn, Change: secondPool + ".updateStrategy: AutoInPlaceUpdate", Field: secondPool + ".updateStrategy"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: inPlacePool, Change: secondPool + ".updateStrategy: ManualInPlaceUpdate"}},
	}
	ruleRolloutPace = &validators.Rule{
		ID:      "shoot/rollout-pace",
		Summary: "maxSurge and maxUnavailable are counts or percentages and not both zero; a manual in-place pool has neither.",
		Refuses: []validators.Example{
			{Change: firstPool + ".maxSurge: 0", Field: firstPool + ".maxUnavailable"},
			{Change: firstPool + ".maxUnavailable: 150%", Field: firstPool + ".maxUnavailable"},
		},
		Accepts: []validators.Example{{Change: firstPool + ".maxSurge: 25%"}},
	}
	ruleMachineController = &validators.Rule{
		ID:      "shoot/machine-controller",
		Summary: "The machine controller's settings are in range, and those for in-place updates are only on such pools.",
		Refuses: []validators.Example{
			{Change: firstPool + ".machineControllerManager.inPlaceUpdateTimeout: 20m", Field: firstPool + ".machineControllerManager.inPlaceUpdateTimeout"},
			{Change: preservedMachines + ": 12", Field: preservedMachines},
		},
		Accepts: []validators.Example{{Change: firstPool + ".machineControllerManager.machineDrainTimeout: 2h"}},
	}
	rulePreservedMachines = &validators.Rule{
		ID:      "shoot/preserved-machines",
		Summary: "A pool that preserves failed machines can do so in each of its zones.",
		Warning: true,
		Refuses: []validators.Example{{Change: preservedMachines + ": 1", Field: preservedMachines}},
		Accepts: []validators.Example{{Change: preservedMachines + ": 2"}},
	}
)

func (c *check) updateStrategy(at *field.Path, pool *v1beta1.Worker) {
	fields.OneOf(c.field(ruleUpdateStrategy, at).Child("updateStrategy"), pool.UpdateStrategy, v1beta1.AutoRollingUpdate, v1beta1.AutoInPlaceUpdate, v1beta1.ManualInPlaceUpdate)

	f := c.field(ruleRolloutPace, at)
	if valueOf(pool.UpdateStrategy) == v1beta1.ManualInPlaceUpdate {
		const byHand = "has no meaning when nodes are updated by hand; remove it"
		if pool.MaxSurge != nil {
			f.Child("maxSurge").Invalid(byHand)
		}
		if pool.MaxUnavailable != nil {
			f.Child("maxUnavailable").Invalid(byHand)
		}
		return
	}
	surge, _ := countOrPercentage(f.Child("maxSurge"), valueOf(pool.MaxSurge))
	unavailable, isPercentage := countOrPercentage(f.Child("maxUnavailable"), valueOf(pool.MaxUnavailable))
	if isPercentage && unavailable > 100 {
		f.Child("maxUnavailable").Invalid("must be 100%% or less")
	}
	if surge == 0 && unavailable == 0 {
		f.Child("maxUnavailable").Invalid("no update could make progress; set this or maxSurge above 0")
	}
}

func countOrPercentage(f fields.Field, value intstr.IntOrString) (amount int, isPercentage bool) {
	if percent, isPercentage := percentage(value.StrVal); isPercentage {
		return percent, true
	}
	if value.Type == intstr.String || value.IntVal < 0 {
		f.Invalid("must be a number of 0 or more without quotes, or a percentage such as 25%%")
	}
	return value.IntValue(), false
}

func (c *check) machineController(at *field.Path, pool *v1beta1.Worker) {
	settings := pool.MachineControllerManagerSettings
	if settings == nil {
		return
	}
	f := c.field(ruleMachineController, at.Child("machineControllerManager"))
	fields.DurationAtLeast(f.Child("machineCreationTimeout"), settings.MachineCreationTimeout, 0)
	fields.DurationAtLeast(f.Child("machineDrainTimeout"), settings.MachineDrainTimeout, 0)
	fields.DurationAtLeast(f.Child("machineHealthTimeout"), settings.MachineHealthTimeout, 0)
	fields.DurationAtLeast(f.Child("machinePreserveTimeout"), settings.MachinePreserveTimeout, 0)
	fields.AtLeast(f.Child("maxEvictRetries"), settings.MaxEvictRetries, 0)

	const inPlaceOnly = "is only for pools that update in place; remove it"
	if updatesInPlace(pool) {
		fields.DurationAtLeast(f.Child("inPlaceUpdateTimeout"), settings.MachineInPlaceUpdateTimeout, 0)
	} else {
		if settings.MachineInPlaceUpdateTimeout != nil {
			f.Child("inPlaceUpdateTimeout").Forbidden(inPlaceOnly)
		}
		if valueOf(settings.DisableHealthTimeout) {
			f.Child("disableHealthTimeout").Forbidden(inPlaceOnly)
		}
	}

	const name = "autoPreserveFailedMachineMax"
	most := pool.Maximum
	if most > 0 && runsSystemComponents(pool) {
		// System components need one healthy machine.
		most--
	}
	fields.Between(f.Child(name), settings.AutoPreserveFailedMachineMax, 0, most)
	if preserved, zones := int(valueOf(settings.AutoPreserveFailedMachineMax)), sets.New(pool.Zones...).Len(); preserved > 0 && preserved < zones {
		f.Under(rulePreservedMachines).Child(name).Invalid("is shared among %d zones, so some get none; use %[1]d or more", zones)
	}
}
