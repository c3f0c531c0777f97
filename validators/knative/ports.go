package knative

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var portRules = []*validators.Rule{ruleSinglePort, rulePort, rulePortName, ruleReservedPort}

var ruleSinglePort = &validators.Rule{
	ID:      "knative/single-port",
	Summary: "The containers declare one port between them; a lone container may leave it out.",
	Why:     "The port marks the container that Knative sends requests to.",
	Refuses: []validators.Example{
		{Change: inApp + ".ports: [{containerPort: 8080}, {containerPort: 8081}]", Field: inApp + ".ports[1]"},
		{Before: addSidecar, Change: inApp + ".ports: null", Field: inApp + ".ports"},
	},
	Accepts: []validators.Example{{Change: addSidecar}},
}

var rulePort = &validators.Rule{
	ID:      "knative/port",
	Summary: "A port's number is in range, and the serving port is TCP.",
	Refuses: []validators.Example{
		{Change: inApp + ".ports[0]: {containerPort: 80800}", Field: inApp + ".ports[0].containerPort"},
		{Change: inApp + ".ports[0]: {containerPort: 53, protocol: UDP}", Field: inApp + ".ports[0].protocol"},
	},
	Accepts: []validators.Example{{Change: inApp + ".ports[0]: {containerPort: 80, protocol: TCP}"}},
}

var rulePortName = &validators.Rule{
	ID:      "knative/port-name",
	Summary: "The serving port is named http1 or h2c, or has no name.",
	Why:     "The name selects the protocol that Knative speaks to the container.",
	Refuses: []validators.Example{{Change: inApp + ".ports[0]: {name: http, containerPort: 8080}", Field: inApp + ".ports[0].name"}},
	Accepts: []validators.Example{{Change: inApp + ".ports[0]: {name: h2c, containerPort: 8080}"}},
}

var ruleReservedPort = &validators.Rule{
	ID:      "knative/reserved-port",
	Summary: "No container declares a port that the queue-proxy listens on.",
	Refuses: []validators.Example{{Change: inApp + ".ports[0].containerPort: 9090", Field: inApp + ".ports[0].containerPort"}},
	Accepts: []validators.Example{{Change: inApp + ".ports[0].containerPort: 9092"}},
}

var reservedPorts = []int32{8008, 8012, 8013, 8022, 9090, 9091}

// checkSinglePort returns the name by which probes may refer to the one port.
func checkSinglePort(podAt fields.Field, pod *corev1.PodSpec) string {
	list := podAt.Under(ruleSinglePort).Child("containers")
	name, count := "", 0
	for i := range pod.Containers {
		ports := pod.Containers[i].Ports
		for j := range ports {
			name = ports[0].Name
			if count++; count > 1 {
				list.Index(i).Child("ports").Index(j).Forbidden("Knative serves one port; declare no other in any container")
			}
		}
	}
	if count == 0 && len(pod.Containers) > 1 {
		list.Index(0).Child("ports").Required("one of the containers must declare the port that it serves on")
	}
	return cmp.Or(name, "http")
}

func checkPorts(list fields.Field, ports []corev1.ContainerPort, role role) {
	for i := range ports {
		port, at := &ports[i], list.Under(rulePort).Index(i)
		number := at.Child("containerPort")
		fields.Between(number, &port.ContainerPort, 0, math.MaxUint16)
		if slices.Contains(reservedPorts, port.ContainerPort) {
			number.Under(ruleReservedPort).Forbidden("Knative's queue-proxy uses %d; choose a port that is not in %v", port.ContainerPort, reservedPorts)
		}
		if !role.isInit() && i == 0 {
			fields.OneOf(at.Child("protocol"), fields.IfSet(&port.Protocol), corev1.ProtocolTCP)
			fields.OneOf(at.Under(rulePortName).Child("name"), fields.IfSet(&port.Name), "http1", "h2c")
		}
	}
}
