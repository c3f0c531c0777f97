package customresource

import (
	"slices"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/validators"
)

var rulePodResources = &validators.Rule{
	ID:      "customresource/pod-resources",
	Summary: "An embedded Pod's requests, limits and resource claims are ones that Kubernetes accepts.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{
			Change: "spec.exporter.spec.containers: [{name: exporter, resources: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}}]",
			Field:  "spec.exporter.spec.containers[0].resources.requests",
		},
		{
			Change: "spec.exporter.spec.containers: [{name: exporter, resources: {limits: {memory: 1GB}}}]",
			Field:  "spec.exporter.spec.containers[0].resources.limits[memory]",
		},
	},
	Accepts: []validators.Example{{Change: "spec.exporter.spec.containers: [{name: exporter, resources: {requests: {memory: 2Gi}}}]"}},
}

var rulePodPorts = &validators.Rule{
	ID:      "customresource/pod-ports",
	Summary: "An embedded Pod's ports have valid names, numbers and protocols.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{
		Change: "spec.exporter.spec.containers: [{name: exporter, ports: [{name: prometheus-metrics, containerPort: 9090}]}]",
		Field:  "spec.exporter.spec.containers[0].ports[0].name",
	}},
	Accepts: []validators.Example{{Change: "spec.exporter.spec.containers: [{name: exporter, ports: [{name: metrics, containerPort: 9090}]}]"}},
}

var rulePodProbes = &validators.Rule{
	ID:      "customresource/pod-probes",
	Summary: "An embedded Pod's probes and lifecycle hooks are ones that Kubernetes accepts.",
	Why:     "A probe may leave out its handler or port, which the controller's own probe then supplies.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{
		Change: "spec.exporter.spec.containers: [{name: exporter, livenessProbe: {successThreshold: 2}}]",
		Field:  "spec.exporter.spec.containers[0].livenessProbe.successThreshold",
	}},
	Accepts: []validators.Example{{Change: "spec.exporter.spec.containers: [{name: exporter, livenessProbe: {periodSeconds: 30}}]"}},
}

var rulePodEnv = &validators.Rule{
	ID:      "customresource/pod-env",
	Summary: "An embedded Pod's environment variables have valid names and sources.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{
		Change: "spec.exporter.spec.containers: [{name: exporter, env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.node}}}]}]",
		Field:  "spec.exporter.spec.containers[0].env[0].valueFrom.fieldRef.fieldPath",
	}},
	Accepts: []validators.Example{{
		Change: "spec.exporter.spec.containers: [{name: exporter, env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]",
	}},
}

var rulePodVolumes = &validators.Rule{
	ID:      "customresource/pod-volumes",
	Summary: "An embedded Pod's volumes and mounts are ones that Kubernetes accepts.",
	Why:     "A mount may name a volume that is not written, since controllers add their own.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{Change: "spec.exporter.spec.volumes: [{name: tls.crt}]", Field: "spec.exporter.spec.volumes[0].name"}},
	Accepts: []validators.Example{{Change: "spec.exporter.spec.containers: [{name: exporter, volumeMounts: [{name: data, mountPath: /data}]}]"}},
}

var rulePodScheduling = &validators.Rule{
	ID:      "customresource/pod-scheduling",
	Summary: "An embedded Pod's selectors, affinities, tolerations and spread constraints are ones that Kubernetes accepts.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: "spec.exporter.spec.tolerations: [{key: gpu, operator: Exists, value: a100}]", Field: "spec.exporter.spec.tolerations[0].operator"},
		{Change: "spec.exporter.spec.nodeSelector: {disk: fast ssd}", Field: "spec.exporter.spec.nodeSelector"},
	},
	Accepts: []validators.Example{{Change: "spec.exporter.spec.tolerations: [{key: gpu, operator: Exists}]"}},
}

var rulePodSecurity = &validators.Rule{
	ID:      "customresource/pod-security",
	Summary: "An embedded Pod's security contexts are ones that Kubernetes accepts.",
	Why:     "Pod Security Standards are not judged.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{Change: "spec.exporter.spec.securityContext: {runAsUser: -1}", Field: "spec.exporter.spec.securityContext.runAsUser"}},
	Accepts: []validators.Example{{Change: "spec.exporter.spec.securityContext: {runAsUser: 0}"}},
}

