package gardenlet

import (
	"cmp"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var metadataRules = []*validators.Rule{ruleMetadata, ruleNamespace, ruleOperation, ruleStatus}

var (
	ruleMetadata = &validators.Rule{
		ID:      "gardenlet/metadata",
		Summary: "Names, labels, annotations and the rest of the metadata are valid, in templates too.",
		Refuses: []validators.Example{
			{Change: "seedConfig.metadata.labels: {environment: not live}", Field: "seedConfig.metadata.labels"},
			{Base: sampleSeed, Change: "metadata.name: aws.eu1", Field: "metadata.name"},
		},
		Accepts: []validators.Example{{Change: "seedConfig.metadata.labels: {environment: live}"}},
	}
	ruleNamespace = &validators.Rule{
		ID:      "gardenlet/namespace",
		Summary: "A Gardenlet or ManagedSeedSet is in the namespace garden.",
		Refuses: []validators.Example{{Base: sampleGardenlet, Change: "metadata.namespace: default", Field: "metadata.namespace"}},
		Accepts: []validators.Example{{Base: sampleGardenlet, As: validators.AsManifest, Change: "metadata.namespace: null"}},
	}
	ruleOperation = &validators.Rule{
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
	ruleStatus = &validators.Rule{
		ID:      "gardenlet/status",
		Summary: "A Seed keeps its cluster identity, and the counters in a status are in range.",
		Refuses: []validators.Example{
			{Base: sampleSeed, As: validators.AsStatusUpdate, Before: "status.clusterIdentity: eu1", Change: "status.clusterIdentity: eu2", Field: "status.clusterIdentity"},
			{Base: sampleManagedSeedSet, As: validators.AsStatusUpdate, Change: "status: {replicas: 1, readyReplicas: 2}", Field: "status.readyReplicas"},
		},
		Accepts: []validators.Example{{Base: sampleSeed, As: validators.AsStatusUpdate, Change: "status.clusterIdentity: eu1"}},
	}
)

var metadataPath, specPath, statusPath = field.NewPath("metadata"), field.NewPath("spec"), field.NewPath("status")

// metadataPolicy is what one kind demands of its metadata.
type metadataPolicy struct {
	name       apivalidation.ValidateNameFunc
	namespaced bool
	// outsideGarden is the type of the finding for another namespace than garden, if that is one.
	outsideGarden field.ErrorType
	// operations is nil if the kind takes any.
	operations []string
}

// metadata first completes meta as the API server would. old may be nil.
func (c check) metadata(policy metadataPolicy, meta, old *metav1.ObjectMeta) {
	c.completeMetadata(policy, meta, old)
	if old != nil {
		gardener.LibraryErrors(c.Check, ruleMetadata, apivalidation.ValidateObjectMetaUpdate(meta, old, metadataPath)...)
	}
	if c.isStatusUpdate() {
		gardener.LibraryErrors(c.Check, ruleMetadata, apivalidation.ValidateObjectMeta(meta, policy.namespaced, storableName, metadataPath)...)
		return
	}
	gardener.LibraryErrors(c.Check, ruleMetadata, apivalidation.ValidateObjectMeta(meta, policy.namespaced, policy.name, metadataPath)...)
	if policy.outsideGarden != "" && meta.Namespace != constants.GardenNamespace {
		c.Report(ruleNamespace, policy.outsideGarden, metadataPath.Child("namespace"), "must be %s", constants.GardenNamespace)
	}
	if policy.operations != nil {
		c.operation(ruleOperation, metadataPath, meta, policy.operations)
	}
}

// storableName is what the API server asks of every name.
func storableName(name string, isPrefix bool) []string {
	if isPrefix {
		return content.IsPathSegmentPrefix(name)
	}
	return content.IsPathSegmentName(name)
}

// generateName stands in for the API server, which cuts the prefix and adds five characters.
func generateName(meta *metav1.ObjectMeta) {
	const longestPrefix = 58
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestPrefix)] + "xxxxx"
	}
}

func (c check) completeMetadata(policy metadataPolicy, meta, old *metav1.ObjectMeta) {
	meta.Generation = 1
	if !policy.namespaced {
		meta.Namespace = ""
	}
	if old == nil {
		generateName(meta)
		if c.Manifest && policy.namespaced {
			meta.Namespace = cmp.Or(meta.Namespace, constants.GardenNamespace)
		}
		return
	}

	if old.Name == "" {
		generateName(meta)
		generateName(old)
	}
	if !policy.namespaced {
		old.Namespace = ""
	} else if c.Manifest {
		meta.Namespace = cmp.Or(meta.Namespace, old.Namespace, constants.GardenNamespace)
		old.Namespace = cmp.Or(old.Namespace, meta.Namespace)
	}
	old.Generation, meta.ResourceVersion = meta.Generation, "1"
	meta.UID = cmp.Or(meta.UID, old.UID)
	old.UID = cmp.Or(old.UID, meta.UID)
	meta.CreationTimestamp = old.CreationTimestamp
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
}

func (c check) templateMetadata(at *field.Path, meta *metav1.ObjectMeta) {
	c.labels(ruleMetadata, at.Child("labels"), meta.Labels)
	c.annotations(ruleMetadata, at.Child("annotations"), meta.Annotations)
}

func (c check) operation(rule *validators.Rule, at *field.Path, meta *metav1.ObjectMeta, known []string) {
	if operation := meta.Annotations[constants.GardenerOperation]; operation != "" {
		gardener.OneOf(c.Check, rule, at.Child("annotations").Key(constants.GardenerOperation), operation, known...)
	}
}

// pendingOperation wants an update not to replace one operation with another.
func pendingOperation[Spec any](c check, meta, oldMeta *metav1.ObjectMeta, spec, oldSpec *Spec) {
	requested, pending := meta.Annotations[constants.GardenerOperation], oldMeta.Annotations[constants.GardenerOperation]
	if requested == "" || pending == "" || requested == pending {
		return
	}
	// Gardener takes a request to reconcile off again at once, unless the update starts a reconciliation anyway.
	startsDeletion := oldMeta.DeletionTimestamp == nil && meta.DeletionTimestamp != nil
	if requested == constants.GardenerOperationReconcile && !startsDeletion && equality.Semantic.DeepEqual(spec, oldSpec) {
		return
	}
	c.Forbidden(ruleOperation, metadataPath.Child("annotations").Key(constants.GardenerOperation), "%q is still pending; wait until Gardener has removed it", pending)
}

// metadataOf returns nil for a nil object.
func metadataOf[T any, P interface {
	*T
	metav1.ObjectMetaAccessor
}](object P) *metav1.ObjectMeta {
	if object == nil {
		return nil
	}
	meta, _ := object.GetObjectMeta().(*metav1.ObjectMeta)
	return meta
}
