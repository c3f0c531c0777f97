package doctor

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// No test cluster has a network of its own.
func TestAPodOnTheHostsNetworkMustResolveServices(t *testing.T) {
	for _, c := range []struct {
		hostNetwork    bool
		policy         corev1.DNSPolicy
		operation, fix string
	}{
		{true, corev1.DNSClusterFirst, "webhook", "controllerManager.dnsPolicy=ClusterFirstWithHostNet"},
		{true, corev1.DNSClusterFirst, "audit", "audit.dnsPolicy=ClusterFirstWithHostNet"},
		{true, corev1.DNSClusterFirstWithHostNet, "webhook", ""},
		{false, corev1.DNSClusterFirst, "webhook", ""},
	} {
		spec := corev1.PodSpec{HostNetwork: c.hostNetwork, DNSPolicy: c.policy, Containers: []corev1.Container{{Args: []string{"--operation=" + c.operation}}}}
		e := &exam{pods: []*corev1.Pod{{Spec: spec}}}
		e.checkHostNetwork()
		if faulted := len(e.findings) > 0; faulted != (c.fix != "") || faulted && !strings.Contains(e.findings[0].Fix, c.fix) {
			t.Errorf("%+v: got %+v", c, e.findings)
		}
	}
}
