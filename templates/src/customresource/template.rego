package fieldgatecustomresource

import data.lib.covered
import data.lib.fieldgate

violation contains found if {
	not is_left_alone(object.get(input.review, ["kind", "group"], ""))
	some found in fieldgate.violations("customresource")
}

is_left_alone(group) if group in built_in_groups

is_left_alone(group) if group in covered.groups

is_left_alone(group) if endswith(concat("", [".", group]), ".gatekeeper.sh")

# A list, because CRDs such as Gateway API's also end in .k8s.io.
built_in_groups := {
	"",
	"admission.k8s.io",
	"admissionregistration.k8s.io",
	"apidiscovery.k8s.io",
	"apiextensions.k8s.io",
	"apiregistration.k8s.io",
	"apps",
	"authentication.k8s.io",
	"authorization.k8s.io",
	"autoscaling",
	"batch",
	"certificates.k8s.io",
	"coordination.k8s.io",
	"discovery.k8s.io",
	"events.k8s.io",
	"extensions",
	"flowcontrol.apiserver.k8s.io",
	"imagepolicy.k8s.io",
	"internal.apiserver.k8s.io",
	"lifecycle.k8s.io",
	"metrics.k8s.io",
	"networking.k8s.io",
	"node.k8s.io",
	"policy",
	"rbac.authorization.k8s.io",
	"resource.k8s.io",
	"scheduling.k8s.io",
	"storage.k8s.io",
	"storagemigration.k8s.io",
}
