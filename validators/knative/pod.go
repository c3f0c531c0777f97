package knative

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var podRules = []*validators.Rule{serviceAccountRule, podSettingsRule}

var serviceAccountRule = &validators.Rule{
	ID:      "knative/service-account",
	Summary: "The service account's name is a DNS subdomain.",
	Refuses: []example{set(inPod+".serviceAccountName", "Basket_Account")},
	Accepts: []example{set(inPod+".serviceAccountName", "basket")},
}

var podSettingsRule = &validators.Rule{
	ID:      "knative/pod-settings",
	Summary: "The DNS, toleration and process settings are ones that Kubernetes accepts.",
	Why:     "Once its flag is on, Knative passes such a field to the Pod unread.",
	Profile: validators.Recommended,
	Refuses: []example{
		enabling(dnsPolicyFlag, set(inPod+".dnsPolicy", "Cluster")),
		enabling(dnsPolicyFlag, example{Change: inPod + ".dnsPolicy: None", Field: inPod + ".dnsConfig"}),
		enabling(tolerationsFlag, set(inPod+".tolerations[0]", "{key: gpu, operator: Exists, value: any}", ".value")),
		enabling(tolerationsFlag, set(inPod+".tolerations[0]", "{key: gpu, effect: Never}", ".effect")),
		enabling(tolerationsFlag, set(inPod+".tolerations[0]", "{key: gpu, tolerationSeconds: 60}", ".tolerationSeconds")),
		enabling(tolerationsFlag, set(inPod+".tolerations[0]", "{value: any}", ".key")),
		given("features: {kubernetes.podspec-hostpid: enabled, kubernetes.podspec-shareprocessnamespace: enabled}",
			after(inPod+".hostPID: true", set(inPod+".shareProcessNamespace", "true"))),
	},
	Accepts: []example{enabling(tolerationsFlag, set(inPod+".tolerations[0]", "{key: gpu, operator: Exists, effect: NoSchedule}"))},
}

// pod judges a PodSpec that has Knative's defaults.
func (c *check) pod(at *field.Path, pod *corev1.PodSpec) {
	c.onlyAllowedFields(at, reflect.ValueOf(pod))
	c.wellFormed(serviceAccountRule, at, "serviceAccountName", pod.ServiceAccountName, validation.IsDNS1123Subdomain, subdomainForm)
	c.podSecurity(at.Child("securityContext"), pod.SecurityContext)
	c.containers(at, pod, c.volumes(at.Child("volumes"), pod))
	c.podSettings(at, pod)
}

func (c *check) podSettings(at *field.Path, pod *corev1.PodSpec) {
	c.labelSyntax(at.Child("nodeSelector"), pod.NodeSelector)
	among(c, podSettingsRule, at, "dnsPolicy", pod.DNSPolicy, corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet, corev1.DNSDefault, corev1.DNSNone)
	if pod.DNSPolicy == corev1.DNSNone && (pod.DNSConfig == nil || len(pod.DNSConfig.Nameservers) == 0) {
		c.Required(podSettingsRule, at.Child("dnsConfig"), "must list nameservers when dnsPolicy is None")
	}
	if pod.HostPID && pod.ShareProcessNamespace != nil && *pod.ShareProcessNamespace {
		c.Forbidden(podSettingsRule, at.Child("shareProcessNamespace"), "cannot be true together with hostPID")
	}
	for i := range pod.Tolerations {
		c.toleration(at.Child("tolerations").Index(i), &pod.Tolerations[i])
	}
}

func (c *check) toleration(at *field.Path, t *corev1.Toleration) {
	among(c, podSettingsRule, at, "effect", t.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	switch anyValue := t.Operator == corev1.TolerationOpExists; {
	case anyValue && t.Value != "":
		c.Forbidden(podSettingsRule, at.Child("value"), "must be empty when the operator is Exists")
	case !anyValue && t.Key == "":
		c.Required(podSettingsRule, at.Child("key"), "must be set unless the operator is Exists")
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		c.Forbidden(podSettingsRule, at.Child("tolerationSeconds"), "needs the effect NoExecute")
	}
}
