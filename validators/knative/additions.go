package knative

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fieldgate/fieldgate/validators"
)

// What Kubernetes adds to a workload says nothing about whether Knative could run it,
// so it is taken out first. No list whose items get findings changes its indexes.

func dropIf[T comparable](value *T, added T) {
	if *value == added {
		*value = *new(T)
	}
}

// dropServerDefaults undoes the defaulting of any Pod template.
func dropServerDefaults(pod *corev1.PodSpec) {
	dropIf(&pod.RestartPolicy, corev1.RestartPolicyAlways)
	dropIf(&pod.DNSPolicy, corev1.DNSClusterFirst)
	dropIf(&pod.SchedulerName, corev1.DefaultSchedulerName)
	if seconds := pod.TerminationGracePeriodSeconds; seconds != nil && *seconds == corev1.DefaultTerminationGracePeriodSeconds {
		pod.TerminationGracePeriodSeconds = nil
	}
	// The server keeps these two the same.
	if pod.ServiceAccountName == "" {
		pod.ServiceAccountName = pod.DeprecatedServiceAccount
	}
	pod.DeprecatedServiceAccount = ""

	dropEmptyFields(reflect.ValueOf(pod).Elem())
	if pod.SecurityContext != nil && reflect.ValueOf(*pod.SecurityContext).IsZero() {
		pod.SecurityContext = nil
	}
	for container := range containersOf(pod) {
		dropEmptyFields(reflect.ValueOf(container).Elem())
		if !slices.ContainsFunc(container.ResizePolicy, func(p corev1.ContainerResizePolicy) bool { return p.RestartPolicy != corev1.NotRequired }) {
			container.ResizePolicy = nil
		}
		for i := range container.Ports {
			if port := &container.Ports[i]; pod.HostNetwork {
				dropIf(&port.HostPort, port.ContainerPort)
			}
		}
	}
}

// dropEmptyFields unsets the empty lists and maps of a struct, as storing it would.
func dropEmptyFields(value reflect.Value) {
	for i := range value.NumField() {
		if f := value.Field(i); (f.Kind() == reflect.Slice || f.Kind() == reflect.Map) && f.Len() == 0 {
			f.SetZero()
		}
	}
}

// dropPodAdditions undoes admission, scheduling and the work of a Pod's controller.
func (c *check) dropPodAdditions(pod *corev1.PodSpec, controller *metav1.OwnerReference) {
	// Admission derives these from the Pod's classes, and refuses other values.
	pod.Priority, pod.PreemptionPolicy, pod.Overhead = nil, nil, nil
	if !c.Manifest && c.Operation != validators.Create {
		pod.NodeName, pod.EphemeralContainers = "", nil
	}
	for _, volume := range pod.Volumes {
		if strings.HasPrefix(volume.Name, "kube-api-access-") && volume.Projected != nil {
			volume.Projected.Sources = nil
		}
	}

	isAdded := isDefaultToleration
	switch {
	case controller == nil:
	case controller.Kind == "StatefulSet", controller.Kind == "Job":
		pod.Hostname, pod.Subdomain = "", ""
	case controller.Kind == "DaemonSet":
		isAdded = isNodeConditionToleration
		if isPinnedToNode(pod.Affinity) {
			pod.Affinity = nil
		}
	}
	if !slices.ContainsFunc(pod.Tolerations, func(t corev1.Toleration) bool { return !isAdded(t) }) {
		pod.Tolerations = nil
	}
}

func isNodeConditionToleration(t corev1.Toleration) bool {
	return strings.HasPrefix(t.Key, "node.kubernetes.io/") && t.Operator == corev1.TolerationOpExists
}

// isDefaultToleration does not look at the seconds, which a cluster can configure.
func isDefaultToleration(t corev1.Toleration) bool {
	switch t.Key {
	case corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable:
		return t.Operator == corev1.TolerationOpExists && t.Effect == corev1.TaintEffectNoExecute && t.TolerationSeconds != nil
	case corev1.TaintNodeMemoryPressure:
		return t.Operator == corev1.TolerationOpExists && t.Effect == corev1.TaintEffectNoSchedule
	default:
		return false
	}
}

// isPinnedToNode says whether an affinity is only the one that a DaemonSet gives its Pods.
func isPinnedToNode(affinity *corev1.Affinity) bool {
	if affinity == nil || affinity.NodeAffinity == nil || affinity.PodAffinity != nil || affinity.PodAntiAffinity != nil {
		return false
	}
	required := affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	return required != nil && len(affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution) == 0 &&
		!slices.ContainsFunc(required.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool { return len(term.MatchExpressions) > 0 })
}
