package shoot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	firstPool  = "spec.provider.workers[0]"
	secondPool = "spec.provider.workers[1]"
)

var (
	workerRules = []*validators.Rule{ruleProviderType, ruleWorkerName, ruleWorkerSize, ruleWorkerZones, ruleSystemPools}

	ruleProviderType = &validators.Rule{
		ID:      "shoot/provider-type",
		Summary: "The provider's type is a DNS label, and never changes.",
		Refuses: []validators.Example{
			{Change: "spec.provider.type: null", Field: "spec.provider.type"},
			{As: validators.AsUpdate, Change: "spec.provider.type: gcp", Field: "spec.provider.type"},
		},
		Accepts: []validators.Example{{Change: "spec.provider.type: gcp"}},
	}
	ruleWorkerName = &validators.Rule{
		ID:      "shoot/worker-name",
		Summary: "Each pool has a name of its own: a DNS label of at most 15 characters.",
		Refuses: []validators.Example{
			{Change: secondPool + ".name: general", Field: secondPool + ".name"},
			{Change: secondPool + ".name: batch-processing", Field: secondPool + ".name"},
		},
		Accepts: []validators.Example{{Change: secondPool + ".name: batch-arm"}},
	}
	ruleWorkerSize = &validators.Rule{
		ID:      "shoot/worker-size",
		Summary: "A pool's minimum is from 0 to its maximum, and its priority -1 or more.",
		Refuses: []validators.Example{
			{Change: firstPool + ".minimum: -1", Field: firstPool + ".minimum"},
			{Change: firstPool + ".maximum: 1", Field: firstPool + ".maximum"},
		},
		Accepts: []validators.Example{{Change: firstPool + ".maximum: 2"}},
	}
	ruleWorkerZones = &validators.Rule{
		ID:      "shoot/worker-zones",
		Summary: "A pool names each zone once.",
		Why:     "Gardener's admission plugin refuses a repeat, but tolerates it while the list is unchanged; it is a warning then.",
		Profile: validators.Recommended,
		Refuses: []validators.Example{{Change: firstPool + ".zones[2]: eu-west-1a", Field: firstPool + ".zones[2]"}},
		Accepts: []validators.Example{{Change: firstPool + ".zones[2]: eu-west-1c"}},
	}
	ruleSystemPools = &validators.Rule{
		ID:      "shoot/system-component-pools",
		Summary: "Some pool can run system components, and such pools can have a node in each of their zones.",
		Why:     "Among pools with the same zones, one that is large enough will do.",
		Refuses: []validators.Example{
			{Change: firstPool + ".systemComponents.allow: false\n" + secondPool + ".maximum: 0", Field: "spec.provider.workers"},
			{Before: firstPool + ".minimum: 1", Change: firstPool + ".maximum: 1", Field: firstPool + ".maximum"},
		},
		Accepts: []validators.Example{{Change: firstPool + ".systemComponents.allow: false"}},
	}
)

func (c *check) pools() []v1beta1.Worker {
	return c.shoot.Spec.Provider.Workers
}

func (c *check) poolsAt() *field.Path {
	return c.specAt.Child("provider", "workers")
}

// poolAt also ends a review that is late, so that a loop over pools need not ask.
func (c *check) poolAt(i int) *field.Path {
	c.StopIfLate()
	return c.poolsAt().Index(i)
}

// poolsByName holds the first pool of each name.
func poolsByName(pools []v1beta1.Worker) map[string]*v1beta1.Worker {
	byName := make(map[string]*v1beta1.Worker, len(pools))
	for i := len(pools) - 1; i >= 0; i-- {
		byName[pools[i].Name] = &pools[i]
	}
	return byName
}

func (c *check) provider() {
	provider, at := &c.shoot.Spec.Provider, c.specAt.Child("provider")
	requiredName(c.field(ruleProviderType, at).Child("type"), provider.Type, fields.DNSLabel, "must be the CloudProfile's type, such as aws")
	sysctls(c.field(ruleSysctls, at.Child("workersSettings")).Child("sysctls"), valueOf(provider.WorkersSettings).Sysctls)
	if c.workerless() {
		return
	}
	c.systemPools()

	var oldPools map[string]*v1beta1.Worker
	if c.old != nil {
		oldPools = poolsByName(c.old.Spec.Provider.Workers)
	}
	names, awaitsImages := fields.Seen{}, c.awaitsImages()
	for i := range provider.Workers {
		pool, at := &provider.Workers[i], c.poolAt(i)
		shortName(c.field(ruleWorkerName, at).Child("name"), pool.Name)
		if names.Repeats(pool.Name) {
			c.Duplicate(ruleWorkerName, at.Child("name"), "%.80q is taken; give each pool its own name", pool.Name)
		}
		c.poolSize(at, pool)
		c.poolZones(at, pool, oldPools[pool.Name])
		c.poolKubernetes(at, pool)
		c.machine(at.Child("machine"), pool.Machine, awaitsImages)
		c.node(at, pool)
		c.volumes(at, pool)
		c.updateStrategy(at, pool)
		c.machineController(at, pool)
		c.poolAutoscaler(at, pool.ClusterAutoscaler)
	}
}