var rulePodMetadata = &validators.Rule{
	ID:      "customresource/pod-metadata",
	Summary: "A Pod template's labels and annotations are ones that a Pod can have.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{{Change: "spec.exporter.metadata.labels: {team: shop/billing}", Field: "spec.exporter.metadata.labels"}},
	Accepts: []validators.Example{{Change: "spec.exporter.metadata.labels: {team: billing}"}},
}

var rulePodSpec = &validators.Rule{
	ID:      "customresource/pod-spec",
	Summary: "The rest of an embedded Pod, such as its names and policies, is what Kubernetes accepts.",
	Why: "The API server stores a custom resource whose Pod it will later refuse, and only the controller's log or events tell. " +
		"What is missing is no fault, since controllers add to a Pod.",
	Profile: validators.Recommended,
	Refuses: []validators.Example{
		{Change: "spec.exporter.spec.containers: [{name: Exporter}]", Field: "spec.exporter.spec.containers[0].name"},
		{
			Change:     "spec.serviceTemplate: {apiVersion: v1, kind: Pod, spec: {restartPolicy: Sometimes}}",
			Parameters: "podTemplates: [{kind: Queue.messaging.example.com, path: spec.serviceTemplate}]",
			Field:      "spec.serviceTemplate.spec.restartPolicy",
		},
	},
	Accepts: []validators.Example{
		{Change: "spec.exporter.spec.containers: []"},
		{Change: "spec.exporter.spec.containers: [{name: Exporter}]", Parameters: "podTemplates: [{kind: Queue, skip: true}]"},
	},
}

var rulePodPlaceholder = &validators.Rule{
	ID:      "customresource/pod-placeholder",
	Summary: "A value in an embedded Pod can be judged as it is written.",
	Why: "Some controllers fill in {{name}}, $(NAME), ${NAME} or {name}. If this one does, exempt the rule. " +
		"If it does not, Kubernetes will refuse the Pod.",
	Profile: validators.Recommended,
	Warning: true,
	Refuses: []validators.Example{{Change: `spec.exporter.metadata.labels: {queue: "{{name}}"}`, Field: "spec.exporter.metadata.labels"}},
	Accepts: []validators.Example{{Change: `spec.exporter.metadata.annotations: {queue: "{{name}}"}`}},
}

var podRules = []*validators.Rule{
	rulePodResources, rulePodPorts, rulePodProbes, rulePodEnv, rulePodVolumes, rulePodScheduling, rulePodSecurity,
	rulePodMetadata, rulePodSpec, rulePodPlaceholder, rulePodPlace,
}

// podFieldsByRule has fields of a Pod's spec and of its containers.
var podFieldsByRule = map[*validators.Rule][]string{
	rulePodResources: {"resources", "resourceClaims", "resizePolicy", "overhead"},
	rulePodPorts:     {"ports"},
	rulePodProbes:    {"livenessProbe", "readinessProbe", "startupProbe", "lifecycle"},
	rulePodEnv:       {"env", "envFrom"},
	rulePodVolumes:   {"volumes", "volumeMounts", "volumeDevices"},
	rulePodSecurity:  {"securityContext"},
	rulePodScheduling: {
		"nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints",
		"schedulingGates", "schedulingGroup", "priorityClassName", "preemptionPolicy",
	},
}

// podRuleOf returns the rule for a path in a Pod template.
func podRuleOf(path string) *validators.Rule {
	part, rest := fieldpath.Cut(path)
	if part == "metadata" {
		return rulePodMetadata
	}
	name, rest := fieldpath.Cut(rest)
	if name == "containers" || name == "initContainers" || name == "ephemeralContainers" {
		_, rest = fieldpath.Cut(rest)
		name, _ = fieldpath.Cut(rest)
	}
	for rule, fields := range podFieldsByRule {
		if slices.Contains(fields, name) {
			return rule
		}
	}
	return rulePodSpec
}
