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
