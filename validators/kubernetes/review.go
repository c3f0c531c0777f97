package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// review is the judging of one object of a stored kind.
type review struct {
	*validators.Check
	server server
	// submitted has the Go type of the object's version, and no defaults.
	submitted runtime.Object
	locator   *apiserver.Locator
}

// Stand-ins for what a server makes up.
const (
	anyUID             = "00000000-0000-4000-8000-000000000000"
	anyResourceVersion = "1"
)

func (r *review) judge(ctx context.Context) (err error) {
	if r.server.strategyFor(r.SubResource) == nil {
		return fmt.Errorf("a %s has no subresource %q", r.Kind.Kind, r.SubResource)
	}
	if r.submitted, err = r.server.scheme.New(r.server.typed); err != nil {
		return err
	}
	if err := r.Decode(r.submitted); err != nil {
		return err
	}
	object, err := r.server.toInternal(r.submitted)
	if err != nil {
		return r.report(stoppedBy(err))
	}
	switch r.Operation {
	case validators.Create:
		return r.judgeCreate(ctx, object)
	case validators.Stored:
		return r.judgeStored(ctx, object)
	default:
		return r.judgeUpdate(ctx, object)
	}
}

func (r *review) prepareMetadata(ctx context.Context, object runtime.Object, old *metav1.ObjectMeta) validators.Metadata {
	kind := validators.Kind{
		ClusterScoped:        !r.server.main.NamespaceScoped(),
		NeedsResourceVersion: !r.server.strategyFor(r.SubResource).AllowUnconditionalUpdate(ctx),
	}
	r.dropRepeatedOwners(metaOf(object))
	return r.PrepareMetadata(kind, metaOf(object), old)
}

func (r *review) judgeCreate(ctx context.Context, object runtime.Object) error {
	meta := metaOf(object)
	// Admission gets an object after the server has prepared it.
	prepared, generation := !r.Manifest && meta.UID != "", meta.Generation
	r.prepareMetadata(ctx, object, nil)
	// It is for the strategy to count generations, and not every one does.
	meta.Generation = generation
	if !prepared {
		meta.UID = anyUID
	}
	return r.report(r.server.create(ctx, object, prepared))
}

// judgeStored finds the errors that would stop any update of the object. What only a create
// would be refused for is a fault that the server lets the object keep.
func (r *review) judgeStored(ctx context.Context, object runtime.Object) error {
	meta := metaOf(object)
	wasStored := meta.UID != ""
	r.prepareMetadata(ctx, object, nil)
	meta.UID, meta.ResourceVersion = cmp.Or(meta.UID, anyUID), cmp.Or(meta.ResourceVersion, anyResourceVersion)

	var errs field.ErrorList
	if _, hasStatus := jsonscan.Index(r.Object).Member("status"); hasStatus && r.server.status != nil {
		errs = r.server.update(ctx, object.DeepCopyObject(), object.DeepCopyObject(), validators.StatusSubResource).errors
	}
	anew := object.DeepCopyObject()
	if pod, is := anew.(*core.Pod); is && wasStored {
		// Only a subresource adds these.
		pod.Spec.EphemeralContainers = nil
	}
	created := r.server.create(ctx, anew, wasStored)
	if !wasStored {
		object, errs = anew, append(errs, created.errors...)
	}
	said := r.server.update(ctx, object.DeepCopyObject(), object, "")
	said.errors, said.warnings, said.lacksWarnings = append(errs, without(said.errors, errs)...), created.warnings, created.lacksWarnings
	said.isPartial = said.isPartial || created.isPartial && !wasStored
	r.reportErrors(r.AsRatcheted(), without(created.errors, said.errors))
	return r.report(said)
}

// without leaves out the errors about a value that one of the others is about, as a create and an
// update may word one fault differently. A refused change is a fault of its own.
func without(errs, others field.ErrorList) field.ErrorList {
	type value struct{ field, text string }
	faulty := map[value]bool{}
	for _, err := range others {
		faulty[value{err.Field, apiserver.BadText(err)}] = true
	}
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		return faulty[value{err.Field, apiserver.BadText(err)}] && apiserver.ClassOf(err) != apiserver.Immutable
	})
}

func (r *review) judgeUpdate(ctx context.Context, object runtime.Object) error {
	old, err := r.oldObject()
	if err != nil {
		return fmt.Errorf("oldObject: %w", err)
	}
	metadata := r.prepareMetadata(ctx, object, metaOf(old))
	switch {
	case r.SubResource == "" && metadata.OldIsManifest:
		return r.judgeSecondApply(ctx, object, old)
	case r.SubResource == "" && r.Manifest:
		return r.judgeApply(ctx, object, old)
	default:
		return r.report(r.server.update(ctx, object, old, r.SubResource))
	}
}

// oldObject may be in another version of the kind.
func (r *review) oldObject() (runtime.Object, error) {
	apiVersion, kind, err := jsonscan.TypeOf(r.OldObject)
	if err != nil {
		return nil, err
	}
	typed := r.server.typed
	if known := knownKinds().find(schema.FromAPIVersionAndKind(apiVersion, kind)); known != nil && known.scheme != nil {
		typed = known.typed
	}
	old, err := r.server.scheme.New(typed)
	if err != nil {
		return nil, err
	}
	if err := r.DecodeOld(old); err != nil {
		return nil, err
	}
	return r.server.toInternal(old)
}
