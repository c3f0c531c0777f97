package shoot

import (
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var (
	rotationRules = []*validators.Rule{ruleRotationState, ruleRolloutPools}

	ruleRotationState = &validators.Rule{
		ID:      "shoot/rotation-state",
		Summary: "A credential rotation starts on a settled Shoot, and completes once it is prepared.",
		Refuses: []validators.Example{
			{Change: operationPath + ": rotate-ca-start", Field: operationPath},
			{As: validators.AsUpdate, Before: reconciled, Change: operationPath + ": rotate-ca-complete", Field: operationPath},
			{As: validators.AsUpdate, Before: reconciled + "status.credentials.rotation.serviceAccountKey.phase: Prepared", Change: operationPath + ": rotate-credentials-start", Field: operationPath},
		},
		Accepts: []validators.Example{
			{As: validators.AsUpdate, Before: reconciled, Change: operationPath + ": rotate-credentials-start"},
			{As: validators.AsUpdate, Before: "status.lastOperation: {type: Restore, state: Succeeded}", Change: operationPath + ": rotate-ca-start"},
			{As: validators.AsUpdate, Before: reconciled + "status.credentials.rotation.certificateAuthorities.phase: Prepared", Change: operationPath + ": rotate-ca-complete"},
		},
	}
	ruleRolloutPools = &validators.Rule{
		ID:      "shoot/rollout-pools",
		Summary: "An operation that rolls workers names existing pools that can be rolled, each once.",
		Refuses: []validators.Example{
			{Change: operationPath + ": rollout-workers=gpu", Field: operationPath},
			{Change: operationPath + ": rollout-workers=*,batch", Field: operationPath},
		},
		Accepts: []validators.Example{{Change: operationPath + ": rollout-workers=general,batch"}, {Change: operationPath + ": rollout-workers=*"}},
	}
)

// credentials is a set of those that rotate in two phases.
type credentials uint8

const (
	authorities credentials = 1 << iota
	serviceAccountKey
	etcdKey

	noCredentials  credentials = 0
	allCredentials             = authorities | serviceAccountKey | etcdKey
	// needRollout are those whose rotation replaces the workers.
	needRollout = authorities | serviceAccountKey
)

func (set credentials) hasAny(others credentials) bool {
	return set&others != 0
}

// rotation returns the status field and the phase of one credential's rotation.
func (c *check) rotation(of credentials) (string, v1beta1.CredentialsRotationPhase) {
	status := valueOf(valueOf(c.shoot.Status.Credentials).Rotation)
	switch of {
	case authorities:
		return "certificateAuthorities", valueOf(status.CertificateAuthorities).Phase
	case serviceAccountKey:
		return "serviceAccountKey", valueOf(status.ServiceAccountKey).Phase
	default:
		return "etcdEncryptionKey", valueOf(status.ETCDEncryptionKey).Phase
	}
}

func (c *check) phase(of credentials) v1beta1.CredentialsRotationPhase {
	_, phase := c.rotation(of)
	return phase
}

func (c *check) isRotating(of credentials) bool {
	return c.phase(of) != "" && c.phase(of) != v1beta1.RotationCompleted
}

// isReadyForRotation says that the cluster exists, and is not moving or going away.
func (c *check) isReadyForRotation() bool {
	switch last := valueOf(c.shoot.Status.LastOperation); last.Type {
	case v1beta1.LastOperationTypeCreate, v1beta1.LastOperationTypeRestore:
		return last.State == v1beta1.LastOperationStateSucceeded
	default:
		return last.Type == v1beta1.LastOperationTypeReconcile
	}
}

func (c *check) rotationState(at *field.Path, op operation) {
	if !c.statusKnown(at) {
		return
	}
	if op.completes == allCredentials && !c.version.before(34) {
		// From 1.34 on, the rotation of the etcd key completes by itself.
		op.completes = authorities | serviceAccountKey
	}
	if op.starts != noCredentials && !c.isReadyForRotation() {
		c.Forbidden(ruleRotationState, at, "%s must wait until the Shoot is created, and is neither migrating nor being deleted", op.name)
	}
	if op.starts.hasAny(needRollout) && len(c.pendingPools()) > 0 {
		c.Forbidden(ruleRotationState, at, "%s must wait for the in-place updates in status.inPlaceUpdates to finish", op.name)
	}
	for _, one := range []credentials{authorities, serviceAccountKey, etcdKey} {
		what, phase := c.rotation(one)
		if op.starts.hasAny(one) && c.isRotating(one) {
			c.Forbidden(ruleRotationState, at, "%s must wait for the %s rotation, now %.40q, to be Completed", op.name, what, phase)
		}
		if op.completes.hasAny(one) && phase != v1beta1.RotationPrepared {
			c.Forbidden(ruleRotationState, at, "%s needs the %s rotation to be Prepared; its phase is %.40q", op.name, what, phase)
		}
	}
}

func (c *check) rollout(at *field.Path, operation string, pools map[string]*v1beta1.Worker) {
	verb, manual := constants.OperationRotateRolloutWorkers, strings.HasPrefix(operation, constants.OperationRolloutWorkers)
	const waiting = v1beta1.RotationWaitingForWorkersRollout
	if manual {
		verb = constants.OperationRolloutWorkers
	} else if c.phase(authorities) != waiting && c.phase(serviceAccountKey) != waiting && c.statusKnown(at) {
		c.Forbidden(ruleRotationState, at, "%s needs a rotation in the phase %s; use rollout-workers otherwise", verb, waiting)
	}

	names := strings.Split(strings.TrimPrefix(operation, verb+"="), ",")
	everyPool := manual && len(names) == 1 && names[0] == "*"
	if everyPool {
		names = names[:0]
		for i := range c.pools() {
			names = append(names, c.pools()[i].Name)
		}
	}
	seen := fields.Seen{}
	for _, name := range names {
		if name == "" && !everyPool {
			c.Required(ruleRolloutPools, at, "has an empty pool name; write %s=POOL,POOL", verb)
		}
		if name == "*" && manual {
			c.Forbidden(ruleRolloutPools, at, "* stands for all pools, so it must stand alone")
		}
		if seen.Repeats(name) {
			c.Duplicate(ruleRolloutPools, at, "names the pool %.80q twice; name each once", name)
		}
		if pool := pools[name]; pool == nil {
			c.Invalid(ruleRolloutPools, at, "there is no pool %.80q; write %s=POOL,POOL with names from spec.provider.workers", name, verb)
		} else if manual && updatesInPlace(pool) {
			c.Invalid(ruleRolloutPools, at, "the pool %.80q updates in place; name only pools with AutoRollingUpdate", name)
		}
	}
}
