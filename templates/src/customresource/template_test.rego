package fieldgatecustomresource_test

import data.fieldgatecustomresource

down := {"responses": null, "errors": null, "status_code": 500, "system_error": "connection refused"}

is_sent(group) if {
	review := {"operation": "", "kind": {"group": group, "kind": "Thing"}, "object": {"kind": "Thing"}}
	count(fieldgatecustomresource.violation) == 1 with input as {"review": review, "parameters": {}} with external_data as down
}

test_custom_groups_are_sent if {
	every group in ["example.com", "gateway.networking.k8s.io", "snapshot.storage.k8s.io", "notgatekeeper.sh"] {
		is_sent(group)
	}
}

test_other_groups_are_left_alone if {
	every group in ["", "apps", "coordination.k8s.io", "status.gatekeeper.sh", "constraints.gatekeeper.sh", "serving.knative.dev"] {
		not is_sent(group)
	}
}

violations_of_warning(ratcheted, parameters) := found if {
	warning := {"rule": "customresource/schema", "field": "spec.size", "message": "must be set", "preexisting": true, "ratcheted": ratcheted}
	reply := {"responses": [["k", {"result": "valid", "warnings": [warning]}]], "errors": [], "status_code": 200, "system_error": ""}
	review := {"operation": "UPDATE", "kind": {"group": "example.com"}, "object": {"spec": 2}, "oldObject": {"spec": 1}}
	found := count(fieldgatecustomresource.violation) with input as {"review": review, "parameters": parameters} with external_data as reply
}

test_a_ratcheted_fault_is_refused_only_if_no_old_fault_is_allowed if {
	violations_of_warning(true, {}) == 0
	violations_of_warning(true, {"allowPreexisting": false}) == 1
	violations_of_warning(true, {"allowPreexisting": false, "reportWarnings": true}) == 1
	violations_of_warning(false, {"allowPreexisting": false}) == 0
}
