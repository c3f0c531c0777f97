package gardenlet

import (
	"maps"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
	"github.com/fieldgate/fieldgate/validators/internal/gardener"
)

var settingsRules = []*validators.Rule{ruleAutoscaler, ruleZones, ruleLoadBalancer, ruleExcessCapacity}

var ruleAutoscaler = &validators.Rule{
	ID:      "gardenlet/seed-autoscaler",
	Summary: "The vertical pod autoscaler has known feature gates, and valid ceilings for CPU and memory only.",
	Refuses: []validators.Example{{
		Change: "seedConfig.spec.settings.verticalPodAutoscaler.maxAllowed: {memory: 512m}",
		Field:  "seedConfig.spec.settings.verticalPodAutoscaler.maxAllowed.memory",
	}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.settings.verticalPodAutoscaler.maxAllowed: {memory: 512Mi}"}},
}

func (c seedCheck) settings(at fields.Field) {
	settings := c.spec.Settings
	if settings == nil {
		return
	}
	if reservation := settings.ExcessCapacityReservation; reservation != nil {
		for i, reserved := range reservation.Configs {
			excessCapacity(at.Under(ruleExcessCapacity).Child("excessCapacityReservation").Child("configs").Index(i), reserved)
		}
	}
	if balancers := settings.LoadBalancerServices; balancers != nil {
		c.loadBalancers(at.Under(ruleLoadBalancer).Child("loadBalancerServices"), balancers)
	}
	if autoscaler := settings.VerticalPodAutoscaler; autoscaler != nil {
		at := at.Under(ruleAutoscaler).Child("verticalPodAutoscaler")
		gardener.VPAMaxAllowed(at.Child("maxAllowed"), autoscaler.MaxAllowed)
		gardener.VPAFeatureGates(at.Child("featureGates"), autoscaler.FeatureGates)
	}
	if selection := settings.ZoneSelection; selection != nil {
		at := at.Under(ruleZones).Child("zoneSelection")
		c.needsZones(at, 1)
		fields.OneOf(at.Child("mode"), &selection.Mode, v1beta1.ZoneSelectionModePrefer, v1beta1.ZoneSelectionModeEnforce)
	}
	if routing := settings.TopologyAwareRouting; routing != nil && routing.Enabled {
		c.needsZones(at.Child("topologyAwareRouting").Child("enabled"), 2)
	}
}

var ruleZones = &validators.Rule{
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

func (c seedCheck) zonesAreKnown() bool {
	return len(c.spec.Provider.Zones) > 0 || !c.awaitsShoot()
}

func (c seedCheck) needsZones(at fields.Field, least int) {
	if !c.zonesAreKnown() {
		at.Under(ruleDeferred).Forbidden("not checked against the zones, which come from the Shoot; it needs %d or more", least)
	} else if len(c.spec.Provider.Zones) < least {
		at.Under(ruleZones).Forbidden("needs %d or more zones in provider.zones", least)
	}
}

var ruleLoadBalancer = &validators.Rule{
	ID:      "gardenlet/seed-load-balancer",
	Summary: "Load balancer settings have valid annotations, class and traffic policy.",
	Refuses: []validators.Example{{
		Change: "seedConfig.spec.settings.loadBalancerServices.externalTrafficPolicy: local",
		Field:  "seedConfig.spec.settings.loadBalancerServices.externalTrafficPolicy",
	}},
	Accepts: []validators.Example{{Change: "seedConfig.spec.settings.loadBalancerServices.externalTrafficPolicy: Local"}},
}

func (c seedCheck) loadBalancers(at fields.Field, settings *v1beta1.SeedSettingLoadBalancerServices) {
	loadBalancer(at, settings.Annotations, settings.ExternalTrafficPolicy)
	if settings.Class != nil {
		fields.Is(at.Child("class"), *settings.Class, fields.LabelKey)
	}
	if len(settings.Zones) == 0 {
		return
	}
	c.needsZones(at.Child("zones"), 2)
	zones, seen := sets.New(c.spec.Provider.Zones...), fields.Seen{}
	for i, zone := range settings.Zones {
		at := at.Child("zones").Index(i)
		loadBalancer(at, zone.Annotations, zone.ExternalTrafficPolicy)
		name := at.Under(ruleZones).Child("name")
		if c.zonesAreKnown() && !zones.Has(zone.Name) {
			name.Report(field.ErrorTypeNotFound, "%q must be one of provider.zones", zone.Name)
		}
		if seen.Repeats(zone.Name) {
			name.Duplicate("%q already has settings; list each zone once", zone.Name)
		}
	}
}

func loadBalancer(at fields.Field, annotations map[string]string, policy *corev1.ServiceExternalTrafficPolicy) {
	fields.Annotations(at.Child("annotations"), annotations)
	fields.OneOf(at.Child("externalTrafficPolicy"), policy, corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
}

var ruleExcessCapacity = &validators.Rule{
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

func excessCapacity(at fields.Field, reserved v1beta1.SeedSettingExcessCapacityReservationConfig) {
	if len(reserved.Resources) == 0 {
		at.Child("resources").Required("must say how much to reserve, such as {cpu: 2, memory: 6Gi}")
	}
	for _, name := range slices.Sorted(maps.Keys(reserved.Resources)) {
		amount := reserved.Resources[name]
		gardener.Quantity(at.Child("resources").Member(string(name)), name, amount)
	}
	for i, tolerated := range reserved.Tolerations {
		toleration(at.Child("tolerations").Index(i), tolerated)
	}
}

// toleration reports a bad value at the operator, as Kubernetes does.
func toleration(at fields.Field, t corev1.Toleration) {
	operator, effect := at.Child("operator"), at.Child("effect")
	if t.Key != "" {
		fields.Is(at.Child("key"), t.Key, fields.LabelKey)
	} else if t.Operator != corev1.TolerationOpExists {
		operator.Invalid("must be Exists in a toleration without a key")
	}
	switch {
	case !fields.OneOf(operator, fields.IfSet(&t.Operator), corev1.TolerationOpEqual, corev1.TolerationOpExists):
	case t.Operator == corev1.TolerationOpExists && t.Value != "":
		operator.Invalid("Exists takes no value; remove the value, or use Equal")
	case !fields.LabelValue.Fits(t.Value):
		operator.Invalid("Equal needs a value of %s", fields.LabelValue.Description)
	}
	fields.OneOf(effect, fields.IfSet(&t.Effect), corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		effect.Invalid("must be NoExecute in a toleration with tolerationSeconds")
	}
}
