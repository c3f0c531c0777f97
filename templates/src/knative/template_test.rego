package fieldgateknative_test

import data.fieldgateknative

controller := "system:serviceaccount:knative-serving:controller"

refuse(_) := {
	"responses": [["k", {"result": "invalid", "errors": [{"rule": "knative/timeout", "field": "spec", "message": "too long"}]}]],
	"errors": [],
	"status_code": 200,
	"system_error": "",
}

owned(kind, owner) := {"kind": kind, "metadata": {"ownerReferences": [{"apiVersion": "serving.knative.dev/v1", "kind": owner, "controller": true}]}}

revision := owned("Revision", "Configuration")

created_by(user, made) := {"operation": "CREATE", "userInfo": {"username": user}, "object": made}

is_refused(review, parameters) if {
	found := fieldgateknative.violation with input as {"review": review, "parameters": parameters} with external_data as refuse
	[one.details.rule | some one in found] == ["knative/timeout"]
}

passes(review, parameters) if {
	count(fieldgateknative.violation) == 0 with input as {"review": review, "parameters": parameters} with external_data as refuse
}

test_what_the_controller_makes_from_an_owner_passes if {
	every kind, owner in {"Configuration": "Service", "Route": "Service", "Revision": "Configuration", "PodAutoscaler": "Revision"} {
		every operation in ["CREATE", "UPDATE"] {
			passes(object.union(created_by(controller, owned(kind, owner)), {"operation": operation}), {})
		}
	}
}

test_an_owner_reference_by_hand_excuses_nothing if {
	every user in ["tenant", "system:serviceaccount:shop:controller"] {
		is_refused(created_by(user, revision), {})
	}
}

test_the_controller_needs_the_right_owner if {
	every made in [
		{"kind": "Revision", "metadata": {}},
		owned("Revision", "Service"),
		owned("Service", "Service"),
		json.patch(revision, [{"op": "replace", "path": "/metadata/ownerReferences/0/controller", "value": false}]),
		json.patch(revision, [{"op": "replace", "path": "/metadata/ownerReferences/0/apiVersion", "value": "example.com/v1"}]),
	] {
		is_refused(created_by(controller, made), {})
	}
}

test_an_audit_reports_it if is_refused({"operation": "", "userInfo": {}, "object": revision}, {})

test_a_constraint_may_allow_no_old_faults if is_refused(created_by(controller, revision), {"allowPreexisting": false})

test_a_constraint_may_name_the_controllers if {
	passes(created_by("other", revision), {"controllers": ["other"]})
	is_refused(created_by(controller, revision), {"controllers": ["other"]})
	is_refused(created_by(controller, revision), {"controllers": []})
}
