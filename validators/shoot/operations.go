package shoot

import (
	"maps"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const (
	operationPath            = "metadata.annotations[" + constants.GardenerOperation + "]"
	maintenanceOperationPath = "metadata.annotations[" + constants.GardenerMaintenanceOperation + "]"
)

var (
	ruleOperation = &validators.Rule{
		ID:      "shoot/operation",
		Summary: "The operation annotations name operations that Gardener offers this Shoot.",
		Refuses: examples{set(operationPath, "restart"), given(reconciled, update(maintenanceOperationPath, "rotate-etcd-encryption-key-start"))},
		Accepts: examples{set(operationPath, "reconcile"), given(reconciled, update(maintenanceOperationPath, "rotate-etcd-encryption-key"))},
	}
	ruleOperationConflict = &validators.Rule{
		ID:      "shoot/operation-conflict",
		Summary: "Operations that are requested together neither repeat nor contradict each other.",
		Refuses: examples{
			set(operationPath, "retry;reconcile"),
			given(reconciled, update(operationPath, "rotate-ca-start;rotate-ca-start-without-workers-rollout")),
			given(reconciled+maintenanceOperationPath+": rotate-credentials-start", update(operationPath, "rotate-ca-start")),
		},
		Accepts: examples{given(reconciled, update(operationPath, "rotate-ca-start;rotate-ssh-keypair"))},
	}
	ruleLegacyOperation = &validators.Rule{
		ID:      "shoot/legacy-operation",
		Summary: "An annotation requests one operation, and none that staggers or forces the rollout of workers or renews garden tokens.",
		Why:     "Earlier Gardener releases knew no more than that.",
		Profile: validators.Strict,
		Refuses: examples{set(operationPath, "rollout-workers=batch"), set(operationPath, "reconcile;rotate-ssh-keypair")},
		Accepts: examples{set(operationPath, "rotate-ssh-keypair")},
	}
)

// operation is what the rules need to know of one.
type operation struct {
	// alone cannot share its annotation, and starts no reconciliation by itself.
	alone             bool
	starts, completes credentials
	// staggered leaves the workers' rollout to later operations.
	staggered bool
	// needsAwake cannot run on a hibernated Shoot.
	needsAwake bool
	// needsSettledEncryption waits for a change of the encrypted resources to finish.
	needsSettledEncryption bool
	// until134 is gone from Kubernetes 1.34 on.
	until134 bool
	// recent is unknown to the earlier releases that strict follows.
	recent bool
}

var knownOperations = map[string]operation{
	"maintain":              {alone: true},
	"retry":                 {alone: true},
	"force-in-place-update": {alone: true, recent: true},

	"reconcile":                        {},
	"rotate-ssh-keypair":               {},
	"rotate-observability-credentials": {},
	"renew-garden-access-secrets":      {recent: true},
	"renew-workload-identity-tokens":   {recent: true},

	"rotate-credentials-start":                         {starts: allCredentials, needsAwake: true, needsSettledEncryption: true},
	"rotate-credentials-start-without-workers-rollout": {starts: allCredentials, needsAwake: true, staggered: true, recent: true},
	"rotate-credentials-complete":                      {completes: allCredentials, needsAwake: true},

	"rotate-ca-start":                         {starts: authorities},
	"rotate-ca-start-without-workers-rollout": {starts: authorities, staggered: true, recent: true},
	"rotate-ca-complete":                      {completes: authorities},

	"rotate-serviceaccount-key-start":                         {starts: serviceAccountKey, needsAwake: true},
	"rotate-serviceaccount-key-start-without-workers-rollout": {starts: serviceAccountKey, needsAwake: true, staggered: true, recent: true},
	"rotate-serviceaccount-key-complete":                      {completes: serviceAccountKey, needsAwake: true},

	"rotate-etcd-encryption-key":          {starts: etcdKey, needsAwake: true, needsSettledEncryption: true},
	"rotate-etcd-encryption-key-start":    {starts: etcdKey, needsAwake: true, needsSettledEncryption: true, until134: true},
	"rotate-etcd-encryption-key-complete": {completes: etcdKey, needsAwake: true, until134: true},
}

func (o operation) isForAll() bool {
	return o.starts|o.completes == allCredentials
}

func (o operation) overlaps(other operation) bool {
	return o.starts&other.starts != 0 || o.completes&other.completes != 0
}

// contradicts says that two operations start the same rotation in different ways.
func (o operation) contradicts(other operation) bool {
	if o.starts == etcdKey && other.starts == etcdKey {
		return o.until134 != other.until134
	}
	return o.starts&other.starts&^etcdKey != 0 && o.staggered != other.staggered
}

// request is one of the two annotations.
type request struct {
	at *field.Path
	// operations has no repeats.
	operations []string
	// crowded says that the annotation has more than one entry.
	crowded bool
}

// rotations leaves out the operations that take arguments, so it is short.
func (r request) rotations() []string {
	return slices.DeleteFunc(slices.Clone(r.operations), func(name string) bool {
		return knownOperations[name].starts|knownOperations[name].completes == 0
	})
}

func (c *check) readOperations() {
	c.now, c.atMaintenance = c.readRequest(constants.GardenerOperation), c.readRequest(constants.GardenerMaintenanceOperation)
}

func (c *check) readRequest(key string) request {
	text := c.shoot.Annotations[key]
	if text == "" {
		return request{}
	}
	r, seen := request{at: c.metaAt.Child("annotations").Key(key), crowded: strings.Contains(text, ";")}, gardener.Seen{}
	for name := range strings.SplitSeq(text, ";") {
		if name = strings.TrimSpace(name); !seen.Repeats(name) {
			r.operations = append(r.operations, name)
		}
	}
	if c.old != nil {
		r.tidy()
	}
	return r
}

// tidy is the effect of Gardener writing the list back, which it does only in an update.
func (r *request) tidy() {
	r.crowded = len(r.operations) > 1
	if slices.Equal(r.operations, []string{""}) {
		r.operations = nil
	}
}

// consumeOperations drops those that Gardener acts on at once or finds redundant,
// and says whether any starts a reconciliation.
func (c *check) consumeOperations() bool {
	last := c.shoot.Status.LastOperation
	if last == nil {
		return false
	}
	if last.State == v1beta1.LastOperationStateFailed {
		retried := slices.Equal(c.now.operations, []string{constants.ShootOperationRetry})
		if retried {
			c.now.operations = nil
		}
		return retried
	}

	hasSSH := !c.workerless() && c.shoot.Spec.Provider.WorkersSettings.SSHAccess.Enabled
	rotations, reconciles := c.now.rotations(), false
	c.now.operations = slices.DeleteFunc(c.now.operations, func(name string) bool {
		if name == constants.ShootOperationRotateSSHKeypair && !hasSSH {
			return true
		}
		op, known := knownOperations[name]
		reconciles = reconciles || (known && !op.alone) || rollsOutWorkers(name)
		return name == constants.GardenerOperationReconcile ||
			slices.ContainsFunc(rotations, func(broad string) bool { return includes(knownOperations[broad], name) })
	})
	c.now.tidy()
	return reconciles
}

// includes says that an operation on all credentials does the named one's work.
func includes(broad operation, name string) bool {
	op := knownOperations[name]
	if !broad.isForAll() || op.isForAll() {
		return false
	}
	if name == constants.ShootOperationRotateSSHKeypair || name == constants.OperationRotateObservabilityCredentials {
		return broad.starts != 0
	}
	return broad.overlaps(op) && !broad.contradicts(op)
}

func (c *check) operations() {
	if len(c.now.operations)+len(c.atMaintenance.operations) == 0 || !c.offered(c.now) || !c.offered(c.atMaintenance) {
		return
	}
	c.conflicts()
	pools := poolsByName(c.pools())
	for _, r := range []request{c.now, c.atMaintenance} {
		// No maintenance comes for a Shoot that is being deleted.
		willRun := r.at == c.now.at || c.shoot.DeletionTimestamp == nil
		unsettled := !encryptsWhatItShould(c.shoot)
		for _, name := range r.operations {
			c.timely(r.at, name, unsettled)
			if willRun {
				c.rotationState(r.at, name)
				c.rollout(r.at, name, pools)
			}
			if r.crowded || knownOperations[name].recent || rollsOutWorkers(name) {
				c.Forbidden(ruleLegacyOperation, r.at, "request one operation at a time, and none that staggers or forces a rollout or renews garden tokens")
			}
		}
	}
}

// offered reports the first operation that makes the other checks moot.
func (c *check) offered(r request) bool {
	unmanaged := c.selfHosted() && !hasInfrastructure(c.shoot)
	for _, name := range r.operations {
		op, known := knownOperations[name]
		switch {
		case !known && !rollsOutWorkers(name):
			names := append(slices.Sorted(maps.Keys(knownOperations)), "rollout-workers=POOLS", "rotate-rollout-workers=POOLS")
			c.NotSupported(ruleOperation, r.at, "%.80q is not an operation; %s", name, suggest.Choice(name, names))
		case op.alone && r.crowded:
			c.Forbidden(ruleOperationConflict, r.at, "%s must be the annotation's only operation", name)
		case unmanaged && rollsOutWorkers(name):
			c.Forbidden(ruleOperation, r.at, "Gardener does not manage this Shoot's machines, so it cannot roll them; remove the operation")
		default:
			continue
		}
		return false
	}
	return true
}

func (c *check) conflicts() {
	if sets.New(c.now.operations...).HasAny(c.atMaintenance.operations...) {
		c.Forbidden(ruleOperationConflict, c.metaAt.Child("annotations"), "an operation is requested both now and at the next maintenance; keep one of the two")
	}
	for _, r := range []request{c.now, c.atMaintenance} {
		names := r.rotations()
		for i, a := range names {
			for _, b := range names[i+1:] {
				if knownOperations[a].contradicts(knownOperations[b]) {
					c.Forbidden(ruleOperationConflict, r.at, "%s and %s start the same rotation in different ways; keep one", a, b)
				}
			}
		}
	}
	later := c.atMaintenance.rotations()
	for _, a := range c.now.rotations() {
		for _, b := range later {
			if x, y := knownOperations[a], knownOperations[b]; x.overlaps(y) && x.isForAll() != y.isForAll() {
				c.Forbidden(ruleOperationConflict, c.now.at, "%s overlaps %s, which the next maintenance will run; keep one", a, b)
			}
		}
	}
}

func (c *check) timely(at *field.Path, name string, encryptionUnsettled bool) {
	op := knownOperations[name]
	if op.until134 && (c.version.before(34) || c.version.pending) {
		c.Invalid(ruleDeprecated, at, "%s is refused from Kubernetes 1.34 on; use rotate-etcd-encryption-key", name)
	} else if op.until134 {
		c.Forbidden(ruleOperation, at, "%s exists only before Kubernetes 1.34; use rotate-etcd-encryption-key", name)
	}
	if (op.needsAwake || rollsOutWorkers(name)) && isAsleep(c.shoot) {
		c.Forbidden(ruleHibernatedOperation, at, "%.80s needs a running cluster; wake the Shoot up first", name)
	}
	if op.needsSettledEncryption && encryptionUnsettled && c.statusKnown(at) {
		c.Forbidden(ruleRotationState, at, "%s must wait until status.credentials.encryptionAtRest lists the resources that the spec does", name)
	}
}
