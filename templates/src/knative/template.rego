package fieldgateknative

import data.lib.fieldgate

violation contains found if {
	not inherits_its_faults
	some found in fieldgate.violations("knative")
}

# What Knative makes from an owner has only that owner's faults, and the owner was
# admitted. Refusing it would keep a Service with an old fault from rolling out.
#
# Anyone can write an owner reference, so the user decides. An audit has none.
inherits_its_faults if {
	input.review.userInfo.username in controllers
	not fieldgate.parameters.allowPreexisting == false
	some owner in input.review.object.metadata.ownerReferences
	owner.controller == true
	owner.kind == owner_kinds[input.review.object.kind]
	startswith(owner.apiVersion, "serving.knative.dev/")
}

controllers := object.get(fieldgate.parameters, "controllers", ["system:serviceaccount:knative-serving:controller"])

owner_kinds := {
	"Configuration": "Service",
	"Route": "Service",
	"Revision": "Configuration",
	"PodAutoscaler": "Revision",
}
