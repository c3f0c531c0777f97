package knative

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var podRules = []*validators.Rule{ruleServiceAccount, rulePodSettings}

var ruleServiceAccount = &validators.Rule{
	ID:      "knative/service-account",
	Summary: "The service account's name is a DNS subdomain.",
	Refuses: []validators.Example{{Change: inPod + ".serviceAccountName: Basket_Account", Field: inPod + ".serviceAccountName"}},
	Accepts: []validators.Example{{Change: inPod + ".serviceAccountName: basket"}},
}

var rulePodSettings = &validators.Rule{
	ID:      "knative/pod-settings",
	Summary: "The DNS, toleration and process settings are ones that Kubernetes accepts.",
	Why:     "Once its flag is on, Knative passes such a field to the Pod unread.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Parameters: "features: {kubernetes.podspec-dnspolicy: enabled}", Change: inPod + ".dnsPolicy: Cluster", Field: inPod + ".dnsPolicy"},
		{Parameters: "features: {kubernetes.podspec-dnspolicy: enabled}", Change: inPod + ".dnsPolicy: None", Field: inPod + ".dnsConfig"},
		{
			Parameters: "features: {kubernetes.podspec-tolerations: enabled}",
			Change:     inPod + ".tolerations[0]: {key: gpu, operator: Exists, value: any}", Field: inPod + ".tolerations[0].value",
		},
		{Parameters: "features: {kubernetes.podspec-tolerations: enabled}", Change: inPod + ".tolerations[0]: {key: gpu, effect: Never}", Field: inPod + ".tolerations[0].effect"},
		{
			Parameters: "features: {kubernetes.podspec-tolerations: enabled}",
			Change:     inPod + ".tolerations[0]: {key: gpu, tolerationSeconds: 60}", Field: inPod + ".tolerations[0].tolerationSeconds",
		},
		{Parameters: "features: {kubernetes.podspec-tolerations: enabled}", Change: inPod + ".tolerations[0]: {value: any}", Field: inPod + ".tolerations[0].key"},
		{
			Parameters: "features: {kubernetes.podspec-hostpid: enabled, kubernetes.podspec-shareprocessnamespace: enabled}", Before: inPod + ".hostPID: true",
			Change: inPod + ".shareProcessNamespace: true", Field: inPod + ".shareProcessNamespace",
		},
	},
	Accepts: []validators.Example{
		{Parameters: "features: {kubernetes.podspec-tolerations: enabled}", Change: inPod + ".tolerations[0]: {key: gpu, operator: Exists, effect: NoSchedule}"},
	},
}

// pod judges a PodSpec that has Knative's defaults.
func (c *check) pod(at fields.Field, pod *corev1.PodSpec) {
	c.onlyAllowedFields(at, reflect.ValueOf(pod))
	fields.EmptyOr(at.Under(ruleServiceAccount).Child("serviceAccountName"), pod.ServiceAccountName, fields.Subdomain)
	fields.Labels(at.Under(ruleLabelSyntax).Child("nodeSelector"), pod.NodeSelector)
	checkPodSecurity(at.Child("securityContext"), pod.SecurityContext)
	checkPodSettings(at.Under(rulePodSettings), pod)
	volumes := c.volumes(at.Child("volumes"), pod)
	c.containers(at, pod, volumes)
}

func checkPodSettings(at fields.Field, pod *corev1.PodSpec) {
	fields.OneOf(at.Child("dnsPolicy"), fields.IfSet(&pod.DNSPolicy), corev1.DNSClusterFirst, corev1.DNSClusterFirstWithHostNet, corev1.DNSDefault, corev1.DNSNone)
	if pod.DNSPolicy == corev1.DNSNone && (pod.DNSConfig == nil || len(pod.DNSConfig.Nameservers) == 0) {
		at.Child("dnsConfig").Required("must list nameservers when dnsPolicy is None")
	}
	if pod.HostPID && ptr.Deref(pod.ShareProcessNamespace, false) {
		at.Child("shareProcessNamespace").Forbidden("cannot be true together with hostPID")
	}
	for i := range pod.Tolerations {
		checkToleration(at.Child("tolerations").Index(i), &pod.Tolerations[i])
	}
}

func checkToleration(at fields.Field, t *corev1.Toleration) {
	fields.OneOf(at.Child("effect"), fields.IfSet(&t.Effect), corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	if t.Operator == corev1.TolerationOpExists && t.Value != "" {
		at.Child("value").Forbidden("must be empty when the operator is Exists")
	}
	if t.Operator != corev1.TolerationOpExists && t.Key == "" {
		at.Child("key").Required("must be set unless the operator is Exists")
	}
	if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
		at.Child("tolerationSeconds").Forbidden("needs the effect NoExecute")
	}
}
