package knative

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var portRules = []*validators.Rule{singlePortRule, portRule, portNameRule, reservedPortRule}

var singlePortRule = &validators.Rule{
	ID:      "knative/single-port",
	Summary: "The containers declare one port between them; a lone container may leave it out.",
	Why:     "The port marks the container that Knative sends requests to.",
	Refuses: []example{
		set(inApp+".ports", "[{containerPort: 8080}, {containerPort: 8081}]", "[1]"),
		after(addSidecar, set(inApp+".ports", "null")),
	},
	Accepts: []example{{Change: addSidecar}},
}

var portRule = &validators.Rule{
	ID:      "knative/port",
	Summary: "A port's number is in range, and the serving port is TCP.",
	Refuses: []example{
		set(inApp+".ports[0]", "{containerPort: 80800}", ".containerPort"),
		set(inApp+".ports[0]", "{containerPort: 53, protocol: UDP}", ".protocol"),
	},
	Accepts: []example{set(inApp+".ports[0]", "{containerPort: 80, protocol: TCP}")},
}

var portNameRule = &validators.Rule{
	ID:      "knative/port-name",
	Summary: "The serving port is named http1 or h2c, or has no name.",
	Why:     "The name selects the protocol that Knative speaks to the container.",
	Refuses: []example{set(inApp+".ports[0]", "{name: http, containerPort: 8080}", ".name")},
	Accepts: []example{set(inApp+".ports[0]", "{name: h2c, containerPort: 8080}")},
}

var reservedPortRule = &validators.Rule{
	ID:      "knative/reserved-port",
	Summary: "No container declares a port that the queue-proxy listens on.",
	Refuses: []example{set(inApp+".ports[0].containerPort", "9090")},
	Accepts: []example{set(inApp+".ports[0].containerPort", "9092")},
}

var reservedPorts = []int32{8008, 8012, 8013, 8022, 9090, 9091}

// servingPort returns the name by which probes may refer to the one port.
func (c *check) servingPort(podAt *field.Path, pod *corev1.PodSpec) string {
	name, count := "", 0
	for container, role := range containersOf(pod) {
		if role.isInit() {
			break
		}
		for i := range container.Ports {
			name = container.Ports[0].Name
			if count++; count > 1 {
				c.Forbidden(singlePortRule, role.path(podAt).Child("ports").Index(i), "Knative serves one port; declare no other in any container")
			}
		}
	}
	if count == 0 && len(pod.Containers) > 1 {
		c.Required(singlePortRule, role{}.path(podAt).Child("ports"), "one of the containers must declare the port that it serves on")
	}
	return cmp.Or(name, "http")
}

func (c *check) ports(containerAt *field.Path, ports []corev1.ContainerPort, role role) {
	for i, port := range ports {
		at := containerAt.Child("ports").Index(i)
		within(c, portRule, at, "containerPort", port.ContainerPort, 0, math.MaxUint16)
		if slices.Contains(reservedPorts, port.ContainerPort) {
			c.Forbidden(reservedPortRule, at.Child("containerPort"), "Knative's queue-proxy uses %d; choose a port that is not in %v", port.ContainerPort, reservedPorts)
		}
		if !role.isInit() && i == 0 {
			among(c, portRule, at, "protocol", port.Protocol, corev1.ProtocolTCP)
			among(c, portNameRule, at, "name", port.Name, "http1", "h2c")
		}
	}
}
