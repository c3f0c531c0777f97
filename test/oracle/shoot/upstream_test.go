// Package shoot compares the shoot validator with Gardener's own strategies.
package shoot

import (
	"context"
	"errors"
	"fmt"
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
	gatevalidation "github.com/gardener/gardener/pkg/utils/validation/features"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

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

	var errs field.ErrorList
	switch {
	case old == nil:
		strategy.PrepareForCreate(ctx, shoot)
		errs = strategy.Validate(ctx, shoot)
	case review.SubResource == validators.StatusSubResource:
		statusStrategy.PrepareForUpdate(ctx, shoot, old)
		return statusStrategy.ValidateUpdate(ctx, shoot, old), nil
	default:
		strategy.PrepareForUpdate(ctx, shoot, old)
		errs = strategy.ValidateUpdate(ctx, shoot, old)
	}
	if review.Operation == validators.Stored {
		errs = append(errs, statusStrategy.ValidateUpdate(ctx, shoot, old)...)
	}
	return withEveryVPAGate(errs, &shoot.Spec, field.NewPath("spec")), nil
}

// readShoot decodes, defaults and converts. What a server draws at random is fixed.
func readShoot(document []byte, old *core.Shoot) (*core.Shoot, error) {
	var versioned v1beta1.Shoot
	if err := json.Unmarshal(document, &versioned); err != nil {
		return nil, err
	}
	if versioned.Name == "" && versioned.GenerateName != "" {
		versioned.Name = fmt.Sprintf("%.58sabcde", versioned.GenerateName)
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
	return withEveryVPAGate(errs, &set.Spec.ShootTemplate.Spec, field.NewPath("spec", "shootTemplate", "spec")), nil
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

// withEveryVPAGate asks about each gate, since Gardener names one unknown gate at random.
func withEveryVPAGate(errs field.ErrorList, spec *core.ShootSpec, specAt *field.Path) field.ErrorList {
	at := specAt.Child("kubernetes", "verticalPodAutoscaler", "featureGates")
	for _, err := range errs {
		if strings.HasPrefix(err.Field, at.String()) {
			for name := range spec.Kubernetes.VerticalPodAutoscaler.FeatureGates {
				errs = append(errs, gatevalidation.ValidateVpaFeatureGates(map[string]bool{name: true}, at)...)
			}
			break
		}
	}
	return errs
}
