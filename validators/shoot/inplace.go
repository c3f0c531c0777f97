package shoot

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const batchPending = inPlacePool + "status.inPlaceUpdates.pendingWorkerUpdates.autoInPlaceUpdate: [batch]\n"

var (
	inPlaceRules = []*validators.Rule{ruleInPlaceGate, ruleInPlaceChange, ruleInPlacePending, ruleNodeLocalDNS}

	ruleInPlaceGate = &validators.Rule{
		ID:      "shoot/in-place-gate",
		Summary: "A new pool updates in place only if Gardener's InPlaceNodeUpdates gate is on.",
		Why:     "The gate is off unless the featureGates parameter turns it on.",
		Refuses: []validators.Example{{Change: secondPool + ".updateStrategy: AutoInPlaceUpdate", Field: secondPool + ".updateStrategy"}},
		Accepts: []validators.Example{{Parameters: inPlaceGateOn, Change: inPlacePool}, {As: validators.AsStored, Change: inPlacePool}},
	}
	ruleInPlaceChange = &validators.Rule{
		ID:      "shoot/in-place-change",
		Summary: "A pool that updates in place keeps its machine type, image name, CRI and volume, and its image's version never goes down.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: inPlacePool, Change: secondPool + ".machine.type: c7g.4xlarge", Field: secondPool + ".machine.type"},
			{As: validators.AsUpdate, Before: inPlacePool, Change: secondPool + ".machine.image.version: 1877.3.0", Field: secondPool + ".machine.image.version"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: inPlacePool, Change: secondPool + ".machine.image.version: 1877.5.0"}},
	}
	ruleInPlacePending = &validators.Rule{
		ID:      "shoot/in-place-pending",
		Summary: "A pool whose in-place update is under way does not change, nor do its Kubernetes version and kubelet settings.",
		Refuses: []validators.Example{{As: validators.AsUpdate, Before: batchPending, Change: secondPool + ".maximum: 40", Field: secondPool}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: batchPending + operationPath + ": force-in-place-update", Change: secondPool + ".maximum: 40"}},
	}
	ruleNodeLocalDNS = &validators.Rule{
		ID:      "shoot/node-local-dns-change",
		Summary: "Node-local DNS is not switched while a pool updates in place on Kubernetes before 1.34, or with kube-proxy in IPVS mode.",
		Refuses: []validators.Example{{As: validators.AsUpdate, Before: on133 + inPlacePool, Change: "spec.systemComponents.nodeLocalDNS: {enabled: true}", Field: "spec.systemComponents.nodeLocalDNS"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: inPlacePool, Change: "spec.systemComponents.nodeLocalDNS: {enabled: true}"}},
	}
)

func updatesInPlace(pool *v1beta1.Worker) bool {
	strategy := valueOf(pool.UpdateStrategy)
	return strategy == v1beta1.AutoInPlaceUpdate || strategy == v1beta1.ManualInPlaceUpdate
}

func (c *check) inPlaceGate(existing map[string]*v1beta1.Worker) {
	for i := range c.pools() {
		if pool := &c.pools()[i]; updatesInPlace(pool) && !c.gates[inPlaceGate] && existing[pool.Name] == nil {
			c.Invalid(ruleInPlaceGate, c.poolAt(i).Child("updateStrategy"),
				"%s needs Gardener's gate %s; if that is on, say so in the featureGates parameter", *pool.UpdateStrategy, inPlaceGate)
		}
	}
}

func (c *check) inPlaceChanges(at *field.Path, pool, old *v1beta1.Worker) {
	if updatesInPlace(pool) != updatesInPlace(old) {
		c.Invalid(ruleUpdateStrategy, at.Child("updateStrategy"), "cannot switch between rolling and in-place updates; add a new pool instead")
	}
	if !updatesInPlace(pool) || *pool.UpdateStrategy != valueOf(old.UpdateStrategy) {
		return
	}
	const needsNewMachines = "cannot change in a pool that updates in place; add a new pool instead"
	f := c.field(ruleInPlaceChange, at)
	if pool.Machine.Type != old.Machine.Type {
		f.Child("machine").Child("type").Invalid(needsNewMachines)
	}
	if pool.Machine.Image != nil && old.Machine.Image != nil && pool.Machine.Image.Name != old.Machine.Image.Name {
		f.Child("machine").Child("image").Child("name").Invalid(needsNewMachines)
	}
	if pool.CRI != nil && old.CRI != nil && pool.CRI.Name != old.CRI.Name {
		f.Child("cri").Child("name").Invalid(needsNewMachines)
	}
	if !fields.Same(pool.Volume, old.Volume) {
		f.Child("volume").Invalid(needsNewMachines)
	}
}

