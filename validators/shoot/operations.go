package shoot

import (
	"maps"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
)

const (
	operationPath            = "metadata.annotations[" + constants.GardenerOperation + "]"
	maintenanceOperationPath = "metadata.annotations[" + constants.GardenerMaintenanceOperation + "]"
)

var (
	operationRules = []*validators.Rule{ruleOperation, ruleOperationConflict, ruleLegacyOperation}

	ruleOperation = &validators.Rule{
		ID:      "shoot/operation",
		Summary: "The operation annotations name operations that Gardener offers this Shoot.",
		Refuses: []validators.Example{
			{Change: operationPath + ": restart", Field: operationPath},
			{As: validators.AsUpdate, Before: reconciled, Change: maintenanceOperationPath + ": rotate-etcd-encryption-key-start", Field: maintenanceOperationPath},
		},
		Accepts: []validators.Example{
			{Change: operationPath + ": reconcile"},
			{As: validators.AsUpdate, Before: reconciled, Change: maintenanceOperationPath + ": rotate-etcd-encryption-key"},
		},
	}
	ruleOperationConflict = &validators.Rule{
		ID:      "shoot/operation-conflict",
		Summary: "Operations that are requested together neither repeat nor contradict each other.",
		Refuses: []validators.Example{
			{Change: operationPath + ": retry;reconcile", Field: operationPath},
			{As: validators.AsUpdate, Before: reconciled, Change: operationPath + ": rotate-ca-start;rotate-ca-start-without-workers-rollout", Field: operationPath},
			{As: validators.AsUpdate, Before: reconciled + maintenanceOperationPath + ": rotate-credentials-start", Change: operationPath + ": rotate-ca-start", Field: operationPath},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: reconciled, Change: operationPath + ": rotate-ca-start;rotate-ssh-keypair"}},
	}
	ruleLegacyOperation = &validators.Rule{
		ID:      "shoot/legacy-operation",
		Summary: "An annotation requests one operation, and none that defers or forces the rollout of workers or renews garden tokens.",
		Why:     "Earlier Gardener releases knew no more than that.",
		Profile: validators.Strict,
		Refuses: []validators.Example{
			{Change: operationPath + ": rollout-workers=batch", Field: operationPath},
			{Change: operationPath + ": reconcile;rotate-ssh-keypair", Field: operationPath},
		},
		Accepts: []validators.Example{{Change: operationPath + ": rotate-ssh-keypair"}},
	}
)

// operation is one entry of an operation annotation, and what the rules need to know of it.
type operation struct {
	name              string
	starts, completes credentials
	// withoutRollout starts a rotation, and leaves the rollout of workers to later operations.
	withoutRollout bool
	// singlePhase rotates credentials that need no completion.
	singlePhase bool
	// exclusive must be the only operation of its annotation.
	exclusive bool

	needsRunningCluster bool
	// waitsForEncryption cannot run during a change of the encrypted resources.
	waitsForEncryption bool
	// removedIn134 is gone from Kubernetes 1.34 on.
	removedIn134 bool
	// newer is unknown to the earlier Gardener releases that strict follows.
	newer bool
}

// knownOperations has all but those that roll workers, which take pool names.
var knownOperations = map[string]operation{
	"maintain":              {exclusive: true},
	"retry":                 {exclusive: true},
	"force-in-place-update": {exclusive: true, newer: true},

	"reconcile":                        {},
	"rotate-ssh-keypair":               {singlePhase: true},
	"rotate-observability-credentials": {singlePhase: true},
	"renew-garden-access-secrets":      {newer: true},
	"renew-workload-identity-tokens":   {newer: true},

	"rotate-credentials-start":                         {starts: allCredentials, needsRunningCluster: true, waitsForEncryption: true},
	"rotate-credentials-start-without-workers-rollout": {starts: allCredentials, needsRunningCluster: true, withoutRollout: true, newer: true},
	"rotate-credentials-complete":                      {completes: allCredentials, needsRunningCluster: true},

	"rotate-ca-start":                         {starts: authorities},
	"rotate-ca-start-without-workers-rollout": {starts: authorities, withoutRollout: true, newer: true},
	"rotate-ca-complete":                      {completes: authorities},

	"rotate-serviceaccount-key-start":                         {starts: serviceAccountKey, needsRunningCluster: true},
	"rotate-serviceaccount-key-start-without-workers-rollout": {starts: serviceAccountKey, needsRunningCluster: true, withoutRollout: true, newer: true},
	"rotate-serviceaccount-key-complete":                      {completes: serviceAccountKey, needsRunningCluster: true},

	"rotate-etcd-encryption-key":          {starts: etcdKey, needsRunningCluster: true, waitsForEncryption: true},
	"rotate-etcd-encryption-key-start":    {starts: etcdKey, needsRunningCluster: true, waitsForEncryption: true, removedIn134: true},
	"rotate-etcd-encryption-key-complete": {completes: etcdKey, needsRunningCluster: true, removedIn134: true},
}

