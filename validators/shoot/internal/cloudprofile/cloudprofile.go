// Package cloudprofile judges a CloudProfile itself, as Gardener's API server does.
package cloudprofile

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/world/usage"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
	"github.com/fieldgate/fieldgate/validators/internal/landscape"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

// Kind has no stock constraint, since an upgrade must enforce no new kind.
var Kind = validators.Kind{GroupVersionKind: v1beta1.SchemeGroupVersion.WithKind("CloudProfile"), ClusterScoped: true, Unconstrained: true}

//go:embed sample.yaml
var sample string

// Rules are all that this package reports under.
var Rules = slices.Concat(settingRules, versionRules, imageRules, machineRules, capabilityRules, changeRules, inUseRules)

type check struct {
	*validators.Check
	now time.Time
	// gates are those of Gardener's that the user has named.
	gates map[string]bool

	spec *v1beta1.CloudProfileSpec
	// old is nil on create. A stored profile is its own old one.
	old *landscape.Profile
	// defined has the values of each of the machineCapabilities.
	defined definitions
	// severalArchitectures counts a repeated value twice, as Gardener does.
	severalArchitectures bool
	// keepsLifecycles says that the old profile has a lifecycle.
	keepsLifecycles bool
}

// Validate judges a CloudProfile at a time, with some of Gardener's feature gates set.
func Validate(ctx context.Context, review *validators.Check, now time.Time, gates map[string]bool) error {
	write, err := validators.Prepare[v1beta1.CloudProfile](review)
	if err != nil {
		return err
	}
	c := &check{Check: review, now: now, gates: gates, spec: &write.Object.Spec}
	gardener.Name(review, ruleMetadata, write.Metadata, fields.Subdomain, fields.Subdomain)
	metadata.Contents(review, ruleMetadata, write.Metadata)
	if c.WritesStatus() {
		return nil
	}

	shoots, isCandidate := usage.From(ctx)
	if write.Old != nil {
		c.old = landscape.NewProfile(write.Old.DeepCopy())
	} else if isCandidate {
		c.old = c.todays(write.Meta.Name)
	}
	v1beta1.SetObjectDefaults_CloudProfile(write.Object)
	c.defined, c.keepsLifecycles = definitionsOf(c.spec), c.old != nil && hasLifecycles(c.old.Spec)
	c.severalArchitectures = len(landscape.DefinedArchitectures(c.spec.MachineCapabilities)) > 1

	spec := fields.At(review, nil, field.NewPath("spec"))
	c.settings(spec)
	c.kubernetes(spec.Child("kubernetes").Child("versions"))
	c.images(spec.Child("machineImages"))
	c.machineTypes(spec.Child("machineTypes"))
	c.volumeTypes(spec.Child("volumeTypes"))
	c.capabilityDefinitions(spec.Child("machineCapabilities"))
	c.bastion(spec.Child("bastion"))
	if c.old == nil || c.Operation == validators.Stored {
		return nil
	}
	c.changes(spec)
	if write.Meta.DeletionTimestamp == nil {
		c.inUse(spec.Under(ruleInUse), change{c.old, landscape.NewProfile(write.Object.DeepCopy())}, shoots)
	}
	return nil
}

// plainName is the form of most names in a profile: a label's key with no domain.
var plainName = fields.NewForm(func(name string) []string {
	if strings.Contains(name, "/") || !fields.LabelKey.Fits(name) {
		return []string{"is no plain name"}
	}
	return nil
}, "1 to 63 letters, digits and inner '-', '_' or '.'")

// once wants a name that the list has not had so far.
func once(f fields.Field, name string, earlier fields.Seen) {
	if earlier.Repeats(name) {
		f.Duplicate("%.80q is already listed; name each once", name)
	}
}

func atLeastOne(list fields.Field, length int, what string) {
	if length == 0 {
		list.Required("must have at least one %s", what)
	}
}
