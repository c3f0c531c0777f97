package kubernetes

import (
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/internal/apiserver"
)

// The server's rules have no names, so each of these is a class of them.
var faultRules = []*validators.Rule{ruleRequired, ruleInvalid, ruleUnsupported, ruleDuplicate, ruleForbidden, ruleReference, ruleSize, ruleImmutable}

var ruleOfClass = map[apiserver.Class]*validators.Rule{
	apiserver.Required:    ruleRequired,
	apiserver.Invalid:     ruleInvalid,
	apiserver.Unsupported: ruleUnsupported,
	apiserver.Duplicate:   ruleDuplicate,
	apiserver.Forbidden:   ruleForbidden,
	apiserver.Reference:   ruleReference,
	apiserver.Size:        ruleSize,
	apiserver.Immutable:   ruleImmutable,
}

var ruleRequired = &validators.Rule{
	ID:      "kubernetes/required",
	Summary: "Every field that the server needs, and has no default for, is set.",
	Refuses: []validators.Example{{Change: "spec.template.spec.containers[0].image: null", Field: "spec.template.spec.containers[0].image"}},
	Accepts: []validators.Example{{Change: "spec.replicas: null"}},
}

var ruleInvalid = &validators.Rule{
	ID:      "kubernetes/invalid",
	Summary: "Every value has the form and range that the server asks for, and agrees with the others.",
	Refuses: []validators.Example{
		{Change: "spec.template.spec.containers[0].resources.requests.memory: 2Gi", Field: "spec.template.spec.containers[0].resources.requests"},
		{Change: "spec.template.metadata.labels.app: billing", Field: "spec.template.metadata.labels"},
		{As: validators.AsStatusUpdate, Change: "status: {replicas: 1, readyReplicas: 2}", Field: "status.readyReplicas"},
		{As: validators.AsStored, Change: "spec.replicas: -1", Field: "spec.replicas"},
	},
	Accepts: []validators.Example{{Change: "spec.template.spec.containers[0].resources.requests.memory: 256Mi"}},
}

var ruleUnsupported = &validators.Rule{
	ID:      "kubernetes/unsupported",
	Summary: "A field with a fixed set of values has one of them.",
	Refuses: []validators.Example{{Change: "spec.template.spec.dnsPolicy: clusterFirst", Field: "spec.template.spec.dnsPolicy"}},
	Accepts: []validators.Example{{Change: "spec.template.spec.dnsPolicy: ClusterFirst"}},
}

var ruleDuplicate = &validators.Rule{
	ID:      "kubernetes/duplicate",
	Summary: "Names and keys that must be unique are.",
	Refuses: []validators.Example{{Change: "spec.template.spec.initContainers: [{name: orders, image: migrate}]", Field: "spec.template.spec.initContainers[0].name"}},
	Accepts: []validators.Example{{Change: "spec.template.spec.initContainers: [{name: migrate, image: migrate}]"}},
}

var ruleForbidden = &validators.Rule{
	ID:      "kubernetes/forbidden",
	Summary: "No field is set that the rest of the object rules out.",
	Refuses: []validators.Example{{Change: "spec.strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}", Field: "spec.strategy.rollingUpdate"}},
	Accepts: []validators.Example{{Change: "spec.strategy: {type: Recreate}"}},
}

var ruleReference = &validators.Rule{
	ID:      "kubernetes/reference",
	Summary: "A name that points to another part of the object, such as a mount's volume, is defined there.",
	Refuses: []validators.Example{{
		Change: "spec.template.spec.containers[0].volumeMounts: [{name: cache, mountPath: /cache}]",
		Field:  "spec.template.spec.containers[0].volumeMounts[0].name",
	}},
	Accepts: []validators.Example{{Change: `
		spec.template.spec.volumes: [{name: cache, emptyDir: {}}]
		spec.template.spec.containers[0].volumeMounts: [{name: cache, mountPath: /cache}]`}},
}

var ruleSize = &validators.Rule{
	ID:      "kubernetes/size",
	Summary: "Texts, lists and maps are within the server's limits on their length.",
	Refuses: []validators.Example{{
		Change: "spec.template.spec.hostnameOverride: a-name-of-more-than-sixty-four-letters.orders.shop.europe.example.com",
		Field:  "spec.template.spec.hostnameOverride",
	}},
	Accepts: []validators.Example{{Change: "spec.template.spec.hostnameOverride: orders.example.com"}},
}

var ruleImmutable = &validators.Rule{
	ID:      "kubernetes/immutable",
	Summary: "An update changes no field that is fixed when the object is created.",
	Why:     "To change such a field, delete the object and create it again.",
	Refuses: []validators.Example{{As: validators.AsUpdate, Change: "spec.selector.matchLabels.tier: web", Field: "spec.selector"}},
	Accepts: []validators.Example{{As: validators.AsUpdate, Change: "spec.replicas: 5"}},
}

var ruleWarning = &validators.Rule{
	ID:      "kubernetes/warning",
	Summary: "The server has nothing to warn of.",
	Why:     "These are the warnings that kubectl prints: deprecated fields, and settings that have no effect or hide one another.",
	Warning: true,
	Refuses: []validators.Example{{Change: "spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}", Field: "spec.template.spec.nodeSelector[beta.kubernetes.io/os]"}},
	Accepts: []validators.Example{{Change: "spec.template.spec.nodeSelector: {kubernetes.io/os: linux}"}},
}
