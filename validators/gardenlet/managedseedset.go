package gardenlet

import (
	"encoding/json"

	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/metadata"
)

var setRules = []*validators.Rule{ruleSelector, ruleRollout}

var setMetadata = metadataPolicy{name: fields.Subdomain, outsideGarden: field.ErrorTypeInvalid}

// seedSet is a ManagedSeedSet whose Shoot template stays undecoded: that is the
// Shoot validator's to judge.
type seedSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		management.ManagedSeedSetSpec `json:",inline"`
		ShootTemplate                 json.RawMessage `json:"shootTemplate"`
	} `json:"spec"`
	Status management.ManagedSeedSetStatus `json:"status"`
}

func (s *seedSet) setDefaults() {
	whole := management.ManagedSeedSet{Spec: s.Spec.ManagedSeedSetSpec}
	management.SetObjectDefaults_ManagedSeedSet(&whole)
	s.Spec.ManagedSeedSetSpec = whole.Spec
}

func (c check) managedSeedSet() error {
	write, err := prepare[seedSet](c)
	if err != nil {
		return err
	}
	c.metadata(setMetadata, write.Metadata)
	c.observedGeneration(write.Object.Status.ObservedGeneration)
	if c.JudgesStatus() {
		setStatus(c.status(), write.Meta.Name, &write.Object.Status, &write.Old.Status)
	}
	if c.WritesStatus() {
		return nil
	}

	setDefaults((*seedSet).setDefaults, write.Object, write.Old)
	at, spec, old := c.root().Child("spec"), &write.Object.Spec.ManagedSeedSetSpec, &write.Old.Spec.ManagedSeedSetSpec
	rollout(at.Under(ruleRollout), spec)
	fields.Unchanged(at.Under(ruleImmutable).Child("selector"), spec.Selector, old.Selector)
	fields.Unchanged(at.Under(ruleImmutable).Child("revisionHistoryLimit"), spec.RevisionHistoryLimit, old.RevisionHistoryLimit)
	return c.setTemplate(at.Child("template"), selector(at.Under(ruleSelector).Child("selector"), &spec.Selector), &spec.Template, &old.Template)
}

func (c check) setTemplate(at fields.Field, selector labels.Selector, template, old *management.ManagedSeedTemplate) error {
	metadata.Template(at.Under(ruleMetadata).Child("metadata"), &template.ObjectMeta)
	selected(at, selector, template.Labels)

	at = at.Child("spec")
	managedSeedUpdate(at, &template.Spec, &old.Spec)
	if template.Spec.Shoot != nil {
		at.Under(ruleShoot).Child("shoot").Forbidden("remove it; each replica gets a Shoot of its own from shootTemplate")
	}

	at = at.Child("gardenlet")
	cfg, oldConfig, err := c.unwrap(at.Child("config"), &template.Spec.Gardenlet.Config, &old.Spec.Gardenlet.Config)
	if err != nil {
		return err
	}
	c.managedGardenlet(at, inManagedSeedSet, &template.Spec.Gardenlet, cfg, oldConfig)
	if at := at.Child("config").Child("seedConfig"); cfg.SeedConfig == nil {
		at.Under(ruleSelector).Required("must be set, with labels that spec.selector matches")
	} else {
		selected(at, selector, cfg.SeedConfig.Labels)
	}
	return nil
}

var ruleSelector = &validators.Rule{
	ID:      "gardenlet/set-selector",
	Summary: "A ManagedSeedSet has a selector that matches the labels of its ManagedSeed template and of the seed in it.",
	Refuses: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.template.metadata.labels.set: aws-us", Field: "spec.template.metadata.labels"}},
	Accepts: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.template.metadata.labels.team: blue"}},
}

// selector returns one that matches everything if the set's own is unusable.
func selector(at fields.Field, declared *metav1.LabelSelector) labels.Selector {
	fields.LabelSelector(at, declared)
	selector, err := metav1.LabelSelectorAsSelector(declared)
	if err != nil || selector.Empty() {
		at.Invalid("must have at least one label or expression, and only valid ones")
		return labels.Everything()
	}
	return selector
}

func selected(template fields.Field, selector labels.Selector, templateLabels labels.Set) {
	if !selector.Matches(templateLabels) {
		template.Under(ruleSelector).Child("metadata").Child("labels").Invalid("must match spec.selector, which is %s", selector)
	}
}

var ruleRollout = &validators.Rule{
	ID:      "gardenlet/set-rollout",
	Summary: "A ManagedSeedSet's counts are not negative, and its update strategy is RollingUpdate.",
	Refuses: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.updateStrategy.type: Recreate", Field: "spec.updateStrategy.type"}},
	Accepts: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.replicas: 0"}},
}

func rollout(at fields.Field, spec *management.ManagedSeedSetSpec) {
	fields.AtLeast(at.Child("replicas"), spec.Replicas, 0)
	fields.AtLeast(at.Child("revisionHistoryLimit"), spec.RevisionHistoryLimit, 0)
	at, strategy := at.Child("updateStrategy"), spec.UpdateStrategy
	if *strategy.Type == "" {
		at.Child("type").Required("must be %s, or left out", management.RollingUpdateStrategyType)
	} else if fields.OneOf(at.Child("type"), strategy.Type, management.RollingUpdateStrategyType) && strategy.RollingUpdate != nil {
		fields.AtLeast(at.Child("rollingUpdate").Child("partition"), strategy.RollingUpdate.Partition, 0)
	}
}
