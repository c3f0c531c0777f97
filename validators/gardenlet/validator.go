// Package gardenlet judges gardenlet configuration and Seeds by the rules of
// Gardener 1.155. It finds the configuration on its own, in a ConfigMap, and in a
// Gardenlet, ManagedSeed or ManagedSeedSet.
package gardenlet

import (
	"context"
	"fmt"
	"maps"
	"slices"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const configurationKind = "GardenletConfiguration"

type judge struct {
	version schema.GroupVersion
	run     func(check) error
}

var judges = map[schema.GroupKind]judge{
	{Group: config.GroupName, Kind: configurationKind}: {config.SchemeGroupVersion, check.file},
	{Kind: "ConfigMap"}:                                   {corev1.SchemeGroupVersion, check.configMap},
	{Group: v1beta1.GroupName, Kind: "Seed"}:              {v1beta1.SchemeGroupVersion, check.seed},
	{Group: management.GroupName, Kind: "Gardenlet"}:      {management.SchemeGroupVersion, check.gardenlet},
	{Group: management.GroupName, Kind: "ManagedSeed"}:    {management.SchemeGroupVersion, check.managedSeed},
	{Group: management.GroupName, Kind: "ManagedSeedSet"}: {management.SchemeGroupVersion, check.managedSeedSet},
}

type validator struct {
	gates map[string]gardener.Gate
	// gardenletGates names those of Gardener's own that a gardenlet knows.
	gardenletGates []string
	// alone gives verdicts whose findings are not to be reported.
	alone *validators.Set
}

type check struct {
	*validators.Check
	*validator
	ctx context.Context
}

// New returns the gardenlet validator.
func New() validators.Validator {
	v := &validator{gates: gardener.Gates()}
	v.gardenletGates = slices.DeleteFunc(slices.Sorted(maps.Keys(v.gates)), func(name string) bool { return !v.gates[name].Gardenlet })
	maps.Copy(v.gates, gardener.MustParseGates(libraryGates))
	var err error
	if v.alone, err = validators.NewSet(v); err != nil {
		panic(fmt.Sprintf("the gardenlet validator's own rules: %v", err))
	}
	return v
}

func (*validator) Describe() validators.Description {
	return validators.Description{
		Name:    "gardenlet",
		Summary: "Gardener Seeds, and gardenlet configuration in a file, ConfigMap, Gardenlet, ManagedSeed or ManagedSeedSet.",
		Rules: slices.Concat(
			configMapRules, configurationRules, connectionRules, controllerRules, startupRules,
			seedRules, networkRules, dnsRules, settingsRules, seedUpdateRules,
			metadataRules, wrapperRules, deploymentRules, setRules,
		),
		Sample:          sampleConfiguration,
		SampleTextField: "logLevel",
	}
}

func (*validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	if _, known := judges[kind.GroupKind()]; known {
		return validators.Claimed
	}
	return validators.NotClaimed
}

func (v *validator) Validate(ctx context.Context, c *validators.Check) error {
	judge, known := judges[c.Kind.GroupKind()]
	if !known {
		return validators.ErrSkip
	}
	if c.Kind.Version != judge.version.Version {
		return fmt.Errorf("knows the kind %s in %s only, not in %s", c.Kind.Kind, judge.version, c.Kind.GroupVersion())
	}
	return judge.run(check{c, v, ctx})
}

// decodeBoth returns the object, and the old object if this is an update.
func decodeBoth[T any](c check) (object, old *T, err error) {
	object = new(T)
	if err := c.Decode(object); err != nil || c.Operation != validators.Update {
		return object, nil, err
	}
	old = new(T)
	return object, old, c.DecodeOld(old)
}

func (c check) isStatusUpdate() bool {
	return c.SubResource == validators.StatusSubResource
}

// judgesStatus is false for the writes in which the server ignores the status.
func (c check) judgesStatus() bool {
	return c.isStatusUpdate() || c.Operation == validators.Stored
}
