package doctor

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/internal/kube"
)

const (
	gatekeeperSelector = "gatekeeper.sh/system=yes"
	// oldestMinor is that of Gatekeeper 3.22. The chart checks for the same.
	oldestMinor = 22
)

// flagValues are those of a flag in a pod's arguments, in the form --NAME=VALUE that charts use.
func flagValues(pod corev1.PodSpec, name string) []string {
	var values []string
	for _, container := range pod.Containers {
		for _, arg := range container.Args {
			if value, found := strings.CutPrefix(arg, "--"+name+"="); found {
				values = append(values, value)
			} else if arg == "--"+name {
				values = append(values, "true")
			}
		}
	}
	return values
}

// flagValue is the one that counts, or empty.
func flagValue(pod corev1.PodSpec, name string) string {
	values := flagValues(pod, name)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// does says whether a Gatekeeper pod has an operation. One that names none has all.
func does(pod corev1.PodSpec, operation string) bool {
	operations := flagValues(pod, "operation")
	return len(operations) == 0 || slices.Contains(operations, operation)
}

// readyPodFor is a pod that has the operation, or nil. One that keeps crashing is still Running.
func (e *exam) readyPodFor(operation string) *corev1.Pod {
	isNotReady := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue }
	for _, pod := range e.pods {
		if does(pod.Spec, operation) && !slices.ContainsFunc(pod.Status.Conditions, isNotReady) {
			return pod
		}
	}
	return nil
}

func (e *exam) gatekeeperNamespace() string {
	return cmp.Or(e.GatekeeperNamespace, usualGatekeeperNamespace)
}

// listGatekeeperPods looks in all namespaces if nothing has told which is Gatekeeper's.
func (e *exam) listGatekeeperPods(ctx context.Context) ([]*corev1.Pod, error) {
	if e.GatekeeperNamespace == "" {
		if pods, err := kube.List[corev1.Pod](ctx, e.host().Resource(kube.Pods), gatekeeperSelector); err == nil && len(pods) > 0 {
			e.GatekeeperNamespace = pods[0].Namespace
		}
	}
	return kube.List[corev1.Pod](ctx, e.host().Resource(kube.Pods).Namespace(e.gatekeeperNamespace()), gatekeeperSelector)
}

func (e *exam) checkGatekeeperPods(ctx context.Context) error {
	if e.lacksHost {
		e.report(Unchecked, "this cluster runs no pods, so what Gatekeeper's and fieldgate's have loaded is not known",
			"name the cluster that runs them with --host-kubeconfig or --host-context")
		return nil
	}
	pods, err := e.listGatekeeperPods(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, pod := range pods {
		if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && (does(pod.Spec, "webhook") || does(pod.Spec, "audit")) {
			e.pods, names = append(e.pods, pod), append(names, pod.Name)
			e.checkGatekeeperPod(pod)
		}
	}
	switch {
	case len(names) == 0:
		e.report(Warning, "no Gatekeeper pod runs in "+e.gatekeeperNamespace()+"; the checks below rest on the status objects alone",
			"start Gatekeeper, or give its namespace with --gatekeeper-namespace")
	case e.webhook != nil && e.readyPodFor("webhook") == nil:
		e.report(Fault, "none of Gatekeeper's webhook pods is ready, so no write gets a verdict",
			"read their logs, and kubectl -n "+e.gatekeeperNamespace()+" get events")
	default:
		e.okf("%s in %s: %s", counted(len(names), "running pod"), e.gatekeeperNamespace(), listed(names))
	}
	return nil
}

var gatekeeperTag = regexp.MustCompile(`:v?3\.([0-9]+)\.[0-9]+`)

func (e *exam) checkGatekeeperPod(pod *corev1.Pod) {
	if flagValue(pod.Spec, "enable-external-data") == "false" {
		e.report(Fault, fmt.Sprintf("pod %s has external data turned off", pod.Name), e.turnOnExternalData())
	}
	if tag := gatekeeperTag.FindStringSubmatch(pod.Spec.Containers[0].Image); tag != nil {
		if minor, _ := strconv.Atoi(tag[1]); minor < oldestMinor {
			e.report(Fault, fmt.Sprintf("pod %s runs Gatekeeper 3.%d, which leaks a connection for each call", pod.Name, minor),
				fmt.Sprintf("upgrade Gatekeeper and its CRDs to 3.%d or later", oldestMinor))
		}
	}
}

// turnOnExternalData has its steps in an order that denies nothing: the certificate that
// Gatekeeper made without external data is not good for clients, and it keeps that.
func (e *exam) turnOnExternalData() string {
	return "in this order: run fieldgate constraints remove; set enableExternalData=true in Gatekeeper's chart; " +
		"once its pods are replaced, " + e.renewGatekeepersCertificate() + "; upgrade fieldgate's release"
}

// checkHostNetwork is for a Provider that is behind a Service.
func (e *exam) checkHostNetwork() {
	for _, pod := range e.pods {
		if pod.Spec.HostNetwork && pod.Spec.DNSPolicy != corev1.DNSClusterFirstWithHostNet && pod.Spec.DNSPolicy != corev1.DNSNone {
			values := "controllerManager"
			if does(pod.Spec, "audit") {
				values = "audit"
			}
			e.report(Fault, fmt.Sprintf("pod %s uses the host's network and DNS, which do not know fieldgate's Service", pod.Name),
				"set "+values+".dnsPolicy=ClusterFirstWithHostNet in Gatekeeper's chart, and add the nodes to fieldgate's networkPolicy.extraClients")
		}
	}
}
