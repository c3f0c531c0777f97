package shoot

import (
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

// request is one of the two operation annotations, as Gardener reads it.
type request struct {
	at *field.Path
	// operations has no repeats.
	operations []operation
	// hasSeveral counts repeats too, unless Gardener has dropped them.
	hasSeveral bool
}

func (r request) isOnly(name string) bool {
	return len(r.operations) == 1 && r.operations[0].name == name
}

// rotations is a short list, however long the annotation is.
func (r request) rotations() []operation {
	return slices.DeleteFunc(slices.Clone(r.operations), func(op operation) bool { return !op.isRotation() })
}

// rewrite has the effect of Gardener writing the annotation back from the list.
func (r *request) rewrite() {
	r.hasSeveral = len(r.operations) > 1
	if r.isOnly("") {
		r.operations = nil
	}
}

func (c *check) readOperations() {
	c.now, c.atMaintenance = c.readRequest(constants.GardenerOperation), c.readRequest(constants.GardenerMaintenanceOperation)
}

func (c *check) readRequest(key string) request {
	text := c.shoot.Annotations[key]
	if text == "" {
		return request{}
	}
	r, seen := request{at: c.metaAt.Child("annotations").Key(key), hasSeveral: strings.Contains(text, ";")}, fields.Seen{}
	for name := range strings.SplitSeq(text, ";") {
		c.StopIfLate()
		if name = strings.TrimSpace(name); !seen.Repeats(name) {
			op := knownOperations[name]
			op.name = name
			r.operations = append(r.operations, op)
		}
	}
	if c.old != nil {
		r.rewrite()
	}
	return r
}

// dropHandledOperations drops those that Gardener acts on at once or finds redundant.
// It looks at them only in an update that starts no reconciliation by itself.
func (c *check) dropHandledOperations() {
	last := c.shoot.Status.LastOperation
	if len(c.now.operations) == 0 || last == nil || c.changeReconciles() {
		return
	}
	if last.State == v1beta1.LastOperationStateFailed {
		if c.now.isOnly(constants.ShootOperationRetry) {
			c.now.operations = nil
		}
		return
	}
	hasSSH, rotations := !c.workerless() && c.shoot.Spec.Provider.WorkersSettings.SSHAccess.Enabled, c.now.rotations()
	c.now.operations = slices.DeleteFunc(c.now.operations, func(op operation) bool {
		redundant := slices.ContainsFunc(rotations, func(broad operation) bool {
			return (broad.includes(op) && !broad.contradicts(op)) || (broad.starts == allCredentials && op.singlePhase)
		})
		return redundant || op.name == constants.GardenerOperationReconcile || (op.name == constants.ShootOperationRotateSSHKeypair && !hasSSH)
	})
	c.now.rewrite()
}
