package knative

import (
	"cmp"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
)

var securityRules = []*validators.Rule{userIDRule, insecureDefaultRule, dropAllRule, rootUserRule, seccompRule}

const hardened = "{runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}"

var userIDRule = &validators.Rule{
	ID:      "knative/user-id",
	Summary: "User and group IDs are from 0 to 2147483647.",
	Refuses: []example{
		set(inApp+".securityContext.runAsUser", "-1"),
		enabling(securityContextFlag, set(inPod+".securityContext.supplementalGroups[0]", "4294967294")),
	},
	Accepts: []example{set(inApp+".securityContext.runAsUser", "1000660000")},
}

var insecureDefaultRule = &validators.Rule{
	ID:      "knative/insecure-default",
	Summary: "No container leaves its user, privilege escalation, capabilities or seccomp profile to Kubernetes.",
	Why:     "Those defaults are permissive, and Knative may tighten them. Any explicit value will do, and so will the flag secure-pod-defaults.",
	Warning: true,
	Refuses: []example{
		set(inApp+".securityContext", "null"),
		after(inApp+".securityContext: "+hardened, set(inApp+".securityContext.runAsNonRoot", "null")),
	},
	Accepts: []example{set(inApp+".securityContext", hardened), enabling(secureDefaultsFlag, example{})},
}

var dropAllRule = &validators.Rule{
	ID:      "knative/drop-all-spelling",
	Summary: "The capability that stands for every other is spelt ALL.",
	Warning: true,
	Refuses: []example{set(inApp+".securityContext.capabilities.drop", "[all]")},
	Accepts: []example{set(inApp+".securityContext.capabilities.drop", "[ALL]")},
}

var rootUserRule = &validators.Rule{
	ID:      "knative/root-user",
	Summary: "A container that must run as non-root does not run as user 0.",
	Why:     "The kubelet refuses to start it. With secure-pod-defaults enabled, runAsNonRoot is true unless it is set.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".securityContext", "{runAsNonRoot: true, runAsUser: 0}", ".runAsUser"),
		enabling(secureDefaultsFlag, set(inApp+".securityContext.runAsUser", "0")),
	},
	Accepts: []example{enabling(secureDefaultsFlag, set(inApp+".securityContext", "{runAsNonRoot: false, runAsUser: 0}"))},
}

var seccompRule = &validators.Rule{
	ID:      "knative/seccomp-profile",
	Summary: "A seccomp profile has a type that Kubernetes knows, and a localhostProfile only with the type Localhost.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".securityContext.seccompProfile.type", "Default"),
		set(inApp+".securityContext.seccompProfile", "{}", ".type"),
		set(inApp+".securityContext.seccompProfile", "{type: Localhost}", ".localhostProfile"),
	},
	Accepts: []example{set(inApp+".securityContext.seccompProfile", "{type: Localhost, localhostProfile: basket.json}")},
}

func (c *check) podSecurity(at *field.Path, pod *corev1.PodSecurityContext) {
	if pod == nil {
		return
	}
	c.id(at, "runAsUser", pod.RunAsUser)
	c.id(at, "runAsGroup", pod.RunAsGroup)
	c.id(at, "fsGroup", pod.FSGroup)
	for i, group := range pod.SupplementalGroups {
		if group < 0 || group > math.MaxInt32 {
			c.Invalid(userIDRule, at.Child("supplementalGroups").Index(i), "must be from 0 to %d", math.MaxInt32)
		}
	}
	c.seccomp(at, pod.SeccompProfile)
}

func (c *check) containerSecurity(at *field.Path, own *corev1.SecurityContext, podAt *field.Path, pod *corev1.PodSecurityContext) {
	pod = cmp.Or(pod, &corev1.PodSecurityContext{})
	if !c.features.isOn(secureDefaultsFlag) {
		c.insecureDefaults(at, own, pod)
	}
	own = cmp.Or(own, &corev1.SecurityContext{})
	c.id(at, "runAsUser", own.RunAsUser)
	c.id(at, "runAsGroup", own.RunAsGroup)
	c.seccomp(at, own.SeccompProfile)

	if user := cmp.Or(own.RunAsUser, pod.RunAsUser); user != nil && *user == 0 && ptr.Deref(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot), false) {
		if own.RunAsUser == nil {
			at = podAt.Child("securityContext")
		}
		c.Invalid(rootUserRule, at.Child("runAsUser"), "cannot be 0 while runAsNonRoot is true; choose another user, or set that to false")
	}
}

func (c *check) id(parent *field.Path, name string, id *int64) {
	if id != nil {
		within(c, userIDRule, parent, name, *id, 0, math.MaxInt32)
	}
}

func (c *check) insecureDefaults(at *field.Path, own *corev1.SecurityContext, pod *corev1.PodSecurityContext) {
	if own == nil {
		c.Required(insecureDefaultRule, at, "Kubernetes' defaults are permissive; set, for example, %s", hardened)
		return
	}
	unset := func(at *field.Path, secure string) {
		c.Required(insecureDefaultRule, at, "Kubernetes' default is permissive; set a value, such as %s", secure)
	}
	if own.RunAsNonRoot == nil && pod.RunAsNonRoot == nil {
		unset(at.Child("runAsNonRoot"), "true")
	}
	if own.AllowPrivilegeEscalation == nil {
		unset(at.Child("allowPrivilegeEscalation"), "false")
	}
	switch {
	case hasType(own.SeccompProfile) || hasType(pod.SeccompProfile):
	case own.SeccompProfile == nil:
		unset(at.Child("seccompProfile"), "{type: RuntimeDefault}")
	default:
		unset(at.Child("seccompProfile", "type"), "RuntimeDefault")
	}
	switch capabilities := own.Capabilities; {
	case capabilities == nil:
		unset(at.Child("capabilities"), "{drop: [ALL]}")
	case capabilities.Drop == nil:
		unset(at.Child("capabilities", "drop"), "[ALL]")
	case len(capabilities.Drop) > 0 && capabilities.Drop[0] == "all":
		c.Invalid(dropAllRule, at.Child("capabilities", "drop"), "write ALL in capitals to drop every capability")
	}
}

func hasType(profile *corev1.SeccompProfile) bool {
	return profile != nil && profile.Type != ""
}

func (c *check) seccomp(context *field.Path, profile *corev1.SeccompProfile) {
	if profile == nil {
		return
	}
	at := context.Child("seccompProfile")
	c.present(seccompRule, at, "type", string(profile.Type))
	among(c, seccompRule, at, "type", profile.Type,
		corev1.SeccompProfileTypeRuntimeDefault, corev1.SeccompProfileTypeLocalhost, corev1.SeccompProfileTypeUnconfined)
	if (profile.Type == corev1.SeccompProfileTypeLocalhost) != (profile.LocalhostProfile != nil) {
		c.Invalid(seccompRule, at.Child("localhostProfile"), "must be set with the type Localhost, and with no other")
	}
}
