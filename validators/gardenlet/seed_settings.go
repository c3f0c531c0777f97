package gardenlet

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var settingsRules = []*validators.Rule{ruleExcessCapacity, ruleLoadBalancer, ruleZones, ruleAutoscaler}

var (
	ruleExcessCapacity = &validators.Rule{
		ID:      "gardenlet/seed-excess-capacity",
		Summary: "Each reservation of excess capacity has valid resources and tolerations.",
		Refuses: []validators.Example{{
			Change: "seedConfig.spec.settings.excessCapacityReservation.configs: [{resources: {cpu: 2}, tolerations: [{value: etcd}]}]",
			Field:  "seedConfig.spec.settings.excessCapacityReservation.configs[0].tolerations[0].operator",
		}},
		Accepts: []validators.Example{{
			Change: "seedConfig.spec.settings.excessCapacityReservation.configs: [{resources: {cpu: 2}, tolerations: [{key: pool, value: etcd}]}]",
		}},
	}
	ruleLoadBalancer = &validators.Rule{
		ID:      "gardenlet/seed-load-balancer",
		Summary: "Load balancer settings have valid annotations, class and traffic policy.",
		Refuses: []validators.Example{{
			Change: "seedConfig.spec.settings.loadBalancerServices.externalTrafficPolicy: local",
			Field:  "seedConfig.spec.settings.loadBalancerServices.externalTrafficPolicy",
		}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.settings.loadBalancerServices.externalTrafficPolicy: Local"}},
	}
	ruleZones = &validators.Rule{
		ID:      "gardenlet/seed-zones",
		Summary: "Zonal load balancers, zone selection and topology-aware routing fit the seed's zones.",
		Refuses: []validators.Example{
			{
				Change: "seedConfig.spec.settings.loadBalancerServices.zones: [{name: eu-west-1c}]",
				Field:  "seedConfig.spec.settings.loadBalancerServices.zones[0].name",
			},
			{
				Change: "seedConfig.spec.settings.topologyAwareRouting.enabled: true\nseedConfig.spec.provider.zones: [eu-west-1a]",
				Field:  "seedConfig.spec.settings.topologyAwareRouting.enabled",
			},
		},
		Accepts: []validators.Example{{Change: "seedConfig.spec.settings: {topologyAwareRouting: {enabled: true}, zoneSelection: {mode: Prefer}}"}},
	}
	ruleAutoscaler = &validators.Rule{
		ID:      "gardenlet/seed-autoscaler",
		Summary: "The vertical pod autoscaler has known feature gates, and valid ceilings for CPU and memory only.",
		Refuses: []validators.Example{{
			Change: "seedConfig.spec.settings.verticalPodAutoscaler.maxAllowed: {memory: 512m}",
			Field:  "seedConfig.spec.settings.verticalPodAutoscaler.maxAllowed.memory",
		}},
		Accepts: []validators.Example{{Change: "seedConfig.spec.settings.verticalPodAutoscaler.maxAllowed: {memory: 512Mi}"}},
	}
)

func (c seedCheck) settings() {
	at, settings := c.at.Child("settings"), c.spec.Settings
	if settings == nil {
		return
	}
	if reservation := settings.ExcessCapacityReservation; reservation != nil {
		for i, reserved := range reservation.Configs {
			c.excessCapacity(at.Child("excessCapacityReservation", "configs").Index(i), reserved)
		}
	}
	if balancers := settings.LoadBalancerServices; balancers != nil {
		c.loadBalancers(at.Child("loadBalancerServices"), balancers)
	}
	if autoscaler := settings.VerticalPodAutoscaler; autoscaler != nil {
		at := at.Child("verticalPodAutoscaler")
		gardener.VPAMaxAllowed(fields.At(c.Check, ruleAutoscaler, at.Child("maxAllowed")), autoscaler.MaxAllowed)
		gardener.VPAFeatureGates(fields.At(c.Check, ruleAutoscaler, at.Child("featureGates")), autoscaler.FeatureGates)
	}
	if selection := settings.ZoneSelection; selection != nil {
		c.needsZones(at.Child("zoneSelection"), 1)
		gardener.OneOf(c.Check, ruleZones, at.Child("zoneSelection", "mode"), selection.Mode, v1beta1.ZoneSelectionModePrefer, v1beta1.ZoneSelectionModeEnforce)
	}
	if routing := settings.TopologyAwareRouting; routing != nil && routing.Enabled {
		c.needsZones(at.Child("topologyAwareRouting", "enabled"), 2)
	}
}

func (c seedCheck) zonesAreKnown() bool {
	return len(c.spec.Provider.Zones) > 0 || !c.awaitsShoot()
}

func (c seedCheck) needsZones(at *field.Path, least int) {
	if !c.zonesAreKnown() {
		c.Forbidden(ruleDeferred, at, "not checked against the zones, which come from the Shoot; it needs %d or more", least)
	} else if len(c.spec.Provider.Zones) < least {
		c.Forbidden(ruleZones, at, "needs %d or more zones in provider.zones", least)
	}
}

func (c seedCheck) loadBalancers(at *field.Path, settings *v1beta1.SeedSettingLoadBalancerServices) {
	c.loadBalancer(at, settings.Annotations, settings.ExternalTrafficPolicy)
	if settings.Class != nil {
		gardener.QualifiedName(c.Check, ruleLoadBalancer, at.Child("class"), *settings.Class)
	}
	if len(settings.Zones) == 0 {
		return
	}
	c.needsZones(at.Child("zones"), 2)
	zones, seen := sets.New(c.spec.Provider.Zones...), gardener.Seen{}
	for i, zone := range settings.Zones {
		at := at.Child("zones").Index(i)
		c.loadBalancer(at, zone.Annotations, zone.ExternalTrafficPolicy)
		if c.zonesAreKnown() && !zones.Has(zone.Name) {
			c.Report(ruleZones, field.ErrorTypeNotFound, at.Child("name"), "%q must be one of provider.zones", zone.Name)
		}
		if seen.Repeats(zone.Name) {
			c.Duplicate(ruleZones, at.Child("name"), "%q already has settings; list each zone once", zone.Name)
		}
	}
}

func (c seedCheck) loadBalancer(at *field.Path, annotations map[string]string, policy *corev1.ServiceExternalTrafficPolicy) {
	c.annotations(ruleLoadBalancer, at.Child("annotations"), annotations)
	if policy != nil {
		gardener.OneOf(c.Check, ruleLoadBalancer, at.Child("externalTrafficPolicy"), *policy,
			corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
	}
}

func (c seedCheck) excessCapacity(at *field.Path, reserved v1beta1.SeedSettingExcessCapacityReservationConfig) {
	if len(reserved.Resources) == 0 {
		c.Required(ruleExcessCapacity, at.Child("resources"), "must say how much to reserve, such as {cpu: 2, memory: 6Gi}")
	}
	for name, amount := range reserved.Resources {
		gardener.Quantity(fields.At(c.Check, ruleExcessCapacity, fieldpath.Member(at.Child("resources"), string(name))), name, amount)
	}
	for i, toleration := range reserved.Tolerations {
		c.toleration(ruleExcessCapacity, at.Child("tolerations").Index(i), toleration)
	}
}

// toleration reports a bad value at the operator, as Kubernetes does.
func (c check) toleration(rule *validators.Rule, at *field.Path, t corev1.Toleration) {
	operatorAt, effectAt := at.Child("operator"), at.Child("effect")
	if t.Key != "" {
		gardener.QualifiedName(c.Check, rule, at.Child("key"), t.Key)
	} else if t.Operator != corev1.TolerationOpExists {
		c.Invalid(rule, operatorAt, "must be Exists in a toleration without a key")
	}
	switch {
	case t.Operator != "" && !gardener.OneOf(c.Check, rule, operatorAt, t.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists):
	case t.Operator == corev1.TolerationOpExists && t.Value != "":
		c.Invalid(rule, operatorAt, "Exists takes no value; remove the value, or use Equal")
	case len(content.IsLabelValue(t.Value)) > 0:
		c.Invalid(rule, operatorAt, "Equal needs a value of at most 63 letters, digits and inner '-', '_' or '.'")
	}
	if t.Effect != "" {
		gardener.OneOf(c.Check, rule, effectAt, t.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		c.Invalid(rule, effectAt, "must be NoExecute in a toleration with tolerationSeconds")
	}
}
