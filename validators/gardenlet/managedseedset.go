package gardenlet

import (
	"encoding/json"
	"strconv"
	"strings"

	config "github.com/gardener/gardener/pkg/apis/config/gardenlet/v1alpha1"
	management "github.com/gardener/gardener/pkg/apis/seedmanagement/v1alpha1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var setRules = []*validators.Rule{ruleSelector, ruleRollout}

var (
	ruleSelector = &validators.Rule{
		ID:      "gardenlet/set-selector",
		Summary: "A ManagedSeedSet has a selector that matches the labels of its ManagedSeed template and of the seed in it.",
		Refuses: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.template.metadata.labels.set: aws-us", Field: "spec.template.metadata.labels"}},
		Accepts: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.template.metadata.labels.team: blue"}},
	}
	ruleRollout = &validators.Rule{
		ID:      "gardenlet/set-rollout",
		Summary: "A ManagedSeedSet's counts are not negative, and its update strategy is RollingUpdate.",
		Refuses: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.updateStrategy.type: Recreate", Field: "spec.updateStrategy.type"}},
		Accepts: []validators.Example{{Base: sampleManagedSeedSet, Change: "spec.replicas: 0"}},
	}
)

var setMetadata = metadataPolicy{name: apivalidation.NameIsDNSSubdomain, namespaced: true, outsideGarden: field.ErrorTypeInvalid}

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

func (s *seedSet) specWithDefaults() *management.ManagedSeedSetSpec {
	whole := management.ManagedSeedSet{Spec: s.Spec.ManagedSeedSetSpec}
	management.SetObjectDefaults_ManagedSeedSet(&whole)
	return &whole.Spec
}

func (c check) managedSeedSet() error {
	set, old, err := decodeBoth[seedSet](c)
	if err != nil {
		return err
	}
	c.metadata(setMetadata, &set.ObjectMeta, metadataOf(old))
	if c.judgesStatus() {
		c.setStatus(set.Name, &set.Status)
	}
	if c.isStatusUpdate() {
		c.setStatusUpdate(&set.Status, &old.Status)
		return nil
	}

	spec, templateAt := set.specWithDefaults(), specPath.Child("template")
	gardenletAt := templateAt.Child("spec", "gardenlet")
	cfg, err := c.unwrap(gardenletAt.Child("config"), &spec.Template.Spec.Gardenlet.Config)
	if err != nil {
		return err
	}
	var oldConfig *config.GardenletConfiguration
	if old != nil {
		oldSpec := old.specWithDefaults()
		oldConfig = unwrapOld(&oldSpec.Template.Spec.Gardenlet.Config)
		c.setUpdate(spec, oldSpec)
	}
	c.rollout(spec)
	c.templateMetadata(templateAt.Child("metadata"), &spec.Template.ObjectMeta)
	if spec.Template.Spec.Shoot != nil {
		c.Forbidden(ruleShoot, templateAt.Child("spec", "shoot"), "remove it; each replica gets a Shoot of its own from shootTemplate")
	}
	c.managedGardenlet(gardenletAt, inManagedSeedSet, &spec.Template.Spec.Gardenlet, cfg, oldConfig)

	selector := c.selector(&spec.Selector)
	c.selected(templateAt, selector, spec.Template.Labels)
	switch at := gardenletAt.Child("config", "seedConfig"); {
	case cfg == nil:
	case cfg.SeedConfig == nil:
		c.Required(ruleSelector, at, "must be set, with labels that spec.selector matches")
	default:
		c.selected(at, selector, cfg.SeedConfig.Labels)
	}
	return nil
}

// selector returns one that matches everything if the set's own is unusable.
func (c check) selector(declared *metav1.LabelSelector) labels.Selector {
	at := specPath.Child("selector")
	c.labelSelector(ruleSelector, at, declared)
	selector, err := metav1.LabelSelectorAsSelector(declared)
	if err != nil || selector.Empty() {
		c.Invalid(ruleSelector, at, "must have at least one label or expression, and only valid ones")
		return labels.Everything()
	}
	return selector
}

func (c check) selected(template *field.Path, selector labels.Selector, templateLabels labels.Set) {
	if !selector.Matches(templateLabels) {
		c.Invalid(ruleSelector, template.Child("metadata", "labels"), "must match spec.selector, which is %s", selector)
	}
}

func (c check) rollout(spec *management.ManagedSeedSetSpec) {
	notNegative(c, ruleRollout, specPath.Child("replicas"), spec.Replicas)
	notNegative(c, ruleRollout, specPath.Child("revisionHistoryLimit"), spec.RevisionHistoryLimit)
	at, strategy := specPath.Child("updateStrategy"), spec.UpdateStrategy
	if *strategy.Type == "" {
		c.Required(ruleRollout, at.Child("type"), "must be %s, or left out", management.RollingUpdateStrategyType)
	} else if gardener.OneOf(c.Check, ruleRollout, at.Child("type"), *strategy.Type, management.RollingUpdateStrategyType) && strategy.RollingUpdate != nil {
		notNegative(c, ruleRollout, at.Child("rollingUpdate", "partition"), strategy.RollingUpdate.Partition)
	}
}

func (c check) setUpdate(spec, old *management.ManagedSeedSetSpec) {
	if !equality.Semantic.DeepEqual(spec.Selector, old.Selector) {
		c.Invalid(ruleImmutable, specPath.Child("selector"), "cannot change; keep %s", metav1.FormatLabelSelector(&old.Selector))
	}
	unchanged(c, ruleImmutable, specPath.Child("revisionHistoryLimit"), spec.RevisionHistoryLimit, old.RevisionHistoryLimit)
	c.managedSeedUpdate(specPath.Child("template", "spec"), &spec.Template.Spec, &old.Template.Spec)
}

func (c check) setStatus(setName string, status *management.ManagedSeedSetStatus) {
	notNegative(c, ruleStatus, statusPath.Child("observedGeneration"), &status.ObservedGeneration)
	notNegative(c, ruleStatus, statusPath.Child("replicas"), &status.Replicas)
	notNegative(c, ruleStatus, statusPath.Child("nextReplicaNumber"), &status.NextReplicaNumber)
	notNegative(c, ruleStatus, statusPath.Child("collisionCount"), status.CollisionCount)
	for name, count := range map[string]int32{"readyReplicas": status.ReadyReplicas, "currentReplicas": status.CurrentReplicas, "updatedReplicas": status.UpdatedReplicas} {
		if count < 0 || count > status.Replicas {
			c.Invalid(ruleStatus, statusPath.Child(name), "must be from 0 to status.replicas, %d", status.Replicas)
		}
	}
	at, pending := statusPath.Child("pendingReplica"), status.PendingReplica
	if pending == nil {
		return
	}
	number, named := strings.CutPrefix(pending.Name, setName+"-")
	if _, err := strconv.ParseUint(number, 10, 31); !named || err != nil {
		c.Invalid(ruleStatus, at.Child("name"), "must be the set's name and a replica's number, such as %s-0", setName)
	}
	notNegative(c, ruleStatus, at.Child("retries"), pending.Retries)
	gardener.OneOf(c.Check, ruleStatus, at.Child("reason"), pending.Reason,
		management.ManagedSeedDeletingReason, management.ManagedSeedPreparingReason, management.SeedNotReadyReason,
		management.ShootDeleteFailedReason, management.ShootDeletingReason, management.ShootNotHealthyReason,
		management.ShootReconcileFailedReason, management.ShootReconcilingReason)
}

func (c check) setStatusUpdate(status, old *management.ManagedSeedSetStatus) {
	if status.NextReplicaNumber < old.NextReplicaNumber {
		c.Invalid(ruleStatus, statusPath.Child("nextReplicaNumber"), "only counts up; it must be %d or more", old.NextReplicaNumber)
	}
	if old.CollisionCount != nil && (status.CollisionCount == nil || *status.CollisionCount < *old.CollisionCount) {
		c.Invalid(ruleStatus, statusPath.Child("collisionCount"), "only counts up; it must be %d or more", *old.CollisionCount)
	}
}
