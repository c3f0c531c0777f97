package knative

import (
	"cmp"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var securityRules = []*validators.Rule{ruleUserID, ruleInsecureDefault, ruleDropAll, ruleRootUser, ruleSeccomp}

const hardened = "{runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}"

var ruleUserID = &validators.Rule{
	ID:      "knative/user-id",
	Summary: "User and group IDs are from 0 to 2147483647.",
	Refuses: []validators.Example{
		{Change: inApp + ".securityContext.runAsUser: -1", Field: inApp + ".securityContext.runAsUser"},
		{
			Parameters: "features: {kubernetes.podspec-securitycontext: enabled}",
			Change:     inPod + ".securityContext.supplementalGroups[0]: 4294967294", Field: inPod + ".securityContext.supplementalGroups[0]",
		},
	},
	Accepts: []validators.Example{{Change: inApp + ".securityContext.runAsUser: 1000660000"}},
}

var ruleInsecureDefault = &validators.Rule{
	ID:      "knative/insecure-default",
	Summary: "No container leaves its user, privilege escalation, capabilities or seccomp profile to Kubernetes.",
	Why: "Those defaults are permissive, and Knative may tighten them. Set the four fields in each container's securityContext; " +
		"any explicit value will do. Or ask the cluster's operator to enable the flag secure-pod-defaults.",
	Warning: true,
	Refuses: []validators.Example{
		{Change: inApp + ".securityContext: null", Field: inApp + ".securityContext"},
		{Before: inApp + ".securityContext: " + hardened, Change: inApp + ".securityContext.runAsNonRoot: null", Field: inApp + ".securityContext"},
	},
	Accepts: []validators.Example{{Change: inApp + ".securityContext: " + hardened}, {Parameters: "features: {secure-pod-defaults: enabled}"}},
}

var ruleDropAll = &validators.Rule{
	ID:      "knative/drop-all-spelling",
	Summary: "The capability that stands for every other is spelt ALL.",
	Warning: true,
	Refuses: []validators.Example{{Change: inApp + ".securityContext.capabilities.drop: [all]", Field: inApp + ".securityContext.capabilities.drop"}},
	Accepts: []validators.Example{{Change: inApp + ".securityContext.capabilities.drop: [ALL]"}},
}

var ruleRootUser = &validators.Rule{
	ID:      "knative/root-user",
	Summary: "A container that must run as non-root does not run as user 0.",
	Why:     "The kubelet refuses to start it. With secure-pod-defaults enabled, runAsNonRoot is true unless it is set.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".securityContext: {runAsNonRoot: true, runAsUser: 0}", Field: inApp + ".securityContext.runAsUser"},
		{Parameters: "features: {secure-pod-defaults: enabled}", Change: inApp + ".securityContext.runAsUser: 0", Field: inApp + ".securityContext.runAsUser"},
	},
	Accepts: []validators.Example{
		{Parameters: "features: {secure-pod-defaults: enabled}", Change: inApp + ".securityContext: {runAsNonRoot: false, runAsUser: 0}"},
	},
}

var ruleSeccomp = &validators.Rule{
	ID:      "knative/seccomp-profile",
	Summary: "A seccomp profile has a type that Kubernetes knows, and a localhostProfile only with the type Localhost.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".securityContext.seccompProfile.type: Default", Field: inApp + ".securityContext.seccompProfile.type"},
		{Change: inApp + ".securityContext.seccompProfile: {}", Field: inApp + ".securityContext.seccompProfile.type"},
		{Change: inApp + ".securityContext.seccompProfile: {type: Localhost}", Field: inApp + ".securityContext.seccompProfile.localhostProfile"},
	},
	Accepts: []validators.Example{{Change: inApp + ".securityContext.seccompProfile: {type: Localhost, localhostProfile: basket.json}"}},
}

func checkPodSecurity(at fields.Field, pod *corev1.PodSecurityContext) {
	if pod == nil {
		return
	}
	checkID(at.Child("runAsUser"), pod.RunAsUser)
	checkID(at.Child("runAsGroup"), pod.RunAsGroup)
	checkID(at.Child("fsGroup"), pod.FSGroup)
	for i := range pod.SupplementalGroups {
		checkID(at.Child("supplementalGroups").Index(i), &pod.SupplementalGroups[i])
	}
	checkSeccomp(at.Child("seccompProfile"), pod.SeccompProfile)
}

// These stand in for a missing security context, and are never changed.
var (
	noSecurity    corev1.SecurityContext
	noPodSecurity corev1.PodSecurityContext
)

func (c *check) containerSecurity(at fields.Field, own *corev1.SecurityContext, podAt fields.Field, pod *corev1.PodSecurityContext) {
	own, pod = cmp.Or(own, &noSecurity), cmp.Or(pod, &noPodSecurity)
	if !c.features.isOn(secureDefaultsFlag) {
		checkNoInsecureDefaults(at, own, pod)
	}
	checkID(at.Child("runAsUser"), own.RunAsUser)
	checkID(at.Child("runAsGroup"), own.RunAsGroup)
	checkSeccomp(at.Child("seccompProfile"), own.SeccompProfile)

	user, userAt := own.RunAsUser, at
	if user == nil {
		user, userAt = pod.RunAsUser, podAt
	}
	if nonRoot := ptr.Deref(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot), false); nonRoot && user != nil && *user == 0 {
		userAt.Under(ruleRootUser).Child("runAsUser").Invalid("cannot be 0 while runAsNonRoot is true; choose another user, or set that to false")
	}
}

func checkID(at fields.Field, id *int64) {
	fields.Between(at.Under(ruleUserID), id, 0, math.MaxInt32)
}

func checkNoInsecureDefaults(at fields.Field, own *corev1.SecurityContext, pod *corev1.PodSecurityContext) {
	missing := make([]string, 0, 4)
	if own.RunAsNonRoot == nil && pod.RunAsNonRoot == nil {
		missing = append(missing, "runAsNonRoot: true")
	}
	if own.AllowPrivilegeEscalation == nil {
		missing = append(missing, "allowPrivilegeEscalation: false")
	}
	if own.Capabilities == nil || own.Capabilities.Drop == nil {
		missing = append(missing, "capabilities: {drop: [ALL]}")
	} else if drop := own.Capabilities.Drop; len(drop) > 0 && drop[0] == "all" {
		at.Under(ruleDropAll).Child("capabilities").Child("drop").Invalid("write ALL in capitals to drop every capability")
	}
	if !hasType(own.SeccompProfile) && !hasType(pod.SeccompProfile) {
		missing = append(missing, "seccompProfile: {type: RuntimeDefault}")
	}
	if len(missing) > 0 {
		at.Under(ruleInsecureDefault).Required("Kubernetes' defaults are permissive; set, for example, {%s}", strings.Join(missing, ", "))
	}
}

func hasType(profile *corev1.SeccompProfile) bool {
	return profile != nil && profile.Type != ""
}

func checkSeccomp(at fields.Field, profile *corev1.SeccompProfile) {
	if profile == nil {
		return
	}
	at = at.Under(ruleSeccomp)
	if kind := at.Child("type"); fields.Present(kind, profile.Type) {
		fields.OneOf(kind, &profile.Type, corev1.SeccompProfileTypeRuntimeDefault, corev1.SeccompProfileTypeLocalhost, corev1.SeccompProfileTypeUnconfined)
	}
	if (profile.Type == corev1.SeccompProfileTypeLocalhost) != (profile.LocalhostProfile != nil) {
		at.Child("localhostProfile").Invalid("must be set with the type Localhost, and with no other")
	}
}
