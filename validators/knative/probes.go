package knative

import (
	"iter"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/fields"
)

var probeRules = []*validators.Rule{
	ruleProbeHandler, ruleProbePort, ruleReadinessTiming, ruleInitProbe, ruleKubeletProbe, ruleGRPCProbe, ruleSidecarProbe,
}

var ruleProbeHandler = &validators.Rule{
	ID:      "knative/probe-handler",
	Summary: "A probe has exactly one handler.",
	Refuses: []validators.Example{
		{Change: inApp + ".livenessProbe: {periodSeconds: 5}", Field: inApp + ".livenessProbe"},
		{Change: inApp + ".startupProbe: {tcpSocket: {}, exec: {command: [ok]}}", Field: inApp + ".startupProbe.exec"},
	},
	Accepts: []validators.Example{{Change: inApp + ".readinessProbe: {periodSeconds: 5}"}},
}

var ruleProbePort = &validators.Rule{
	ID:      "knative/probe-port",
	Summary: "A probe of the serving container names no other port than its own, and a sidecar's probe gives a port.",
	Refuses: []validators.Example{
		{Change: inApp + ".livenessProbe.httpGet.port: admin", Field: inApp + ".livenessProbe.httpGet.port"},
		{
			Parameters: "features: {multi-container-probing: enabled}", Before: addSidecar,
			Change: inSidecar + ".livenessProbe.tcpSocket: {}", Field: inSidecar + ".livenessProbe.tcpSocket.port",
		},
	},
	Accepts: []validators.Example{{Before: inApp + ".ports: [{name: h2c}]", Change: inApp + ".livenessProbe.httpGet.port: h2c"}},
}

var ruleReadinessTiming = &validators.Rule{
	ID:      "knative/readiness-timing",
	Summary: "A readiness probe's numbers are not negative, and it has a timeout or failure threshold only with a period.",
	Why:     "Without periodSeconds Knative probes many times a second, and chooses those two itself.",
	Refuses: []validators.Example{
		{Change: inApp + ".readinessProbe.timeoutSeconds: 5", Field: inApp + ".readinessProbe.timeoutSeconds"},
		{Change: inApp + ".readinessProbe.initialDelaySeconds: -1", Field: inApp + ".readinessProbe.initialDelaySeconds"},
	},
	Accepts: []validators.Example{{Change: inApp + ".readinessProbe: {periodSeconds: 10, timeoutSeconds: 5}"}},
}

var ruleInitProbe = &validators.Rule{
	ID:      "knative/init-probe",
	Summary: "An init container has no probe.",
	Refuses: []validators.Example{
		{
			Parameters: "features: {kubernetes.podspec-init-containers: enabled}", Before: addInit,
			Change: inInit + ".startupProbe: {exec: {command: [ok]}}", Field: inInit + ".startupProbe",
		},
	},
	Accepts: []validators.Example{{Parameters: "features: {kubernetes.podspec-init-containers: enabled}", Change: addInit}},
}

var ruleKubeletProbe = &validators.Rule{
	ID:      "knative/kubelet-probe",
	Summary: "Liveness and startup probes are ones that Kubernetes accepts.",
	Why:     "Knative hands them to the kubelet. It fills in the port of a liveness probe, but not that of a startup probe.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: inApp + ".livenessProbe: {tcpSocket: {}, successThreshold: 2}", Field: inApp + ".livenessProbe.successThreshold"},
		{Change: inApp + ".livenessProbe: {tcpSocket: {}, periodSeconds: -1}", Field: inApp + ".livenessProbe.periodSeconds"},
		{Change: inApp + ".livenessProbe.httpGet.scheme: http", Field: inApp + ".livenessProbe.httpGet.scheme"},
		{Change: inApp + ".livenessProbe.exec: {}", Field: inApp + ".livenessProbe.exec.command"},
		{Change: inApp + ".livenessProbe.grpc: {}", Field: inApp + ".livenessProbe.grpc.port"},
		{Change: inApp + ".startupProbe.httpGet: {path: /started}", Field: inApp + ".startupProbe.httpGet.port"},
	},
	Accepts: []validators.Example{{Change: inApp + ".startupProbe.httpGet: {path: /started, port: 8080}"}, {Change: inApp + ".livenessProbe.tcpSocket: {}"}},
}

var ruleGRPCProbe = &validators.Rule{
	ID:      "knative/grpc-probe",
	Summary: "No liveness or readiness probe uses gRPC, which older releases refuse.",
	Profile: validators.Strict,
	Refuses: []validators.Example{{Change: inApp + ".readinessProbe.grpc: {port: 8080}", Field: inApp + ".readinessProbe.grpc"}},
	Accepts: []validators.Example{{Change: inApp + ".readinessProbe.httpGet: {path: /ready}"}},
}