var operationNames = append(slices.Sorted(maps.Keys(knownOperations)), "rollout-workers=POOLS", "rotate-rollout-workers=POOLS")

func (o operation) rollsWorkers() bool {
	return strings.HasPrefix(o.name, constants.OperationRolloutWorkers) || strings.HasPrefix(o.name, constants.OperationRotateRolloutWorkers)
}

func (o operation) isRotation() bool {
	return o.starts != noCredentials || o.completes != noCredentials
}

func (o operation) isForAllCredentials() bool {
	return o.starts == allCredentials || o.completes == allCredentials
}

// includes says that an operation on all credentials starts or completes what a narrower one does.
func (o operation) includes(narrow operation) bool {
	if !o.isForAllCredentials() || narrow.isForAllCredentials() {
		return false
	}
	return o.starts.hasAny(narrow.starts) || o.completes.hasAny(narrow.completes)
}

// contradicts says that two operations start the same rotation in different ways.
func (o operation) contradicts(other operation) bool {
	if o.starts == etcdKey && other.starts == etcdKey {
		// This key has two operations of its own.
		return o.name != other.name
	}
	bothNeedRollout := (o.starts & other.starts).hasAny(needRollout)
	return bothNeedRollout && o.withoutRollout != other.withoutRollout
}

func (c *check) operations() {
	c.request(c.now, true)
	// No maintenance comes for a Shoot that is being deleted.
	c.request(c.atMaintenance, c.shoot.DeletionTimestamp == nil)
	c.operationsNowAndAtMaintenance()
}

func (c *check) request(r request, willRun bool) {
	if len(r.operations) == 0 {
		return
	}
	pools, machinesUnmanaged := poolsByName(c.pools()), c.bringsOwnMachines()
	for _, op := range r.operations {
		c.StopIfLate()
		c.operation(r.at, op)
		if op.exclusive && r.hasSeveral {
			c.Forbidden(ruleOperationConflict, r.at, "%s must be the annotation's only operation", op.name)
		}
		if op.rollsWorkers() && machinesUnmanaged {
			c.Forbidden(ruleOperation, r.at, "Gardener does not manage this Shoot's machines, so it cannot roll them; remove the operation")
		}
		if op.rollsWorkers() && willRun {
			c.rollout(r.at, op.name, pools)
		}
		if op.isRotation() && willRun {
			c.rotationState(r.at, op)
		}
	}
	c.contradictions(r)
	if first := r.operations[0]; r.hasSeveral || first.newer || first.rollsWorkers() {
		c.Forbidden(ruleLegacyOperation, r.at, "request one operation at a time, and none that defers or forces a rollout or renews garden tokens")
	}
}

func (c *check) contradictions(r request) {
	rotations := r.rotations()
	for i, a := range rotations {
		for _, b := range rotations[i+1:] {
			if a.contradicts(b) {
				c.Forbidden(ruleOperationConflict, r.at, "%s and %s start the same rotation in different ways; keep one", a.name, b.name)
			}
		}
	}
}

func (c *check) operation(at *field.Path, op operation) {
	if _, known := knownOperations[op.name]; !known && !op.rollsWorkers() {
		c.NotSupported(ruleOperation, at, "%.80q is not an operation; %s", op.name, suggest.Choice(op.name, operationNames))
	}
	if op.removedIn134 {
		if mayBeOlder := c.version.before(34) || c.version.pending; mayBeOlder {
			c.Invalid(ruleDeprecated, at, "%s is refused from Kubernetes 1.34 on; use rotate-etcd-encryption-key", op.name)
		} else {
			c.Forbidden(ruleOperation, at, "%s exists only before Kubernetes 1.34; use rotate-etcd-encryption-key", op.name)
		}
	}
	if needsCluster := op.needsRunningCluster || op.rollsWorkers(); needsCluster && isHibernated(c.shoot) {
		c.Forbidden(ruleHibernatedOperation, at, "%.80s needs a running cluster; wake the Shoot up first", op.name)
	}
	if op.waitsForEncryption && !encryptsWhatItShould(c.shoot) && c.statusKnown(at) {
		c.Forbidden(ruleRotationState, at, "%s must wait until status.credentials.encryptionAtRest lists the resources that the spec does", op.name)
	}
}

func (c *check) operationsNowAndAtMaintenance() {
	if len(c.atMaintenance.operations) == 0 {
		return
	}
	if sets.New(c.now.operations...).HasAny(c.atMaintenance.operations...) {
		c.Forbidden(ruleOperationConflict, c.metaAt.Child("annotations"), "an operation is requested both now and at the next maintenance; keep one of the two")
	}
	rotationsLater := c.atMaintenance.rotations()
	for _, now := range c.now.rotations() {
		for _, later := range rotationsLater {
			if now.includes(later) || later.includes(now) {
				c.Forbidden(ruleOperationConflict, c.now.at, "%s overlaps %s, which the next maintenance will run; keep one", now.name, later.name)
			}
		}
	}
}
