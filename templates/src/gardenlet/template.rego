package fieldgategardenlet

import data.lib.fieldgate

violation contains found if {
	is_of_interest
	some found in fieldgate.violations("gardenlet")
}

is_of_interest if input.review.kind.kind != "ConfigMap"

is_of_interest if {
	some value in input.review.object.data
	contains(value, "GardenletConfiguration")
}
