package knative

import (
	"iter"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var probeRules = []*validators.Rule{
	probeHandlerRule, probePortRule, readinessTimingRule, initProbeRule, kubeletProbeRule, grpcProbeRule, sidecarProbeRule,
}

var probeHandlerRule = &validators.Rule{
	ID:      "knative/probe-handler",
	Summary: "A probe has exactly one handler.",
	Refuses: []example{set(inApp+".livenessProbe", "{periodSeconds: 5}"), set(inApp+".startupProbe", "{tcpSocket: {}, exec: {command: [ok]}}", ".exec")},
	Accepts: []example{set(inApp+".readinessProbe", "{periodSeconds: 5}")},
}

var probePortRule = &validators.Rule{
	ID:      "knative/probe-port",
	Summary: "A probe of the serving container names no other port than its own, and a sidecar's probe gives a port.",
	Refuses: []example{
		set(inApp+".livenessProbe.httpGet.port", "admin"),
		enabling(sidecarProbesFlag, after(addSidecar, set(inSidecar+".livenessProbe.tcpSocket", "{}", ".port"))),
	},
	Accepts: []example{after(inApp+".ports: [{name: h2c}]", set(inApp+".livenessProbe.httpGet.port", "h2c"))},
}

var readinessTimingRule = &validators.Rule{
	ID:      "knative/readiness-timing",
	Summary: "A readiness probe's numbers are not negative, and it has a timeout or failure threshold only with a period.",
	Why:     "Without periodSeconds Knative probes many times a second, and chooses those two itself.",
	Refuses: []example{set(inApp+".readinessProbe.timeoutSeconds", "5"), set(inApp+".readinessProbe.initialDelaySeconds", "-1")},
	Accepts: []example{set(inApp+".readinessProbe", "{periodSeconds: 10, timeoutSeconds: 5}")},
}

var initProbeRule = &validators.Rule{
	ID:      "knative/init-probe",
	Summary: "An init container has no probe.",
	Refuses: []example{enabling(initContainersFlag, after(addInit, set(inInit+".startupProbe", "{exec: {command: [ok]}}")))},
	Accepts: []example{enabling(initContainersFlag, example{Change: addInit})},
}

var kubeletProbeRule = &validators.Rule{
	ID:      "knative/kubelet-probe",
	Summary: "Liveness and startup probes are ones that Kubernetes accepts.",
	Why:     "Knative hands them to the kubelet. It fills in the port of a liveness probe, but not that of a startup probe.",
	Profile: validators.Recommended,
	Refuses: []example{
		set(inApp+".livenessProbe", "{tcpSocket: {}, successThreshold: 2}", ".successThreshold"),
		set(inApp+".livenessProbe", "{tcpSocket: {}, periodSeconds: -1}", ".periodSeconds"),
		set(inApp+".livenessProbe.httpGet.scheme", "http"),
		set(inApp+".livenessProbe.exec", "{}", ".command"),
		set(inApp+".livenessProbe.grpc", "{}", ".port"),
		set(inApp+".startupProbe.httpGet", "{path: /started}", ".port"),
	},
	Accepts: []example{set(inApp+".startupProbe.httpGet", "{path: /started, port: 8080}"), set(inApp+".livenessProbe.tcpSocket", "{}")},
}

var grpcProbeRule = &validators.Rule{
	ID:      "knative/grpc-probe",
	Summary: "No liveness or readiness probe uses gRPC, which older releases refuse.",
	Profile: validators.Strict,
	Refuses: []example{set(inApp+".readinessProbe.grpc", "{port: 8080}")},
	Accepts: []example{set(inApp+".readinessProbe.httpGet", "{path: /ready}")},
}

var sidecarProbeRule = &validators.Rule{
	ID:      "knative/sidecar-probe",
	Summary: "No sidecar has a liveness or readiness probe, which older releases refuse under every flag.",
	Profile: validators.Strict,
	Refuses: []example{enabling(sidecarProbesFlag, after(addSidecar, set(inSidecar+".livenessProbe", "{tcpSocket: {port: 9000}}")))},
	Accepts: []example{enabling(sidecarProbesFlag, example{Change: addSidecar})},
}

// probeField is the name of one of a container's three probes.
type probeField string

const (
	liveness  probeField = "livenessProbe"
	readiness probeField = "readinessProbe"
	startup   probeField = "startupProbe"
)

func probesOf(container *corev1.Container) iter.Seq2[probeField, *corev1.Probe] {
	return func(yield func(probeField, *corev1.Probe) bool) {
		probes := [...]*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe}
		for i, name := range [...]probeField{liveness, readiness, startup} {
			if probes[i] != nil && !yield(name, probes[i]) {
				return
			}
		}
	}
}