var ruleSidecarProbe = &validators.Rule{
	ID:      "knative/sidecar-probe",
	Summary: "No sidecar has a liveness or readiness probe, which older releases refuse under every flag.",
	Profile: validators.Strict,
	Refuses: []validators.Example{
		{
			Parameters: "features: {multi-container-probing: enabled}", Before: addSidecar,
			Change: inSidecar + ".livenessProbe: {tcpSocket: {port: 9000}}", Field: inSidecar + ".livenessProbe",
		},
	},
	Accepts: []validators.Example{{Parameters: "features: {multi-container-probing: enabled}", Change: addSidecar}},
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

func (c *check) probes(containerAt fields.Field, container *corev1.Container, role role, portName string) {
	for which, probe := range probesOf(container) {
		at := containerAt.Child(string(which))
		switch {
		case role.isInit():
			at.Under(ruleInitProbe).Forbidden("an init container cannot be probed; remove this field")
		case role.kind == servingContainer:
		case *probe == corev1.Probe{} && !c.features.isOn(sidecarProbesFlag):
			// Knative takes it for no probe, and hands it on.
			at.Under(ruleKubeletProbe).Required("must have a handler; otherwise remove it")
			continue
		default:
			c.needsFlag(at, sidecarProbesFlag, "a probe on a sidecar", "remove it")
			if which != startup {
				at.Under(ruleSidecarProbe).Forbidden("older releases of Knative probe only the serving container; remove this field")
			}
		}
		checkHandler(at, probe, which, role, portName)
		if which != readiness {
			checkKubeletProbe(at.Under(ruleKubeletProbe), probe)
			// Without the flag, Knative replaces the port of a liveness probe.
			if which == startup || c.features.isOn(sidecarProbesFlag) {
				checkPortNumber(at.Under(ruleKubeletProbe), probe)
			}
		} else if !role.isInit() {
			checkReadinessTiming(at.Under(ruleReadinessTiming), probe)
		}
	}
}

func checkHandler(at fields.Field, probe *corev1.Probe, which probeField, role role, portName string) {
	fields.ExactlyOne(at.Under(ruleProbeHandler),
		fields.Chosen("httpGet", probe.HTTPGet != nil), fields.Chosen("tcpSocket", probe.TCPSocket != nil),
		fields.Chosen("exec", probe.Exec != nil), fields.Chosen("grpc", probe.GRPC != nil))
	if probe.HTTPGet != nil {
		checkProbePort(at.Child("httpGet").Child("port"), probe.HTTPGet.Port, which, role, portName)
	}
	if probe.TCPSocket != nil {
		checkProbePort(at.Child("tcpSocket").Child("port"), probe.TCPSocket.Port, which, role, portName)
	}
	if probe.GRPC != nil && which != startup {
		at.Under(ruleGRPCProbe).Child("grpc").Forbidden("older releases of Knative have no gRPC probes; use httpGet, tcpSocket or exec")
	}
}

func checkProbePort(at fields.Field, port intstr.IntOrString, which probeField, role role, portName string) {
	named, unset := port.StrVal != "", port.StrVal == "" && port.IntVal == 0
	if role.kind == servingContainer && named && port.StrVal != portName {
		at.Under(ruleProbePort).Invalid("must be a number or %.63q, the name of the serving port", portName)
	}
	if role.kind == sidecarContainer && unset {
		at.Under(ruleProbePort).Required("must be set in a sidecar's probe")
	}
	if which == startup && unset {
		at.Under(ruleKubeletProbe).Required("must be set in a startup probe, where Knative does not fill it in")
	}
}

func checkReadinessTiming(at fields.Field, probe *corev1.Probe) {
	withPeriod := func(at fields.Field, value *int32) {
		if probe.PeriodSeconds != 0 {
			fields.AtLeast(at, value, 1)
		} else if *value != 0 {
			at.Forbidden("can be set only together with periodSeconds")
		}
	}
	fields.AtLeast(at.Child("initialDelaySeconds"), &probe.InitialDelaySeconds, 0)
	fields.AtLeast(at.Child("periodSeconds"), &probe.PeriodSeconds, 0)
	fields.AtLeast(at.Child("successThreshold"), &probe.SuccessThreshold, 1)
	withPeriod(at.Child("failureThreshold"), &probe.FailureThreshold)
	withPeriod(at.Child("timeoutSeconds"), &probe.TimeoutSeconds)
}

func checkKubeletProbe(at fields.Field, probe *corev1.Probe) {
	fields.AtLeast(at.Child("initialDelaySeconds"), &probe.InitialDelaySeconds, 0)
	fields.AtLeast(at.Child("periodSeconds"), &probe.PeriodSeconds, 0)
	fields.AtLeast(at.Child("timeoutSeconds"), &probe.TimeoutSeconds, 0)
	fields.AtLeast(at.Child("failureThreshold"), &probe.FailureThreshold, 0)
	if probe.SuccessThreshold != 0 && probe.SuccessThreshold != 1 {
		at.Child("successThreshold").Invalid("must be 1 in a liveness or startup probe")
	}
	if probe.HTTPGet != nil {
		fields.OneOf(at.Child("httpGet").Child("scheme"), fields.IfSet(&probe.HTTPGet.Scheme), corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	}
	if probe.Exec != nil && len(probe.Exec.Command) == 0 {
		at.Child("exec").Child("command").Required("must be set")
	}
	if probe.GRPC != nil {
		fields.Between(at.Child("grpc").Child("port"), &probe.GRPC.Port, 1, math.MaxUint16)
	}
}

func checkPortNumber(at fields.Field, probe *corev1.Probe) {
	if probe.HTTPGet != nil {
		fields.Between(at.Child("httpGet").Child("port"), fields.IfSet(&probe.HTTPGet.Port.IntVal), 1, math.MaxUint16)
	}
	if probe.TCPSocket != nil {
		fields.Between(at.Child("tcpSocket").Child("port"), fields.IfSet(&probe.TCPSocket.Port.IntVal), 1, math.MaxUint16)
	}
}
