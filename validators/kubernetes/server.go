package kubernetes

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/operation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/apis/apps"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/fieldgate/fieldgate/validators"
)

// server takes objects of one kind through the steps of kube-apiserver's write path.
// It calls the parts of rest.BeforeCreate and rest.BeforeUpdate, since those join all errors
// into one text, at a cost that grows with the square of their number.
type server struct {
	*api
	strategies
	// step is called between the steps, none of which can be interrupted.
	step func()
}

// answer is what the server says of a write.
type answer struct {
	errors   field.ErrorList
	warnings []string
	// isPartial says that the errors kept the object from being validated, and lacksWarnings
	// that they kept the warnings from being asked for.
	isPartial, lacksWarnings bool
}

func metaOf(object runtime.Object) *metav1.ObjectMeta {
	return object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}

// toInternal sets an object's defaults, and converts a copy of it to the type that strategies take.
func (s server) toInternal(versioned runtime.Object) (runtime.Object, error) {
	versioned = versioned.DeepCopyObject()
	s.scheme.Default(versioned)
	return s.scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner)
}

func (s server) toVersioned(internal runtime.Object) (runtime.Object, error) {
	return s.scheme.ConvertToVersion(internal, s.typed.GroupVersion())
}

// create leaves the object as it would be stored. Prepared says that a server has made it so before.
func (s server) create(ctx context.Context, object runtime.Object, prepared bool) answer {
	ctx = asRequest(ctx, s.typed, metaOf(object).Namespace, "")
	if service, is := object.(*core.Service); is {
		if err := allocate(ctx, service, nil); err != nil {
			return stoppedBy(err)
		}
	}
	// A Pod's matchLabelKeys would be added to its selectors a second time, which is refused.
	if _, isPod := object.(*core.Pod); !isPod || !prepared {
		s.main.PrepareForCreate(ctx, object)
	}
	s.step()
	errs := rest.ValidateCreate(ctx, object, boundedCreate{s.main, bounded{s.main, s.step}})
	s.step()
	return answerOf(object, errs, func() []string { return s.main.WarningsOnCreate(ctx, object) })
}

// update changes both objects.
func (s server) update(ctx context.Context, object, old runtime.Object, subresource string) answer {
	ctx = asRequest(ctx, s.typed, metaOf(object).Namespace, subresource)
	switch old := old.(type) {
	case *core.Service:
		if subresource != "" {
			break
		}
		if err := allocate(ctx, object.(*core.Service), old); err != nil {
			return stoppedBy(err)
		}
	case *core.PersistentVolumeClaim:
		persistentvolumeclaim.NormalizeDataSources(&old.Spec)
	}
	strategy := s.strategyFor(subresource)
	strategy.PrepareForUpdate(ctx, object, old)
	s.step()
	errs := rest.ValidateUpdate(ctx, object, old, boundedUpdate{strategy, bounded{strategy, s.step}})
	s.step()
	return answerOf(object, errs, func() []string { return strategy.WarningsOnUpdate(ctx, object, old) })
}

// strategyFor is nil if the kind has no such subresource.
func (s server) strategyFor(subresource string) rest.RESTUpdateStrategy {
	switch subresource {
	case "":
		return s.main
	case validators.StatusSubResource:
		return s.status
	default:
		return s.others[subresource]
	}
}

// answerOf asks for warnings even after errors, which may be exempt. The server does not, so
// the code for warnings may trip over an invalid object, and logs each malformed address.
func answerOf(object runtime.Object, errs field.ErrorList, warnings func() []string) (said answer) {
	if set, is := object.(*apps.StatefulSet); is {
		placeVolumeErrors(errs, set)
	}
	if said.errors = errs; len(errs) > 0 {
		defer func() { _ = recover() }()
	}
	said.lacksWarnings = true
	if len(errs) <= manyErrors && !slices.ContainsFunc(errs, isAboutAnAddress) {
		said.warnings, said.lacksWarnings = warnings(), false
	}
	return said
}

func isAboutAnAddress(err *field.Error) bool {
	return strings.Contains(err.Detail, "IP address") || strings.Contains(err.Detail, "CIDR")
}

// stoppedBy is the answer of a step that comes before validation.
func stoppedBy(err error) answer { return answer{errors: causesOf(err), isPartial: true} }

// causesOf keeps the values that the messages quote, which are never secret: only a Service's
// addresses and ports, and the selectors of retired versions, can fail before validation.
func causesOf(err error) field.ErrorList {
	var status *apierrors.StatusError
	if !errors.As(err, &status) || !apierrors.IsInvalid(err) {
		return field.ErrorList{field.Invalid(nil, nil, err.Error())}
	}
	var errs field.ErrorList
	for _, cause := range status.ErrStatus.Details.Causes {
		kind := field.ErrorType(cause.Type)
		errs = append(errs, &field.Error{Type: kind, Field: cause.Field, Detail: strings.TrimPrefix(cause.Message, kind.String()+": ")})
	}
	return errs
}

// manyErrors is the most hand-written errors that are compared with the declarative ones,
// which the server does in pairs. Beyond it, warnings are left out too.
const manyErrors = 200

// bounded is a strategy's declarative validation, if it has any.
type bounded struct {
	strategy runtime.ObjectTyper
	step     func()
}

type boundedCreate struct {
	rest.RESTCreateStrategy
	bounded
}

type boundedUpdate struct {
	rest.RESTUpdateStrategy
	bounded
}

func (b bounded) ValidateDeclaratively(ctx context.Context, object, old runtime.Object, errs field.ErrorList, op operation.Type, _ rest.DeclarativeValidationConfig) field.ErrorList {
	declarative, has := b.strategy.(rest.DeclarativeValidationStrategy)
	if !has {
		return errs
	}
	b.step()
	var apart field.ErrorList
	if len(errs) > manyErrors {
		apart, errs = errs, nil
	}
	return append(apart, declarative.ValidateDeclaratively(ctx, object, old, errs, op, declarative.DeclarativeValidationConfig(ctx, object, old))...)
}

func (bounded) DeclarativeValidationConfig(context.Context, runtime.Object, runtime.Object) rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{}
}
