package knative

import (
	"iter"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var containerRules = []*validators.Rule{
	containersRule, duplicateContainerRule, reservedContainerNameRule, containerNameRule, imageRule, pullPolicyRule, terminationMessageRule,
}

var containersRule = &validators.Rule{
	ID:      "knative/containers",
	Summary: "The Pod has a container.",
	Refuses: []example{set(inPod+".containers", "[]")},
	Accepts: []example{{Change: addSidecar}},
}

var duplicateContainerRule = &validators.Rule{
	ID:      "knative/duplicate-container",
	Summary: "No container has the name of an earlier one.",
	Refuses: []example{after(addSidecar, set(inSidecar+".name", "app")), enabling(initContainersFlag, after(addInit, set(inInit+".name", "app")))},
	Accepts: []example{after(addSidecar, set(inSidecar+".name", "null"))},
}

var reservedContainerNameRule = &validators.Rule{
	ID:      "knative/reserved-container-name",
	Summary: "No container is named queue-proxy.",
	Why:     "Knative adds a container of that name to every Pod.",
	Refuses: []example{set(inApp+".name", "queue-proxy")},
	Accepts: []example{set(inApp+".name", "proxy")},
}

var containerNameRule = &validators.Rule{
	ID:      "knative/container-name",
	Summary: "Container names are DNS labels, and those of init containers differ from each other.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".name", "Basket_App"),
		enabling(initContainersFlag, after(addInit, set(inPod+".initContainers[1]", "{name: warm, image: warm}", ".name"))),
	},
	Accepts: []example{set(inApp+".name", "null")},
}

var imageRule = &validators.Rule{
	ID:      "knative/image",
	Summary: "Every container has a well-formed image reference.",
	Refuses: []example{set(inApp+".image", "null"), set(inApp+".image", "registry.example.com/Shop/basket")},
	Accepts: []example{set(inApp+".image", "basket")},
}

var pullPolicyRule = &validators.Rule{
	ID:      "knative/pull-policy",
	Summary: "A container's imagePullPolicy is one that Kubernetes has.",
	Profile: validators.Recommended,
	Refuses: []example{set(inApp+".imagePullPolicy", "always")},
	Accepts: []example{set(inApp+".imagePullPolicy", "Always")},
}

var terminationMessageRule = &validators.Rule{
	ID:      "knative/termination-message",
	Summary: "terminationMessagePolicy is File or FallbackToLogsOnError.",
	Refuses: []example{set(inApp+".terminationMessagePolicy", "Logs")},
	Accepts: []example{set(inApp+".terminationMessagePolicy", "File")},
}

var pullPolicies = []corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}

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

func (r role) path(pod *field.Path) *field.Path {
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

func (c *check) containers(podAt *field.Path, pod *corev1.PodSpec, volumes map[string]*corev1.Volume) {
	if len(pod.Containers) == 0 {
		c.Required(containersRule, podAt.Child("containers"), "must have a container")
	} else if len(pod.Containers) > 1 {
		c.needsFlag(podAt.Child("containers"), multiContainerFlag, "a second container")
	}
	portName := c.servingPort(podAt, pod)
	firstNamed := make(map[string]role, len(pod.Containers))
	for container, role := range containersOf(pod) {
		at := role.path(podAt)
		c.containerName(at, container.Name, role, firstNamed)
		c.image(at, container)
		among(c, terminationMessageRule, at, "terminationMessagePolicy", container.TerminationMessagePolicy,
			corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)
		c.ports(at, container.Ports, role)
		c.probes(at, container, role, portName)
		c.env(at, container, role)
		c.resources(at.Child("resources"), &container.Resources)
		c.containerSecurity(at.Child("securityContext"), container.SecurityContext, podAt, pod.SecurityContext)
		c.mounts(at.Child("volumeMounts"), container.VolumeMounts, volumes)
	}
}

func (c *check) containerName(at *field.Path, name string, own role, firstNamed map[string]role) {
	if first, taken := firstNamed[name]; taken {
		rule := duplicateContainerRule
		if first.isInit() {
			// Knative misses these; Kubernetes does not.
			rule = containerNameRule
		}
		c.Duplicate(rule, at.Child("name"), "another container has this name; each must be unique")
	} else {
		firstNamed[name] = own
	}
	if name == "queue-proxy" {
		c.Forbidden(reservedContainerNameRule, at.Child("name"), "Knative names its own container queue-proxy; choose another name")
	}
	c.wellFormed(containerNameRule, at, "name", name, validation.IsDNS1123Label, dnsLabelForm)
}

func (c *check) image(at *field.Path, container *corev1.Container) {
	if c.present(imageRule, at, "image", container.Image) {
		if _, err := name.ParseReference(container.Image, name.WeakValidation); err != nil {
			c.Invalid(imageRule, at.Child("image"), "must be an image reference such as registry.example.com/team/app:1.0, with the repository in lower case")
		}
	}
	among(c, pullPolicyRule, at, "imagePullPolicy", container.ImagePullPolicy, pullPolicies...)
}