func (c *check) imageVersionChanges(at *field.Path, pool, old *v1beta1.Worker, awaitsImages bool) {
	if !updatesInPlace(pool) || !hasInfrastructure(c.shoot) {
		return
	}
	next, previous := parseVersion(valueOf(valueOf(pool.Machine.Image).Version)), parseVersion(valueOf(valueOf(old.Machine.Image).Version))
	if awaitsImages && (next.text == "" || previous.text == "") {
		return
	}
	f := c.field(ruleInPlaceChange, at.Child("machine", "image"))
	if _, ok := next.compare(previous); !ok {
		f.Child("version").Invalid("must be a version such as 1877.4.0, before and after an update, since the pool updates in place")
	} else if c.isDowngrade(next, previous) {
		f.Child("version").Forbidden("cannot go down in a pool that updates in place; use %s or later", previous.text)
	}
}

func (c *check) pendingPools() []string {
	pending := valueOf(valueOf(c.shoot.Status.InPlaceUpdates).PendingWorkerUpdates)
	if len(pending.AutoInPlaceUpdate) == 0 {
		return pending.ManualInPlaceUpdate
	}
	return slices.Concat(pending.AutoInPlaceUpdate, pending.ManualInPlaceUpdate)
}

func (c *check) pendingPoolChanges() {
	forced := c.now.isOnly(constants.ShootOperationForceInPlaceUpdate)
	if forced || valueOf(c.shoot.Status.InPlaceUpdates).PendingWorkerUpdates == nil {
		return
	}
	kubernetes, oldKubernetes := &c.shoot.Spec.Kubernetes, &c.old.Spec.Kubernetes
	next, previous := c.versionOf(kubernetes.Version), c.versionOf(oldKubernetes.Version)
	if !next.wellFormed && !next.pending {
		c.Forbidden(ruleInPlacePending, c.specAt.Child("kubernetes", "version"), "%s, to be compared while pools update in place", wantVersion)
	}
	pending, oldPools := sets.New(c.pendingPools()...), poolsByName(c.old.Spec.Provider.Workers)
	sharedKubeletKept := fields.Same(kubernetes.Kubelet, oldKubernetes.Kubelet)
	for i := range c.pools() {
		pool := &c.pools()[i]
		old := oldPools[pool.Name]
		if old == nil || !updatesInPlace(pool) || !pending.Has(pool.Name) {
			continue
		}
		c.StopIfLate()
		own := valueOf(pool.Kubernetes)
		kubeletChanges, versionChanges := own.Kubelet == nil && !sharedKubeletKept, own.Version == nil && !next.equals(previous)
		if kubeletChanges || versionChanges || !sameContent(pool, old) {
			c.Forbidden(ruleInPlacePending, c.poolAt(i), "is being updated in place; wait with changes to it, its version and its kubelet, or request the operation %s",
				constants.ShootOperationForceInPlaceUpdate)
		}
	}
}

func hasNodeLocalDNS(shoot *v1beta1.Shoot) bool {
	return valueOf(valueOf(shoot.Spec.SystemComponents).NodeLocalDNS).Enabled
}

func (c *check) nodeLocalDNSChanges() {
	if hasNodeLocalDNS(c.shoot) == hasNodeLocalDNS(c.old) {
		return
	}
	controlPlane := c.versionOf(c.old.Spec.Kubernetes.Version)
	if slices.ContainsFunc(c.old.Spec.Provider.Workers, func(pool v1beta1.Worker) bool {
		return updatesInPlace(&pool) && (runsIPVS(c.old) || c.poolVersion(&pool, controlPlane).before(34))
	}) {
		c.Forbidden(ruleNodeLocalDNS, c.specAt.Child("systemComponents", "nodeLocalDNS"),
			"switching it would replace nodes that update in place; first move those pools to Kubernetes 1.34, and kube-proxy off IPVS")
	}
}