// shortName checks a name that becomes part of those of machines and disks.
func shortName(f fields.Field, name string) {
	const maxLength = 15
	fields.Is(f, name, fields.DNSLabel)
	if len(name) > maxLength {
		f.Report(field.ErrorTypeTooLong, "has %d characters; use at most %d", len(name), maxLength)
	}
}

func (c *check) poolSize(at *field.Path, pool *v1beta1.Worker) {
	f := c.field(ruleWorkerSize, at)
	fields.AtLeast(f.Child("minimum"), &pool.Minimum, 0)
	fields.AtLeast(f.Child("maximum"), &pool.Maximum, 0)
	fields.AtLeast(f.Child("priority"), pool.Priority, -1)
	if pool.Maximum < pool.Minimum {
		f.Child("maximum").Forbidden("must be at least the minimum, %d", pool.Minimum)
	}
}

func (c *check) poolZones(at *field.Path, pool, old *v1beta1.Worker) {
	tolerated, seen := old != nil && slices.Equal(pool.Zones, old.Zones), fields.Seen{}
	for i, zone := range pool.Zones {
		if seen.Repeats(zone) {
			view := c.admitting()
			if tolerated {
				view = c.AsWarnings()
			}
			view.Duplicate(ruleWorkerZones, at.Child("zones").Index(i), "is already listed; name each zone once")
		}
	}
}

func (c *check) poolKubernetes(at *field.Path, pool *v1beta1.Worker) {
	if pool.Kubernetes == nil {
		return
	}
	v := c.poolVersion(pool, c.version)
	if pool.Kubernetes.Version != nil {
		c.workerSkew(at.Child("kubernetes", "version"), v)
	}
	if pool.Kubernetes.Kubelet != nil {
		c.kubelet(at.Child("kubernetes", "kubelet"), pool.Kubernetes.Kubelet, v)
	}
}

func runsSystemComponents(pool *v1beta1.Worker) bool {
	return pool.SystemComponents == nil || pool.SystemComponents.Allow
}

func (c *check) systemPools() {
	// Pools are grouped by their set of zones. A group needs one pool that is large enough.
	largeEnough, lastTooSmall := sets.New[string](), map[string]int{}
	for i := range c.pools() {
		pool := &c.pools()[i]
		if !runsSystemComponents(pool) || pool.Maximum == 0 {
			continue
		}
		zones := strings.Join(slices.Compact(slices.Sorted(slices.Values(pool.Zones))), "--")
		if int(pool.Maximum) >= len(pool.Zones) {
			largeEnough.Insert(zones)
		} else {
			lastTooSmall[zones] = i
		}
	}
	if len(largeEnough)+len(lastTooSmall) == 0 {
		c.Forbidden(ruleSystemPools, c.poolsAt(), "system components have nowhere to run; give one pool a maximum above 0 and systemComponents.allow: true")
	}
	for zones, i := range lastTooSmall {
		if !largeEnough.Has(zones) {
			c.Forbidden(ruleSystemPools, c.poolAt(i).Child("maximum"), "must be at least %d, so that system components get a node in each zone", len(c.pools()[i].Zones))
		}
	}
}

func (c *check) providerChanges() {
	fields.Unchanged(c.field(ruleProviderType, c.specAt.Child("provider")).Child("type"), c.shoot.Spec.Provider.Type, c.old.Spec.Provider.Type)
	oldPools, awaitsImages := poolsByName(c.old.Spec.Provider.Workers), c.awaitsImages()
	c.inPlaceGate(oldPools)
	for i := range c.pools() {
		pool, at := &c.pools()[i], c.poolAt(i)
		old := cmp.Or(oldPools[pool.Name], pool)
		c.inPlaceChanges(at, pool, old)
		c.imageVersionChanges(at, pool, old, awaitsImages)
		c.backupChanges(at, pool, old)
	}
}
