package knative

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/fieldgate/fieldgate/validators"
)

// defaultRevision fills in what Knative's mutating webhook does. A Revision has no owner.
func (c *check) defaultRevision(spec *revisionSpec, owner *metav1.ObjectMeta) {
	c.defaultRequestLimits(spec)
	if spec.EnableServiceLinks == nil && c.Operation != validators.Update {
		spec.EnableServiceLinks = c.defaults.serviceLinks
	}
	c.defaultPod(&spec.PodSpec, owner)
}

func (c *check) defaultRequestLimits(spec *revisionSpec) {
	d := &c.defaults
	// Parameters may lower a maximum alone; a cluster would have to lower the default too.
	timeout := min(d.timeout, d.maxTimeout)
	if ptr.Deref(spec.TimeoutSeconds, 0) == 0 {
		spec.TimeoutSeconds = &timeout
	}
	if spec.ContainerConcurrency == nil {
		spec.ContainerConcurrency = new(min(d.concurrency, d.maxConcurrency))
	}
	ifShorter := func(seconds int64) *int64 {
		if seconds == 0 || seconds >= *spec.TimeoutSeconds {
			return nil
		}
		return new(seconds)
	}
	spec.IdleTimeoutSeconds = cmp.Or(spec.IdleTimeoutSeconds, ifShorter(d.idleTimeout))
	spec.ResponseStartTimeoutSeconds = cmp.Or(spec.ResponseStartTimeoutSeconds, ifShorter(ptr.Deref(d.responseStartTimeout, timeout)))
}

func (c *check) defaultPod(pod *corev1.PodSpec, owner *metav1.ObjectMeta) {
	c.defaultNames(pod, owner)
	if c.features.isOn(secureDefaultsFlag) {
		c.defaultSecurity(pod)
	}
	storage := sets.New[string]()
	for i := range pod.Volumes {
		if isStorage(&pod.Volumes[i]) {
			storage.Insert(pod.Volumes[i].Name)
		}
	}
	for container, role := range containersOf(pod) {
		c.StopIfLate()
		if role.isInit() {
			break
		}
		container.Resources.Requests = withMissing(container.Resources.Requests, c.defaults.resources.Requests)
		container.Resources.Limits = withMissing(container.Resources.Limits, c.defaults.resources.Limits)
		defaultProbes(container, role)
		for i, mount := range container.VolumeMounts {
			container.VolumeMounts[i].ReadOnly = mount.ReadOnly || !storage.Has(mount.Name)
		}
	}
}

// defaultNames numbers the default name wherever it alone might not be unique.
func (c *check) defaultNames(pod *corev1.PodSpec, owner *metav1.ObjectMeta) {
	taken := sets.New[string]()
	for container := range containersOf(pod) {
		taken.Insert(container.Name)
	}
	if !taken.Has("") {
		return
	}
	name := func(containers []corev1.Container, stem string) {
		number := 0
		for i := range containers {
			c.StopIfLate()
			if containers[i].Name != "" {
				continue
			}
			candidate := stem
			for ; taken.Has(candidate) || (candidate == stem && len(containers) > 1); number++ {
				candidate = stem + "-" + strconv.Itoa(number)
			}
			containers[i].Name = candidate
		}
	}
	name(pod.Containers, c.defaults.containerName.nameFor(owner))
	name(pod.InitContainers, c.defaults.initContainerName.nameFor(owner))
}

// withMissing may return fallback itself, so that no container costs a copy. It never changes that.
func withMissing(own, fallback corev1.ResourceList) corev1.ResourceList {
	if len(own) == 0 && len(fallback) > 0 {
		return fallback
	}
	for name, quantity := range fallback {
		if _, has := own[name]; !has {
			own[name] = quantity
		}
	}
	return own
}

func defaultProbes(container *corev1.Container, role role) {
	if role.kind == servingContainer {
		container.ReadinessProbe = cmp.Or(container.ReadinessProbe, &corev1.Probe{})
		if container.ReadinessProbe.ProbeHandler == (corev1.ProbeHandler{}) {
			container.ReadinessProbe.TCPSocket = &corev1.TCPSocketAction{}
		}
	}
	if probe := container.ReadinessProbe; probe != nil {
		probe.SuccessThreshold = cmp.Or(probe.SuccessThreshold, 1)
		if probe.PeriodSeconds != 0 {
			probe.FailureThreshold = cmp.Or(probe.FailureThreshold, 3)
			probe.TimeoutSeconds = cmp.Or(probe.TimeoutSeconds, 1)
		}
	}
	for _, probe := range probesOf(container) {
		if probe.GRPC != nil && probe.GRPC.Service == nil {
			probe.GRPC.Service = new("")
		}
	}
}

const bindLowPorts corev1.Capability = "NET_BIND_SERVICE"

func (c *check) defaultSecurity(pod *corev1.PodSpec) {
	inherited := cmp.Or(pod.SecurityContext, &noPodSecurity)
	// The containers that set nothing all get the same, so they share it.
	shared := &corev1.SecurityContext{}
	for container := range containersOf(pod) {
		c.StopIfLate()
		hasLowPort := slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.ContainerPort < 1024 })
		if container.SecurityContext == nil && hasLowPort {
			container.SecurityContext = &corev1.SecurityContext{}
		}
		container.SecurityContext = cmp.Or(container.SecurityContext, shared)
		own := container.SecurityContext

		if own.AllowPrivilegeEscalation == nil {
			own.AllowPrivilegeEscalation = new(false)
		}
		if own.RunAsNonRoot == nil && inherited.RunAsNonRoot == nil && c.features.states[secureDefaultsFlag] == enabled {
			own.RunAsNonRoot = new(true)
		}
		if !hasType(own.SeccompProfile) && !hasType(inherited.SeccompProfile) {
			own.SeccompProfile = cmp.Or(own.SeccompProfile, &corev1.SeccompProfile{})
			own.SeccompProfile.Type = corev1.SeccompProfileTypeRuntimeDefault
		}
		if own.Capabilities == nil {
			own.Capabilities = &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}
			if hasLowPort {
				own.Capabilities.Add = []corev1.Capability{bindLowPorts}
			}
		}
	}
}

func defaultTraffic(targets []trafficTarget) {
	for i := range targets {
		target := &targets[i]
		target.LatestRevision = cmp.Or(target.LatestRevision, new(target.RevisionName == ""))
		target.Percent = cmp.Or(target.Percent, new(int64))
	}
}
