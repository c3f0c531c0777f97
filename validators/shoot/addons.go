package shoot

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

const (
	evaluating134 = on134 + "spec.purpose: evaluation\n"
	withNginx     = evaluating134 + "spec.addons.nginxIngress.enabled: true\n"
)

var (
	ruleAddonPurpose = &validators.Rule{
		ID:      "shoot/addon-purpose",
		Summary: "Only a Shoot for evaluation enables addons.",
		Refuses: examples{given(on134, set("spec.addons", "{kubernetesDashboard: {enabled: true}}"))},
		Accepts: examples{given(evaluating134, set("spec.addons", "{kubernetesDashboard: {enabled: true}}"))},
	}
	ruleNginxIngress = &validators.Rule{
		ID:      "shoot/nginx-ingress",
		Summary: "The nginx ingress addon is not turned on.",
		Why:     "Gardener tolerates it on a Shoot that already has it; that is a warning.",
		Refuses: examples{given(evaluating134, set("spec.addons.nginxIngress.enabled", "true"))},
		Accepts: examples{given(withNginx, update("spec.addons.nginxIngress.enabled", "false"))},
	}
	ruleAddonSettings = &validators.Rule{
		ID:      "shoot/addon-settings",
		Summary: "The settings of an enabled addon are valid.",
		Refuses: examples{
			given(withNginx, update("spec.addons.nginxIngress.loadBalancerSourceRanges[0]", "10.0.0.1")),
			given(withNginx, update("spec.addons.nginxIngress.externalTrafficPolicy", "Nearest")),
			below(".authenticationMode", given(evaluating134, set("spec.addons.kubernetesDashboard", "{enabled: true, authenticationMode: basic}"))),
		},
		Accepts: examples{given(withNginx, update("spec.addons.nginxIngress.loadBalancerSourceRanges[0]", "10.0.0.0/8"))},
	}
)

var trafficPolicies = []corev1.ServiceExternalTrafficPolicy{corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal}

func hasNginx(shoot *v1beta1.Shoot) bool {
	return shoot != nil && valueOf(valueOf(shoot.Spec.Addons).NginxIngress).Enabled
}

func (c *check) addons() {
	addons := c.shoot.Spec.Addons
	if addons == nil || c.needsWorkers(c.specAt, "addons", true) {
		return
	}
	at := c.specAt.Child("addons")
	if c.withdrawn(at, 35, "remove it, and install such software yourself") {
		return
	}
	dashboard, purpose := valueOf(addons.KubernetesDashboard), c.shoot.Spec.Purpose
	if (dashboard.Enabled || hasNginx(c.shoot)) && purpose != nil && *purpose != v1beta1.ShootPurposeEvaluation {
		c.Forbidden(ruleAddonPurpose, at, "addons are for evaluation only; disable them, or set that purpose")
	}
	if dashboard.Enabled {
		oneOf(c.section(ruleAddonSettings, at.Child("kubernetesDashboard")), "authenticationMode", dashboard.AuthenticationMode, v1beta1.KubernetesDashboardAuthModeToken)
	}
	if hasNginx(c.shoot) {
		c.nginxIngress(at.Child("nginxIngress"), addons.NginxIngress)
	}
}

func (c *check) nginxIngress(at *field.Path, nginx *v1beta1.NginxIngress) {
	c.lenientIf(hasNginx(c.old) && !c.inTemplate).Forbidden(ruleNginxIngress, at.Child("enabled"), "Gardener no longer offers this addon; set it to false")
	oneOf(c.section(ruleAddonSettings, at), "externalTrafficPolicy", nginx.ExternalTrafficPolicy, trafficPolicies...)
	for i, source := range nginx.LoadBalancerSourceRanges {
		c.ReportErrors(ruleAddonSettings, validation.IsValidCIDR(at.Child("loadBalancerSourceRanges").Index(i), source)...)
	}
	size := 0
	for key, value := range nginx.Config {
		if len(validation.IsConfigMapKey(key)) > 0 {
			c.Invalid(ruleAddonSettings, at.Child("config").Key(key), "must be a ConfigMap key: letters, digits, '-', '_' and '.'")
		}
		size += len(value)
	}
	if size > corev1.MaxSecretSize {
		c.Report(ruleAddonSettings, field.ErrorTypeTooLong, at.Child("config"), "its values must add up to 1 MiB at most")
	}
}
