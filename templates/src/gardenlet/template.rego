package fieldgategardenlet

import data.lib.fieldgate

violation contains found if {
	input.review.kind.kind != "ConfigMap"
	some found in fieldgate.violations("gardenlet")
}

# Most ConfigMaps end here, and so never depend on the provider.
violation contains found if {
	input.review.kind.kind == "ConfigMap"
	excerpt := excerpt_of(input.review.object)
	count(excerpt.data) + count(excerpt.binaryData) > 0
	some found in fieldgate.violations_of("gardenlet", excerpt, old_excerpt)
}

old_excerpt := excerpt_of(fieldgate.old_object) if is_object(fieldgate.old_object)

else := null

# Only the values that mention the kind leave Gatekeeper. So do the names that waivers
# go by, but no annotation: kubectl's last-applied one repeats every value.
excerpt_of(config_map) := {
	"apiVersion": "v1",
	"kind": "ConfigMap",
	"metadata": {key: value | some key, value in config_map.metadata; key in {"name", "generateName", "namespace"}},
	"data": {key: value | some key, value in config_map.data; mentions_kind(value)},
	"binaryData": {key: value | some key, value in config_map.binaryData; mentions_kind(base64.decode(value))},
}

mentions_kind(value) if contains(value, "GardenletConfiguration")

# In a file, the value may have been written as an object by mistake.
mentions_kind(value) if value.kind == "GardenletConfiguration"
