package gardenlet

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var metadataRules = []*validators.Rule{ruleMetadata, ruleNamespace, ruleOperation}

var ruleMetadata = &validators.Rule{
	ID:      "gardenlet/metadata",
	Summary: "Names, labels, annotations and the rest of the metadata are valid, in templates too.",
	Refuses: []validators.Example{
		{Change: "seedConfig.metadata.labels: {environment: not live}", Field: "seedConfig.metadata.labels"},
		{Base: sampleSeed, Change: "metadata.name: aws.eu1", Field: "metadata.name"},
	},
	Accepts: []validators.Example{{Change: "seedConfig.metadata.labels: {environment: live}"}},
}

var ruleNamespace = &validators.Rule{
	ID:      "gardenlet/namespace",
	Summary: "A Gardenlet or ManagedSeedSet is in the namespace garden.",
	Refuses: []validators.Example{{Base: sampleGardenlet, Change: "metadata.namespace: default", Field: "metadata.namespace"}},
	Accepts: []validators.Example{{Base: sampleGardenlet, As: validators.AsManifest, Change: "metadata.namespace: null"}},
}

// metadataPolicy is what one kind demands of its metadata.
type metadataPolicy struct {
	name fields.Form
	// outsideGarden is the type of the finding for another namespace than garden, if that is one.
	outsideGarden field.ErrorType
	// operations is nil if the kind takes any.
	operations []string
}

func (c check) metadata(policy metadataPolicy, write validators.Metadata) {
	metadata.Contents(c.Check, ruleMetadata, write)
	gardener.Name(c.Check, ruleMetadata, write, policy.name, policy.name)
	if c.WritesStatus() {
		return
	}
	at := c.root().Child("metadata")
	if policy.outsideGarden != "" && write.Meta.Namespace != constants.GardenNamespace {
		at.Under(ruleNamespace).Child("namespace").Report(policy.outsideGarden, "must be %s", constants.GardenNamespace)
	}
	if policy.operations != nil {
		knownOperation(at.Under(ruleOperation), write.Meta, policy.operations)
	}
}

var ruleOperation = &validators.Rule{
	ID:      "gardenlet/operation",
	Summary: "The gardener.cloud/operation annotation names an operation of that kind, and does not replace a pending one.",
	Refuses: []validators.Example{
		{Base: sampleSeed, Change: "metadata.annotations: {gardener.cloud/operation: retry}", Field: "metadata.annotations[gardener.cloud/operation]"},
		{
			Base: sampleSeed, As: validators.AsUpdate,
			Before: "metadata.annotations: {gardener.cloud/operation: renew-kubeconfig}",
			Change: "metadata.annotations: {gardener.cloud/operation: renew-garden-access-secrets}",
			Field:  "metadata.annotations[gardener.cloud/operation]",
		},
	},
	Accepts: []validators.Example{{Base: sampleSeed, Change: "metadata.annotations: {gardener.cloud/operation: reconcile}"}},
}

func knownOperation(at fields.Field, meta *metav1.ObjectMeta, known []string) {
	if operation := meta.Annotations[constants.GardenerOperation]; operation != "" {
		fields.OneOf(at.Child("annotations").Key(constants.GardenerOperation), &operation, known...)
	}
}

// pendingOperation wants an update not to replace one operation with another.
func pendingOperation[Spec any](c check, write validators.Metadata, spec, oldSpec *Spec) {
	requested, pending := write.Meta.Annotations[constants.GardenerOperation], write.OldMeta.Annotations[constants.GardenerOperation]
	if requested == "" || pending == "" || requested == pending {
		return
	}
	// Gardener takes a request to reconcile off again at once, unless the update starts a reconciliation anyway.
	startsDeletion := write.OldMeta.DeletionTimestamp == nil && write.Meta.DeletionTimestamp != nil
	if requested == constants.GardenerOperationReconcile && !startsDeletion && fields.Same(spec, oldSpec) {
		return
	}
	at := metadata.Path.Child("annotations").Key(constants.GardenerOperation)
	c.Forbidden(ruleOperation, at, "%q is still pending; wait until Gardener has removed it", pending)
}