func (c *check) probes(containerAt *field.Path, container *corev1.Container, role role, portName string) {
	for which, probe := range probesOf(container) {
		at := containerAt.Child(string(which))
		if !c.mayProbe(at, which, probe, role) {
			continue
		}
		c.exactlyOne(probeHandlerRule, at,
			member{"httpGet", probe.HTTPGet != nil}, member{"tcpSocket", probe.TCPSocket != nil},
			member{"exec", probe.Exec != nil}, member{"grpc", probe.GRPC != nil})
		if probe.HTTPGet != nil {
			c.probePort(at.Child("httpGet", "port"), probe.HTTPGet.Port, which, role, portName)
		}
		if probe.TCPSocket != nil {
			c.probePort(at.Child("tcpSocket", "port"), probe.TCPSocket.Port, which, role, portName)
		}
		if probe.GRPC != nil && which != startup {
			c.Forbidden(grpcProbeRule, at.Child("grpc"), "older releases of Knative have no gRPC probes; use httpGet, tcpSocket or exec")
		}
		if which == readiness {
			c.readinessTiming(at, probe)
		} else {
			c.kubeletProbe(at, probe)
		}
	}
}

// mayProbe reports a probe that this container cannot have, and says whether to look into it.
func (c *check) mayProbe(at *field.Path, which probeField, probe *corev1.Probe, role role) bool {
	switch {
	case role.kind == servingContainer:
		return true
	case role.isInit():
		c.Forbidden(initProbeRule, at, "an init container cannot be probed; remove this field")
		return false
	case *probe == corev1.Probe{} && !c.features.isOn(sidecarProbesFlag):
		c.Required(kubeletProbeRule, at, "must have a handler; otherwise remove it")
		return false
	case !c.needsFlag(at, sidecarProbesFlag, "a probe on a sidecar"):
		return false
	case which != startup:
		c.Forbidden(sidecarProbeRule, at, "older releases of Knative probe only the serving container; remove this field")
	}
	return true
}

func (c *check) probePort(at *field.Path, port intstr.IntOrString, which probeField, role role, portName string) {
	switch unset := port.StrVal == "" && port.IntVal == 0; {
	case role.kind == sidecarContainer && unset:
		c.Required(probePortRule, at, "must be set in a sidecar's probe")
	case role.kind == servingContainer && port.StrVal != "" && port.StrVal != portName:
		c.Invalid(probePortRule, at, "must be a number or %q, the name of the serving port", portName)
	case which == startup && unset:
		c.Required(kubeletProbeRule, at, "must be set in a startup probe, where Knative does not fill it in")
	}
}

func (c *check) readinessTiming(at *field.Path, probe *corev1.Probe) {
	atLeast := func(name string, value, least int32) {
		if value < least {
			c.Invalid(readinessTimingRule, at.Child(name), "must be at least %d", least)
		}
	}
	withPeriod := func(name string, value int32) {
		if probe.PeriodSeconds != 0 {
			atLeast(name, value, 1)
		} else if value != 0 {
			c.Forbidden(readinessTimingRule, at.Child(name), "can be set only together with periodSeconds")
		}
	}
	atLeast("initialDelaySeconds", probe.InitialDelaySeconds, 0)
	atLeast("periodSeconds", probe.PeriodSeconds, 0)
	atLeast("successThreshold", probe.SuccessThreshold, 1)
	withPeriod("failureThreshold", probe.FailureThreshold)
	withPeriod("timeoutSeconds", probe.TimeoutSeconds)
}

func (c *check) kubeletProbe(at *field.Path, probe *corev1.Probe) {
	notNegative := func(name string, value int32) {
		if value < 0 {
			c.Invalid(kubeletProbeRule, at.Child(name), "must be at least 0")
		}
	}
	notNegative("initialDelaySeconds", probe.InitialDelaySeconds)
	notNegative("periodSeconds", probe.PeriodSeconds)
	notNegative("timeoutSeconds", probe.TimeoutSeconds)
	notNegative("failureThreshold", probe.FailureThreshold)
	if probe.SuccessThreshold != 0 && probe.SuccessThreshold != 1 {
		c.Invalid(kubeletProbeRule, at.Child("successThreshold"), "must be 1 in a liveness or startup probe")
	}
	if probe.HTTPGet != nil {
		among(c, kubeletProbeRule, at.Child("httpGet"), "scheme", probe.HTTPGet.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	}
	if probe.Exec != nil && len(probe.Exec.Command) == 0 {
		c.Required(kubeletProbeRule, at.Child("exec", "command"), "must be set")
	}
	if probe.GRPC != nil {
		within(c, kubeletProbeRule, at.Child("grpc"), "port", probe.GRPC.Port, 1, math.MaxUint16)
	}
}
