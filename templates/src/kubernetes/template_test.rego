package fieldgatekubernetes_test

import data.fieldgatekubernetes

refusal := {"status_code": 200, "system_error": "", "errors": [], "responses": [["", {
	"result": "invalid",
	"errors": [{"rule": "kubernetes/required", "field": "spec.containers", "message": "must be set"}],
}]]}

violations_for(kind, user) := found if {
	review := {"operation": "CREATE", "userInfo": user, "object": {"apiVersion": "v1", "kind": kind}}
	found := fieldgatekubernetes.violation with input as {"review": review} with external_data as refusal
}

test_a_user_is_judged if count(violations_for("Pod", {"username": "ann", "groups": ["shop"]})) == 1

test_a_secret_is_never_sent if count(violations_for("Secret", {"username": "ann"})) == 0

test_controllers_are_not_judged if {
	count(violations_for("Pod", {"username": "system:kube-controller-manager"})) == 0
	count(violations_for("Pod", {"username": "a", "groups": ["system:serviceaccounts:kube-system"]})) == 0
}
