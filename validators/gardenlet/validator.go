// Package gardenlet judges gardenlet configuration and Seeds by the rules of
// Gardener 1.155. It finds the configuration on its own, in a ConfigMap, and in a
// Gardenlet, ManagedSeed or ManagedSeedSet.
package gardenlet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

const configurationKind = "GardenletConfiguration"

var kinds = validators.Kinds{
	// This one is never stored, but fieldgate check --policies meets it in files.
	{GroupVersionKind: config.SchemeGroupVersion.WithKind(configurationKind), ClusterScoped: true},
	{GroupVersionKind: v1beta1.SchemeGroupVersion.WithKind("Seed"), ClusterScoped: true},
	{GroupVersionKind: management.SchemeGroupVersion.WithKind("Gardenlet"), DefaultNamespace: constants.GardenNamespace},
	{GroupVersionKind: management.SchemeGroupVersion.WithKind("ManagedSeed"), DefaultNamespace: constants.GardenNamespace},
	{GroupVersionKind: management.SchemeGroupVersion.WithKind("ManagedSeedSet"), DefaultNamespace: constants.GardenNamespace},
	{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("ConfigMap")},
}

var parameters = validators.Parameters{gardener.VersionParameter}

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
	ctx     context.Context
	release gardener.Release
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
		Name:            "gardenlet",
		Summary:         "Gardener Seeds, and gardenlet configuration in a file, ConfigMap, Gardenlet, ManagedSeed or ManagedSeedSet.",
		Kinds:           kinds,
		TypedParameters: parameters,
		Parameters:      parameters.Names(),
		Rules: slices.Concat(
			configMapRules, decodeRules, configurationRules, connectionRules, controllerRules, startupRules,
			seedRules, templateRules, networkRules, dnsRules, settingsRules, seedUpdateRules,
			metadataRules, statusRules, wrapperRules, managedSeedRules, setRules, deploymentRules, releaseRules,
		),
		Sample:          sampleConfiguration,
		SampleTextField: "logLevel",
	}
}

func (*validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	return kinds.Claim(kind)
}

func (v *validator) Validate(ctx context.Context, review *validators.Check) error {
	var given struct {
		GardenerVersion string `json:"gardenerVersion"`
	}
	if err := review.DecodeParameters(&given); err != nil {
		return err
	}
	release, err := gardener.ParseRelease(given.GardenerVersion)
	if err != nil {
		return err
	}
	release.ExplainRemovedFields(review, ruleDroppedField)
	switch c := (check{review, v, ctx, release}); c.Kind.Kind {
	case configurationKind:
		return c.file()
	case "Seed":
		return c.seed()
	case "Gardenlet":
		return c.gardenlet()
	case "ManagedSeed":
		return c.managedSeed()
	case "ManagedSeedSet":
		return c.managedSeedSet()
	default:
		return c.configMap()
	}
}

// root is the object as a whole, under no rule yet.
func (c check) root() fields.Field {
	return fields.At(c.Check, nil, nil)
}

// prepare makes a new object its own old self, like a stored one: Gardener's rules for
// updates of these kinds are all comparisons, which then find no change.
func prepare[T any](c check) (validators.Write[T], error) {
	write, err := validators.Prepare[T](c.Check)
	write.Old, write.OldMeta = cmp.Or(write.Old, write.Object), cmp.Or(write.OldMeta, write.Meta)
	return write, err
}

func setDefaults[T any](defaults func(*T), object, old *T) {
	defaults(object)
	if old != object {
		defaults(old)
	}
}

func isGiven(text *string) bool {
	return text != nil && *text != ""
}
