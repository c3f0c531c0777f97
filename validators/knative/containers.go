package knative

import (
	"iter"

	corev1 "k8s.io/api/core/v1"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var containerRules = []*validators.Rule{ruleContainers, ruleDuplicateContainer, ruleReservedContainerName, ruleContainerName, ruleTerminationMessage}

var ruleContainers = &validators.Rule{
	ID:      "knative/containers",
	Summary: "The Pod has a container.",
	Refuses: []validators.Example{{Change: inPod + ".containers: []", Field: inPod + ".containers"}},
	Accepts: []validators.Example{{Change: addSidecar}},
}

var ruleDuplicateContainer = &validators.Rule{
	ID:      "knative/duplicate-container",
	Summary: "No container has the name of an earlier one.",
	Refuses: []validators.Example{
		{Before: addSidecar, Change: inPod + ".containers[2]: {name: shipper, image: shipper}", Field: inPod + ".containers[2].name"},
		{
			Parameters: "features: {kubernetes.podspec-init-containers: enabled}", Before: addSidecar,
			Change: inInit + ": {name: shipper, image: warm}", Field: inInit + ".name",
		},
	},
	Accepts: []validators.Example{{Before: addSidecar, Change: inSidecar + ".name: null"}},
}

var ruleReservedContainerName = &validators.Rule{
	ID:      "knative/reserved-container-name",
	Summary: "No container is named queue-proxy.",
	Why:     "Knative adds a container of that name to every Pod.",
	Refuses: []validators.Example{{Change: inApp + ".name: queue-proxy", Field: inApp + ".name"}},
	Accepts: []validators.Example{{Change: inApp + ".name: proxy"}},
}

var ruleContainerName = &validators.Rule{
	ID:      "knative/container-name",
	Summary: "Container names are DNS labels, and those of init containers differ from each other.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".name: Basket_App", Field: inApp + ".name"},
		{
			Parameters: "features: {kubernetes.podspec-init-containers: enabled}", Before: addInit,
			Change: inPod + ".initContainers[1]: {name: warm, image: warm}", Field: inPod + ".initContainers[1].name",
		},
	},
	Accepts: []validators.Example{{Change: inApp + ".name: null"}},
}

var ruleTerminationMessage = &validators.Rule{
	ID:      "knative/termination-message",
	Summary: "terminationMessagePolicy is File or FallbackToLogsOnError.",
	Refuses: []validators.Example{{Change: inApp + ".terminationMessagePolicy: Logs", Field: inApp + ".terminationMessagePolicy"}},
	Accepts: []validators.Example{{Change: inApp + ".terminationMessagePolicy: File"}},
}

type containerKind int

const (
	// servingContainer is the only container, or one with a port.
	servingContainer containerKind = iota
	sidecarContainer
	initContainer
)

// role is what a container is for, and its place in its list.
type role struct {
	kind  containerKind
	index int
}

func (r role) isInit() bool {
	return r.kind == initContainer
}

func (r role) in(pod fields.Field) fields.Field {
	if r.isInit() {
		return pod.Child("initContainers").Index(r.index)
	}
	return pod.Child("containers").Index(r.index)
}

// containersOf yields the containers, then the init containers.
func containersOf(pod *corev1.PodSpec) iter.Seq2[*corev1.Container, role] {
	return func(yield func(*corev1.Container, role) bool) {
		for i := range pod.Containers {
			kind := servingContainer
			if len(pod.Containers) > 1 && len(pod.Containers[i].Ports) == 0 {
				kind = sidecarContainer
			}
			if !yield(&pod.Containers[i], role{kind, i}) {
				return
			}
		}
		for i := range pod.InitContainers {
			if !yield(&pod.InitContainers[i], role{initContainer, i}) {
				return
			}
		}
	}
}

func (c *check) containers(podAt fields.Field, pod *corev1.PodSpec, volumes map[string]*corev1.Volume) {
	if len(pod.Containers) == 0 {
		podAt.Under(ruleContainers).Child("containers").Required("must have a container")
	} else if len(pod.Containers) > 1 {
		c.needsFlag(podAt.Child("containers"), multiContainerFlag, "a second container", "remove it")
	}
	portName := checkSinglePort(podAt, pod)
	firstNamed := map[string]containerKind{}
	for container, role := range containersOf(pod) {
		at := role.in(podAt)
		checkContainerName(at.Child("name"), container.Name, role.kind, firstNamed)
		checkImage(at, container)
		fields.OneOf(at.Under(ruleTerminationMessage).Child("terminationMessagePolicy"), fields.IfSet(&container.TerminationMessagePolicy),
			corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)
		checkPorts(at.Child("ports"), container.Ports, role)
		checkEnv(at, container, role)
		checkMounts(at.Child("volumeMounts"), container.VolumeMounts, volumes)
		c.probes(at, container, role, portName)
		c.resources(at.Child("resources"), &container.Resources)
		c.containerSecurity(at.Child("securityContext"), container.SecurityContext, podAt.Child("securityContext"), pod.SecurityContext)
	}
}

func checkContainerName(at fields.Field, name string, kind containerKind, firstNamed map[string]containerKind) {
	const repeated = "another container has this name; each must be unique"
	switch first, taken := firstNamed[name]; {
	case !taken:
		firstNamed[name] = kind
	case first == initContainer:
		// Knative misses these; Kubernetes does not.
		at.Under(ruleContainerName).Duplicate(repeated)
	default:
		at.Under(ruleDuplicateContainer).Duplicate(repeated)
	}
	if name == "queue-proxy" {
		at.Under(ruleReservedContainerName).Forbidden("Knative names its own container queue-proxy; choose another name")
	}
	fields.EmptyOr(at.Under(ruleContainerName), name, fields.DNSLabel)
}
