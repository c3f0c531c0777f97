package fieldgategardenlet_test

import data.fieldgategardenlet

configuration := "kind: GardenletConfiguration"

config_map(values) := object.union({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "annotations": {"copy": "private"}}}, values)

excerpt(text, binary) := {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": text, "binaryData": binary}

# A provider that puts the key in its error.
repeat(request) := {"responses": [], "errors": [["k", base64.decode(request.keys[0])]], "status_code": 200, "system_error": ""}

sent(new, old) := [json.unmarshal(found.details.reason) |
	review := {"operation": "", "kind": {"kind": new.kind}, "object": new, "oldObject": old}
	some found in fieldgategardenlet.violation with input as {"review": review, "parameters": {}} with external_data as repeat
]

test_other_config_maps_are_not_sent if {
	every values in [{}, {"data": null}, {"data": {"a": "kind: Other", "b": 5}, "binaryData": {"c": "YQ==", "d": "!"}}] {
		sent(config_map(values), config_map({"data": {"config.yaml": configuration}})) == []
	}
}

test_only_the_values_that_mention_the_kind_are_sent if {
	both := config_map({"data": {"config.yaml": configuration, "token": "private"}})
	[review] := sent(both, both)
	review.object == excerpt({"config.yaml": configuration}, {})
	review.oldObject == review.object
}

test_binary_values_are_found if {
	[review] := sent(config_map({"binaryData": {"config": base64.encode(configuration), "logo": "YQ=="}}), null)
	review.object == excerpt({}, {"config": base64.encode(configuration)})
	review.oldObject == null
}

test_a_value_written_as_an_object_is_found if {
	count(sent(config_map({"data": {"config.yaml": {"kind": "GardenletConfiguration"}}}), null)) == 1
}

test_waivers_for_other_names_are_not_sent if {
	mine := [{"rule": "*"}, {"rule": "*", "name": "a"}, {"rule": "*", "name": "b*"}, "malformed"]
	review := {"operation": "", "kind": {"kind": "Seed"}, "object": {"kind": "Seed", "metadata": {"name": "a"}}}
	given := {"review": review, "parameters": {"profile": "strict", "waivers": array.concat(mine, [{"rule": "*", "name": "b"}])}}
	some found in fieldgategardenlet.violation with input as given with external_data as repeat
	json.unmarshal(found.details.reason).parameters == {"profile": "strict", "waivers": mine}
}

test_other_kinds_are_sent_whole if {
	seed := {"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Seed", "metadata": {"name": "a"}, "spec": {}}
	[review] := sent(seed, null)
	review.object == seed
}
