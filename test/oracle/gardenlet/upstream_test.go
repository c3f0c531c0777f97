// Package gardenlet compares the gardenlet validator with Gardener's own validation.
package gardenlet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/api"
	configvalidation "github.com/gardener/gardener/pkg/api/config/gardenlet/v1alpha1/validation"
	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apiserver/registry/core/seed"
	"github.com/gardener/gardener/pkg/apiserver/registry/seedmanagement/gardenlet"
	"github.com/gardener/gardener/pkg/apiserver/registry/seedmanagement/managedseed"
	"github.com/gardener/gardener/pkg/apiserver/registry/seedmanagement/managedseedset"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/fieldgate/fieldgate/validators"
)

// upstream gives Gardener's verdict. An error means that it could not decode the object.
type upstream func(validators.Review) (field.ErrorList, error)

// configDecoder is how a gardenlet reads its file.
var configDecoder = func() runtime.Decoder {
	scheme := runtime.NewScheme()
	utilruntime.Must(config.AddToScheme(scheme))
	return serializer.NewCodecFactory(scheme).UniversalDecoder()
}()

func judgeConfiguration(at *field.Path, text, oldText []byte) (field.ErrorList, error) {
	var cfg, old config.GardenletConfiguration
	if err := runtime.DecodeInto(configDecoder, text, &cfg); err != nil {
		return nil, err
	}
	errs := configvalidation.ValidateGardenletConfiguration(&cfg, at)
	if oldText == nil {
		return errs, nil
	}
	if err := runtime.DecodeInto(configDecoder, oldText, &old); err != nil {
		return nil, err
	}
	return append(errs, configvalidation.ValidateGardenletConfigurationUpdate(&cfg, &old, at)...), nil
}

func upstreamFile(review validators.Review) (field.ErrorList, error) {
	return judgeConfiguration(nil, review.Object, review.OldObject)
}

const configMapKey = "config.yaml"

func upstreamConfigMap(review validators.Review) (field.ErrorList, error) {
	var texts [2][]byte
	for i, object := range [][]byte{review.Object, review.OldObject} {
		if object != nil {
			var configMap corev1.ConfigMap
			if err := json.Unmarshal(object, &configMap); err != nil {
				return nil, err
			}
			texts[i] = []byte(configMap.Data[configMapKey])
		}
	}
	// Gardener never sees a ConfigMap's update, but refuses the Seed's if there is a Seed.
	if seed, old := registeredBy(texts[0]), registeredBy(texts[1]); seed == nil || old == nil || old.Name != seed.Name || !isAccepted(old) {
		texts[1] = nil
	}
	return judgeConfiguration(field.NewPath("data").Key(configMapKey), texts[0], texts[1])
}

// registeredBy returns the Seed that a gardenlet with this file creates, if any.
func registeredBy(text []byte) *v1beta1.Seed {
	var cfg config.GardenletConfiguration
	if runtime.DecodeInto(configDecoder, text, &cfg) != nil || cfg.SeedConfig == nil {
		return nil
	}
	return &v1beta1.Seed{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "Seed"},
		ObjectMeta: metav1.ObjectMeta{Name: cfg.SeedConfig.Name, Labels: cfg.SeedConfig.Labels, Annotations: cfg.SeedConfig.Annotations},
		Spec:       cfg.SeedConfig.Spec,
	}
}

func isAccepted(seed *v1beta1.Seed) bool {
	object, err := json.Marshal(seed)
	utilruntime.Must(err)
	errs, err := seeds.judge(validators.Review{Operation: validators.Create, Object: object})
	utilruntime.Must(err)
	return len(errs) == 0
}

// resource is a kind that Gardener's API server stores.
type resource struct {
	main interface {
		rest.RESTCreateStrategy
		rest.RESTUpdateStrategy
	}
	status rest.RESTUpdateStrategy
}

var (
	seeds           = resource{seed.NewStrategy(), seed.NewStatusStrategy()}
	gardenlets      = resource{gardenlet.NewStrategy(), gardenlet.NewStatusStrategy()}
	managedSeeds    = resource{managedseed.NewStrategy(), managedseed.NewStatusStrategy()}
	managedSeedSets = resource{managedseedset.NewStrategy(), managedseedset.NewStatusStrategy()}
)

// judge takes a write through the API server's own steps.
func (r resource) judge(review validators.Review) (field.ErrorList, error) {
	if review.Operation == validators.Stored {
		// What is wrong with a stored object is what would block writing it back.
		review.Operation, review.OldObject = validators.Update, review.Object
		errs, err := r.judge(review)
		review.SubResource = validators.StatusSubResource
		statusErrs, statusErr := r.judge(review)
		return append(errs, statusErrs...), errors.Join(err, statusErr)
	}
	object, err := runtime.Decode(api.Codecs.UniversalDecoder(), review.Object)
	if err != nil {
		return nil, err
	}
	metadata, err := meta.Accessor(object)
	if err != nil {
		return nil, err
	}
	generated := metadata.GetName() == "" && metadata.GetGenerateName() != ""
	sentAt := dropRepeatedOwners(metadata)
	if review.Operation == validators.Create {
		rest.WipeObjectMetaSystemFields(metadata)
		rest.FillObjectMetaSystemFields(metadata)
		if generated {
			metadata.SetName(r.main.GenerateName(metadata.GetGenerateName()))
		}
		ctx := request.WithNamespace(context.Background(), cmp.Or(metadata.GetNamespace(), "garden"))
		return causes(rest.BeforeCreate(r.main, ctx, object), sentAt)
	}
	old, err := runtime.Decode(api.Codecs.UniversalDecoder(), review.OldObject)
	if err != nil {
		return nil, err
	}
	// The URL of an update names the old object.
	if generated {
		metadata.SetName(old.(metav1.Object).GetName())
	}
	ctx := request.WithNamespace(context.Background(), cmp.Or(metadata.GetNamespace(), old.(metav1.Object).GetNamespace()))
	if review.SubResource == validators.StatusSubResource {
		return causes(rest.BeforeUpdate(r.status, ctx, object, old), sentAt)
	}
	return causes(rest.BeforeUpdate(r.main, ctx, object, old), sentAt)
}

// dropRepeatedOwners does as the API server's handlers do. It returns a way back to the paths that were sent.
func dropRepeatedOwners(metadata metav1.Object) *strings.Replacer {
	const path = "metadata.ownerReferences[%d]"
	var kept []metav1.OwnerReference
	var moves []string
	for i, owner := range metadata.GetOwnerReferences() {
		if !slices.ContainsFunc(kept, func(earlier metav1.OwnerReference) bool { return reflect.DeepEqual(earlier, owner) }) {
			moves, kept = append(moves, fmt.Sprintf(path, len(kept)), fmt.Sprintf(path, i)), append(kept, owner)
		}
	}
	metadata.SetOwnerReferences(kept)
	return strings.NewReplacer(moves...)
}

func causes(err error, sentAt *strings.Replacer) (field.ErrorList, error) {
	var refusal *apierrors.StatusError
	if !errors.As(err, &refusal) || !apierrors.IsInvalid(err) {
		return nil, err
	}
	var errs field.ErrorList
	for _, cause := range refusal.ErrStatus.Details.Causes {
		errs = append(errs, &field.Error{Type: field.ErrorType(cause.Type), Field: sentAt.Replace(cause.Field), Detail: cause.Message})
	}
	return errs, nil
}

// guarded turns a panic into an error.
func (u upstream) guarded(review validators.Review) (errs field.ErrorList, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return u(review)
}
