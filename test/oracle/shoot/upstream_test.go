// Package shoot compares the shoot validator with Gardener's own strategies.
package shoot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gardener/gardener/pkg/api"
	setvalidation "github.com/gardener/gardener/pkg/api/seedmanagement/validation"
	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/seedmanagement"
	"github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	registry "github.com/gardener/gardener/pkg/apiserver/registry/core/shoot"
	"github.com/gardener/gardener/pkg/features"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/klog/v2"

	"github.com/fieldgate/fieldgate/validators"
)

var (
	strategy       = registry.NewStrategy(0)
	statusStrategy = registry.NewStatusStrategy()

	errPanicked = errors.New("upstream panicked")
)

func TestMain(m *testing.M) {
	if err := features.DefaultFeatureGate.Add(features.AllFeatureGates); err != nil {
		panic(err)
	}
	m.Run()
}

// upstream is Gardener's verdict. A stored object is judged as an update that changes nothing.
func upstream(ctx context.Context, m mutant, review validators.Review) (errs field.ErrorList, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			errs, err = nil, fmt.Errorf("%w: %v", errPanicked, cause)
		}
	}()
	if err := features.DefaultFeatureGate.SetFromMap(map[string]bool{string(features.InPlaceNodeUpdates): m.inPlace}); err != nil {
		return nil, err
	}
	if review.Operation == validators.Stored {
		review.OldObject = review.Object
	}
	if m.inTemplate {
		return upstreamTemplate(review)
	}
	return upstreamShoot(ctx, review)
}

// upstreamShoot does what an API server does with a request, up to storing the object.
func upstreamShoot(ctx context.Context, review validators.Review) (field.ErrorList, error) {
	var old *core.Shoot
	var err error
	if review.Operation != validators.Create {
		if old, err = readShoot(review.OldObject, nil); err != nil {
			return nil, err
		}
		// Gardener stores no Shoot without this.
		registry.SyncDNSProviderCredentials(old)
	}
	shoot, err := readShoot(review.Object, old)
	if err != nil {
		return nil, err
	}
	replaceRepeatedOwners(shoot.OwnerReferences)

	if old == nil {
		rest.WipeObjectMetaSystemFields(shoot)
		rest.FillObjectMetaSystemFields(shoot)
		ctx = request.WithNamespace(ctx, cmp.Or(shoot.Namespace, metav1.NamespaceDefault))
		return causes(rest.BeforeCreate(strategy, ctx, shoot))
	}
	// BeforeUpdate logs each error that Gardener reports twice; the zero logger drops that.
	ctx = klog.NewContext(request.WithNamespace(ctx, cmp.Or(shoot.Namespace, old.Namespace)), klog.Logger{})
	var ofSpec, ofStatus error
	if review.SubResource == validators.StatusSubResource || review.Operation == validators.Stored {
		ofStatus = rest.BeforeUpdate(statusStrategy, ctx, shoot.DeepCopy(), old.DeepCopy())
	}
	if review.SubResource == "" {
		ofSpec = rest.BeforeUpdate(strategy, ctx, shoot, old)
	}
	return causes(ofSpec, ofStatus)
}

// causes lists the field errors of refusals. Any other error is returned.
func causes(refusals ...error) (field.ErrorList, error) {
	var errs field.ErrorList
	for _, refusal := range refusals {
		if refusal == nil {
			continue
		}
		var status *apierrors.StatusError
		if !errors.As(refusal, &status) || !apierrors.IsInvalid(status) {
			return nil, refusal
		}
		for _, cause := range status.ErrStatus.Details.Causes {
			errs = append(errs, &field.Error{Type: field.ErrorType(cause.Type), Field: cause.Field, Detail: cause.Message})
		}
	}
	return errs, nil
}

// replaceRepeatedOwners stands in for the request handler, which drops them. A sound
// owner takes each one's place, so that paths keep their indexes.
func replaceRepeatedOwners(owners []metav1.OwnerReference) {
	for i := len(owners) - 1; i > 0; i-- {
		if slices.ContainsFunc(owners[:i], func(earlier metav1.OwnerReference) bool { return reflect.DeepEqual(earlier, owners[i]) }) {
			owners[i] = metav1.OwnerReference{APIVersion: "v1", Kind: "Secret", Name: "a", UID: "a"}
		}
	}
}

// readShoot decodes, defaults and converts. What a server draws at random is fixed.
func readShoot(document []byte, old *core.Shoot) (*core.Shoot, error) {
	var versioned v1beta1.Shoot
	if err := json.Unmarshal(document, &versioned); err != nil {
		return nil, err
	}
	if versioned.Name == "" && versioned.GenerateName != "" {
		versioned.Name = fmt.Sprintf("%.58sabcde", versioned.GenerateName)
		if old != nil {
			versioned.Name = old.Name
		}
	}
	drawsWindow := versioned.Spec.Maintenance == nil || versioned.Spec.Maintenance.TimeWindow == nil
	api.Scheme.Default(&versioned)
	var shoot core.Shoot
	if err := api.Scheme.Convert(&versioned, &shoot, nil); err != nil {
		return nil, err
	}
	if drawsWindow {
		shoot.Spec.Maintenance.TimeWindow = &core.MaintenanceTimeWindow{Begin: "000000+0000", End: "010000+0000"}
	}
	if drawsWindow && old != nil {
		old.Spec.Maintenance.TimeWindow = shoot.Spec.Maintenance.TimeWindow
	}
	return &shoot, nil
}

func upstreamTemplate(review validators.Review) (field.ErrorList, error) {
	set, err := readSet(review.Object)
	if err != nil {
		return nil, err
	}
	var all, errs field.ErrorList
	if review.Operation == validators.Create {
		all = setvalidation.ValidateManagedSeedSet(set)
	} else {
		old, err := readSet(review.OldObject)
		if err != nil {
			return nil, err
		}
		all = setvalidation.ValidateManagedSeedSetUpdate(set, old)
	}
	for _, err := range all {
		// The seed's template is another validator's.
		if !strings.HasPrefix(err.Field, "spec.template.") {
			errs = append(errs, err)
		}
	}
	return errs, nil
}

func readSet(document []byte) (*seedmanagement.ManagedSeedSet, error) {
	var versioned v1alpha1.ManagedSeedSet
	if err := json.Unmarshal(document, &versioned); err != nil {
		return nil, err
	}
	api.Scheme.Default(&versioned)
	var set seedmanagement.ManagedSeedSet
	return &set, api.Scheme.Convert(&versioned, &set, nil)
}
