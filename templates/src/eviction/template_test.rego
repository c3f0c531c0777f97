package fieldgateeviction_test

import data.fieldgateeviction

# Answers with the parameters that it was sent, as the message of a finding.
echo(request) := {"responses": [["", {"result": "invalid", "errors": [finding]}]], "errors": [], "status_code": 200, "system_error": ""} if {
	key := json.unmarshal(base64.decode(request.keys[0]))
	finding := {"rule": "eviction/echo", "field": "", "message": json.marshal(key.parameters)}
}

sent(review_input) := json.unmarshal(found.details.message) if {
	some found in fieldgateeviction.violation with input as review_input with external_data as echo
}

write := {"operation": "UPDATE", "subResource": "status", "object": {"kind": "Eviction"}, "oldObject": {"kind": "Eviction"}}

from_server := object.union(write, {"userInfo": {"username": "responder"}})

test_admission_tolerates_a_later_clock if {
	sent({"review": from_server}) == {"clockToleranceSeconds": 60}
	sent({"review": from_server, "parameters": {"profile": "strict"}}) == {"clockToleranceSeconds": 60, "profile": "strict"}
}

test_a_constraint_sets_its_own_tolerance if {
	sent({"review": from_server, "parameters": {"clockToleranceSeconds": 0}}) == {"clockToleranceSeconds": 0}
}

test_files_are_judged_by_the_exact_clock if {
	sent({"review": object.union(write, {"userInfo": {}}), "parameters": {}}) == {}
}
