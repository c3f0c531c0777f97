package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

const (
	evaluating134 = on134 + "spec.purpose: evaluation\n"
	withNginx     = evaluating134 + "spec.addons.nginxIngress.enabled: true\n"
)

var (
	addonRules = []*validators.Rule{ruleAddonPurpose, ruleNginxIngress, ruleAddonSettings}

	ruleAddonPurpose = &validators.Rule{
		ID:      "shoot/addon-purpose",
		Summary: "Only a Shoot for evaluation enables addons.",
		Refuses: []validators.Example{{Before: on134, Change: "spec.addons: {kubernetesDashboard: {enabled: true}}", Field: "spec.addons"}},
		Accepts: []validators.Example{{Before: evaluating134, Change: "spec.addons: {kubernetesDashboard: {enabled: true}}"}},
	}
	ruleNginxIngress = &validators.Rule{
		ID:      "shoot/nginx-ingress",
		Summary: "The nginx ingress addon is not turned on.",
		Why:     "Gardener tolerates it on a Shoot that already has it; that is a warning.",
		Refuses: []validators.Example{{Before: evaluating134, Change: "spec.addons.nginxIngress.enabled: true", Field: "spec.addons.nginxIngress.enabled"}},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: withNginx, Change: "spec.addons.nginxIngress.enabled: false"}},
	}
	ruleAddonSettings = &validators.Rule{
		ID:      "shoot/addon-settings",
		Summary: "The settings of an enabled addon are valid.",
		Refuses: []validators.Example{
			{As: validators.AsUpdate, Before: withNginx, Change: "spec.addons.nginxIngress.loadBalancerSourceRanges[0]: 10.0.0.1", Field: "spec.addons.nginxIngress.loadBalancerSourceRanges[0]"},
			{As: validators.AsUpdate, Before: withNginx, Change: "spec.addons.nginxIngress.externalTrafficPolicy: Nearest", Field: "spec.addons.nginxIngress.externalTrafficPolicy"},
			{Before: evaluating134, Change: "spec.addons.kubernetesDashboard: {enabled: true, authenticationMode: basic}", Field: "spec.addons.kubernetesDashboard.authenticationMode"},
		},
		Accepts: []validators.Example{{As: validators.AsUpdate, Before: withNginx, Change: "spec.addons.nginxIngress.loadBalancerSourceRanges[0]: 10.0.0.0/8"}},
	}
)

var configMapKey = fields.NewForm(fields.IfShort(validation.IsConfigMapKey), "a ConfigMap key: letters, digits, '-', '_' and '.'")

var trafficPolicies = []corev1.ServiceExternalTrafficPolicy{corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal}

func hasNginx(shoot *v1beta1.Shoot) bool {
	return shoot != nil && valueOf(valueOf(shoot.Spec.Addons).NginxIngress).Enabled
}

func (c *check) addons() {
	addons := c.shoot.Spec.Addons
	if addons == nil {
		return
	}
	at := c.specAt.Child("addons")
	c.removedIn(at, 35, "remove it, and install such software yourself")
	if c.version.since(35) && stopsAtPart(c, ruleRemovedField, addonsOf) {
		return
	}
	dashboard, purpose := valueOf(addons.KubernetesDashboard), c.shoot.Spec.Purpose
	if (dashboard.Enabled || hasNginx(c.shoot)) && purpose != nil && *purpose != v1beta1.ShootPurposeEvaluation {
		c.Forbidden(ruleAddonPurpose, at, "addons are for evaluation only; disable them, or set that purpose")
	}
	if dashboard.Enabled {
		fields.OneOf(c.field(ruleAddonSettings, at.Child("kubernetesDashboard")).Child("authenticationMode"), dashboard.AuthenticationMode, v1beta1.KubernetesDashboardAuthModeToken)
	}
	if hasNginx(c.shoot) {
		c.nginxIngress(at.Child("nginxIngress"), addons.NginxIngress)
	}
}

func (c *check) nginxIngress(at *field.Path, nginx *v1beta1.NginxIngress) {
	c.warnIf(hasNginx(c.old) && !c.inTemplate).Forbidden(ruleNginxIngress, at.Child("enabled"), "Gardener no longer offers this addon; set it to false")
	f := c.field(ruleAddonSettings, at)
	fields.OneOf(f.Child("externalTrafficPolicy"), nginx.ExternalTrafficPolicy, trafficPolicies...)
	for i, source := range nginx.LoadBalancerSourceRanges {
		c.ReportErrors(ruleAddonSettings, validation.IsValidCIDR(f.Child("loadBalancerSourceRanges").Index(i).Path(), source)...)
	}
	size := 0
	for key, value := range nginx.Config {
		fields.Is(f.Child("config").Key(key), key, configMapKey)
		size += len(value)
	}
	if size > corev1.MaxSecretSize {
		f.Child("config").Report(field.ErrorTypeTooLong, "its values must add up to 1 MiB at most")
	}
}
