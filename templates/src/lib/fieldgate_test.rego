package lib.fieldgate_test

import data.lib.fieldgate

oven := {"apiVersion": "bakery.example.com/v1", "kind": "Oven", "metadata": {"name": "morning"}, "spec": {"celsius": 900}}

cooler := object.union(oven, {"spec": {"celsius": 800}})

labelled := object.union(oven, {"metadata": {"labels": {"team": "bread"}}})

create := {"operation": "CREATE", "object": oven, "oldObject": null}

update(new, old) := {"operation": "UPDATE", "object": new, "oldObject": old}

hot := {"rule": "oven/heat", "field": "spec.celsius", "type": "FieldValueInvalid", "message": "must be at most 300"}

old_fuel := {"rule": "oven/fuel", "field": "spec.fuel", "type": "FieldValueRequired", "message": "name it", "preexisting": true}

answer(verdict) := {"responses": [["fieldgate", verdict]], "errors": [], "status_code": 200, "system_error": ""}

invalid(errors) := answer({"result": "invalid", "errors": errors, "warnings": []})

down := {"responses": null, "errors": null, "status_code": 500, "system_error": "connection refused"}

violations(review, parameters, reply) := found if {
	found := fieldgate.violations("oven") with input as {"review": review, "parameters": parameters} with external_data as reply
}

rules(review, parameters, reply) := {found.details.rule | some found in violations(review, parameters, reply)}

# A provider that puts the key in its error.
repeat(request) := {"responses": [], "errors": [["k", base64.decode(request.keys[0])]], "status_code": 200, "system_error": ""}

sent(review, parameters) := json.unmarshal(found.details.reason) if {
	some found in fieldgate.violations("oven") with input as {"review": review, "parameters": parameters} with external_data as repeat
}

test_one_finding_is_one_violation if {
	violations(create, {}, invalid([hot])) == {{"msg": "oven/heat: spec.celsius: must be at most 300", "details": hot}}
}

test_valid_and_skipped_pass if {
	every result in ["valid", "skipped"] {
		violations(create, {}, answer({"result": result})) == set()
	}
}

test_messages_are_one_line if {
	some found in violations(create, {}, invalid([object.union(hot, {"field": "a\nb\u007fc"})]))
	found.msg == "oven/heat: a b c: must be at most 300"
}

test_warnings_are_reported_on_request if {
	warned := answer({"result": "valid", "errors": [], "warnings": [hot]})
	violations(create, {}, warned) == set()
	rules(create, {"reportWarnings": true}, warned) == {"oven/heat"}
}

test_only_new_findings_refuse_an_update if {
	violations(update(oven, cooler), {}, invalid([old_fuel])) == set()
	rules(update(oven, cooler), {}, invalid([old_fuel, hot])) == {"oven/heat"}
	rules(update(oven, cooler), {"allowPreexisting": false}, invalid([old_fuel, hot])) == {"oven/fuel", "oven/heat"}
}

test_a_ratcheted_fault_is_refused_only_if_no_old_fault_is_allowed if {
	ratcheted := answer({"result": "valid", "warnings": [hot, object.union(old_fuel, {"ratcheted": true})]})
	violations(update(oven, cooler), {}, ratcheted) == set()
	rules(update(oven, cooler), {"allowPreexisting": false}, ratcheted) == {"oven/fuel"}
	rules(update(oven, cooler), {"reportWarnings": true}, ratcheted) == {"oven/heat"}
}

test_delete_passes if violations(object.union(create, {"operation": "DELETE"}), {}, invalid([hot])) == set()

test_finalizers_can_be_removed if {
	terminating := object.union(oven, {"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}})
	violations(update(terminating, labelled), {"allowPreexisting": false}, invalid([hot])) == set()
	rules(update(terminating, cooler), {}, invalid([hot])) == {"oven/heat"}
	rules({"operation": "", "object": terminating, "oldObject": null}, {}, invalid([hot])) == {"oven/heat"}
}

test_secrets_are_never_sent if {
	violations(object.union(create, {"object": {"apiVersion": "v1", "kind": "Secret"}}), {}, invalid([hot])) == set()
}

test_no_verdict_is_a_violation_unless_allowed if {
	{found.msg | some found in violations(create, {}, down)} == {"fieldgate could not validate this object: connection refused"}
	count(violations(update(oven, cooler), null, down)) == 1
	violations(create, {"onFailure": "allow"}, down) == set()
}

test_an_outage_does_not_stop_controllers if {
	status_write := object.union(update(oven, cooler), {"subResource": "status"})
	violations(status_write, {}, down) == set()
	violations(update(labelled, oven), {}, down) == set()
	rules(status_write, {}, invalid([hot])) == {"oven/heat"}
	rules(update(labelled, oven), {}, invalid([hot])) == {"oven/heat"}
}

test_the_key_is_the_review if {
	managed := object.union(oven, {"metadata": {"managedFields": [{"manager": "kubectl"}]}})
	parameters := {"profile": "strict", "crds": "candidate", "onFailure": "deny", "allowPreexisting": true, "reportWarnings": true}
	sent(update(managed, cooler), parameters) == {
		"validator": "oven", "operation": "UPDATE", "subResource": "", "object": oven, "oldObject": cooler,
		"parameters": {"profile": "strict", "crds": "candidate"}, "echoKey": false,
	}
}

test_audit_sends_a_stored_object if {
	review := sent({"object": oven}, {})
	[review.operation, review.oldObject] == ["", null]
}
