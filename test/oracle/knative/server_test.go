package knative

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/klog/v2"
)

func TestMain(m *testing.M) {
	// The API server's library logs each error that two of its steps find.
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	m.Run()
}

// throughServer takes a write through the API server's steps between Knative's two
// webhooks, which complete and judge its metadata.
func (w write) throughServer(t testing.TB) []refusal {
	var oldNamespace string
	if w.old != nil {
		completeStored(w.old, w.object)
		oldNamespace = w.old.GetNamespace()
	}
	ctx := request.WithNamespace(t.Context(), cmp.Or(w.object.GetNamespace(), oldNamespace, metav1.NamespaceDefault))
	// The handlers rewrite these two before the registry sees them.
	w.object.SetManagedFields(nil)
	w.object.SetOwnerReferences(withoutCopies(w.object.GetOwnerReferences()))

	var err error
	if w.old == nil {
		rest.WipeObjectMetaSystemFields(w.object)
		rest.FillObjectMetaSystemFields(w.object)
		w.object.SetGeneration(1)
		if w.object.GetName() == "" && w.object.GetGenerateName() != "" {
			w.object.SetName(names.SimpleNameGenerator.GenerateName(w.object.GetGenerateName()))
		}
		err = rest.BeforeCreate(customResource{}, ctx, w.object)
	} else {
		err = rest.BeforeUpdate(customResource{}, ctx, w.object, w.old)
	}
	if err == nil {
		return nil
	}
	var status *apierrors.StatusError
	if !errors.As(err, &status) || !apierrors.IsInvalid(err) {
		t.Fatal(err)
	}
	var refusals []refusal
	for _, cause := range status.ErrStatus.Details.Causes {
		refusals = append(refusals, refusal{path: cause.Field, kind: field.ErrorType(cause.Type), message: cause.Message})
	}
	return refusals
}

// withoutCopies makes each copy of an owner a valid one that owns nothing. The server
// drops copies, but then the indexes of the others would not be the submitted ones.
func withoutCopies(owners []metav1.OwnerReference) []metav1.OwnerReference {
	kept := slices.Clone(owners)
	for i, owner := range owners {
		if slices.ContainsFunc(owners[:i], func(earlier metav1.OwnerReference) bool { return reflect.DeepEqual(earlier, owner) }) {
			kept[i] = metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: "copy", UID: "copy"}
		}
	}
	return kept
}

// completeStored gives an old object that no server has stored what one would have.
func completeStored(old, object resource) {
	old.SetUID(cmp.Or(old.GetUID(), "0b5c"))
	old.SetNamespace(cmp.Or(old.GetNamespace(), object.GetNamespace(), metav1.NamespaceDefault))
	old.SetGeneration(max(old.GetGeneration(), 1))
	old.SetCreationTimestamp(metav1.Unix(1, 0))
	if old.GetResourceVersion() == "" {
		object.SetResourceVersion("1")
	}
}

// customResource is the part of every custom resource's strategy that reads its metadata.
type customResource struct{ names.NameGenerator }

func (customResource) Validate(_ context.Context, object runtime.Object) field.ErrorList {
	return apivalidation.ValidateObjectMetaAccessor(object.(resource), true, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
}

func (customResource) ObjectKinds(object runtime.Object) ([]schema.GroupVersionKind, bool, error) {
	return []schema.GroupVersionKind{object.GetObjectKind().GroupVersionKind()}, false, nil
}

func (customResource) Recognizes(schema.GroupVersionKind) bool                          { return true }
func (customResource) NamespaceScoped() bool                                            { return true }
func (customResource) AllowCreateOnUpdate(context.Context) bool                         { return false }
func (customResource) AllowUnconditionalUpdate(context.Context) bool                    { return false }
func (customResource) Canonicalize(runtime.Object)                                      {}
func (customResource) PrepareForCreate(context.Context, runtime.Object)                 {}
func (customResource) PrepareForUpdate(_ context.Context, _, _ runtime.Object)          {}
func (customResource) WarningsOnCreate(context.Context, runtime.Object) []string        { return nil }
func (customResource) WarningsOnUpdate(_ context.Context, _, _ runtime.Object) []string { return nil }
func (customResource) ValidateUpdate(_ context.Context, _, _ runtime.Object) field.ErrorList {
	return nil
}
