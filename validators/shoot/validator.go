// Package shoot judges Gardener Shoots, their CloudProfiles, and the Shoot template of a
// ManagedSeedSet, as Gardener's API server does.
package shoot

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/text/suggest"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
	"github.com/fieldgate/fieldgate/validators/shoot/internal/cloudprofile"
)

var (
	shootKind   = schema.GroupVersionKind{Group: "core.gardener.cloud", Version: "v1beta1", Kind: "Shoot"}
	seedSetKind = schema.GroupVersionKind{Group: "seedmanagement.gardener.cloud", Version: "v1alpha1", Kind: "ManagedSeedSet"}

	kinds = validators.Kinds{{GroupVersionKind: shootKind, NeedsResourceVersion: true}, {GroupVersionKind: seedSetKind}, cloudprofile.Kind}

	parameters = validators.Parameters{
		{Name: "kubernetesVersion", Type: validators.TextParameter, Summary: `Judge each Shoot as if it were on this Kubernetes version, such as "1.36".`},
		{Name: "featureGates", Type: validators.BooleanMapParameter, Tuning: true, Summary: "The feature gates of Gardener's API server that differ from their defaults."},
		gardener.VersionParameter,
		horizonParameter,
	}
)

const inPlaceGate = "InPlaceNodeUpdates"

type validator struct {
	tables        func() *tables
	gardenerGates func() map[string]gardener.Gate
	timeZones     timeZones
	clock         func() time.Time
}

// New returns the validator named "shoot".
func New() validators.Validator {
	return NewAt(time.Now)
}

// NewAt is New with the clock that says which versions have expired.
func NewAt(now func() time.Time) validators.Validator {
	return &validator{tables: sync.OnceValue(readTables), gardenerGates: sync.OnceValue(gardener.Gates), clock: now}
}

func (*validator) Describe() validators.Description {
	return validators.Description{
		Name:            "shoot",
		Summary:         "Gardener Shoots and CloudProfiles, and the Shoot template of a ManagedSeedSet",
		Kinds:           kinds,
		Needs:           landscape.Needs(),
		TypedParameters: parameters,
		Parameters:      parameters.Names(),
		// The scheduler assigns a seed through binding.
		SubResources: []string{bindingSubResource},
		Rules: slices.Concat(
			addonRules, admissionRules, apiServerRules, authenticationRules, autoscalerRules, availabilityRules, cloudProfileRules, componentRules,
			deletionRules, deprecationRules, dnsRules, encryptionRules, evictionRules, gateRules, hibernationRules,
			imageRules, inPlaceRules, kubeletRules, machineRules, maintenanceRules, manifestRules, metadataRules,
			networkingRules, nodeMaskRules, nodeRules, operationRules, placementRules, pluginRules, referenceRules,
			rolloutRules, rotationRules, selfHostedRules, statusRules, systemRules, templateRules, upgradeRules,
			releaseRules, forecastRules, whatIfRules, workerlessRules, workerRules, cloudprofile.Rules,
		),
		Sample: sample,
	}
}

func (*validator) Claim(kind schema.GroupVersionKind) validators.Claim {
	return kinds.Claim(kind)
}

func (v *validator) Validate(ctx context.Context, review *validators.Check) error {
	c := &check{Check: review, validator: v, today: v.clock()}
	if err := c.readParameters(); err != nil {
		return err
	}
	switch review.Kind {
	case seedSetKind:
		return c.seedSet()
	case cloudprofile.Kind.GroupVersionKind:
		return cloudprofile.Validate(ctx, review, c.today, c.gates)
	}

	write, err := validators.Prepare[v1beta1.Shoot](review)
	if err != nil {
		return err
	}
	c.shoot, c.old, c.meta = write.Object, write.Old, write.Metadata
	c.metaAt, c.specAt = metadata.Path, field.NewPath("spec")
	c.wholeShoot()
	c.forecast()
	if c.Planned && c.Operation == validators.Stored && c.profile != nil {
		cloudprofile.WarnIfInTheWay(c.Check, c.shoot, c.profile)
	}
	return nil
}

func (c *check) readParameters() error {
	var given struct {
		KubernetesVersion string          `json:"kubernetesVersion"`
		FeatureGates      map[string]bool `json:"featureGates"`
		GardenerVersion   string          `json:"gardenerVersion"`
		HorizonDays       int             `json:"horizonDays"`
	}
	given.HorizonDays = defaultHorizonDays
	if err := c.DecodeParameters(&given); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(given.FeatureGates)) {
		if _, known := c.gardenerGates()[name]; !known {
			names := slices.Sorted(maps.Keys(c.gardenerGates()))
			return fmt.Errorf("parameters.featureGates: Gardener has no gate %q; %s", name, suggest.Choice(name, names))
		}
	}
	c.gates, c.horizonDays = given.FeatureGates, given.HorizonDays
	var err error
	if c.release, err = gardener.ParseRelease(given.GardenerVersion); err != nil {
		return err
	}
	c.release.ExplainRemovedFields(c.Check, ruleDroppedField)
	c.target, err = parseTarget(given.KubernetesVersion)
	return err
}
