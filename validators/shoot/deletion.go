package shoot

import (
	"slices"
	"strconv"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	forceDeletionKey  = constants.AnnotationConfirmationForceDeletion
	forceDeletionPath = "metadata.annotations[" + forceDeletionKey + "]"
)

var (
	deletionRules = []*validators.Rule{ruleFinalizer, ruleForceDeletion, ruleFrozenSpec}

	ruleFinalizer = &validators.Rule{
		ID:      "shoot/reserved-finalizer",
		Summary: "A new Shoot has none of Gardener's own finalizers.",
		Refuses: []validators.Example{{Change: "metadata.finalizers: [gardener]", Field: "metadata.finalizers[0]"}},
		Accepts: []validators.Example{{Change: "metadata.finalizers: [example.com/backup]"}, {As: validators.AsStored, Change: "metadata.finalizers: [gardener]"}},
	}
	ruleForceDeletion = &validators.Rule{
		ID:      "shoot/force-deletion",
		Summary: "Deletion is forced only once it has begun and is stuck on an error of the user's, and stays forced.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Change: forceDeletionPath + `: "true"`, Field: forceDeletionPath},
			{As: validators.AsUpdate, Before: deleting, Change: forceDeletionPath + `: "true"`, Field: forceDeletionPath},
			{As: validators.AsUpdate, Before: deleting + forceDeletionPath + `: "true"`, Change: forceDeletionPath + ": null", Field: forceDeletionPath},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: deleting + "status.lastErrors: [{description: denied, codes: [ERR_INFRA_UNAUTHORIZED]}]", Change: forceDeletionPath + `: "true"`}},
	}
	ruleFrozenSpec = &validators.Rule{
		ID:      "shoot/change-during-deletion",
		Summary: "The spec stays as it is while the Shoot is being deleted.",
		Refuses: []validators.Example{{As: validators.AsUpdate, Before: deleting, Change: "spec.provider.workers[0].maximum: 20", Field: "spec"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: deleting, Change: "metadata.labels[team]: billing"}},
	}
)

var forcibleErrors = []v1beta1.ErrorCode{
	v1beta1.ErrorCleanupClusterResources, v1beta1.ErrorConfigurationProblem,
	v1beta1.ErrorInfraDependencies, v1beta1.ErrorInfraUnauthenticated, v1beta1.ErrorInfraUnauthorized,
}

func (c *check) finalizersOnCreate() {
	for i, name := range c.shoot.Finalizers {
		if name == v1beta1.GardenerName || name == constants.ReferenceProtectionFinalizerName {
			c.Forbidden(ruleFinalizer, c.metaAt.Child("finalizers").Index(i), "Gardener adds %q itself; leave it out of a new Shoot", name)
		}
	}
}

func forcesDeletion(shoot *v1beta1.Shoot) bool {
	if shoot == nil || shoot.Annotations[forceDeletionKey] == "" {
		return false
	}
	forced, err := strconv.ParseBool(shoot.Annotations[forceDeletionKey])
	return forced && err == nil
}

func (c *check) forcedDeletion() {
	forced := forcesDeletion(c.shoot)
	if forced == forcesDeletion(c.old) {
		return
	}
	at := c.metaAt.Child("annotations").Key(forceDeletionKey)
	stuck := slices.ContainsFunc(c.shoot.Status.LastErrors, func(last v1beta1.LastError) bool {
		return slices.ContainsFunc(last.Codes, func(code v1beta1.ErrorCode) bool { return slices.Contains(forcibleErrors, code) })
	})
	switch {
	case !forced:
		c.Forbidden(ruleForceDeletion, at, "a forced deletion cannot be taken back; keep the value \"true\"")
	case !c.statusKnown(at):
	case c.shoot.DeletionTimestamp == nil:
		c.Forbidden(ruleForceDeletion, at, "only a deletion that is under way can be forced; delete the Shoot first")
	case !stuck:
		c.Forbidden(ruleForceDeletion, at, "deletion can be forced only when status.lastErrors has one of %v", forcibleErrors)
	}
}

func (c *check) changesDuringDeletion() {
	if c.shoot.DeletionTimestamp != nil && !c.sameSpec() {
		c.Forbidden(ruleFrozenSpec, c.specAt, "the Shoot is being deleted, so only its metadata may change")
	}
}
