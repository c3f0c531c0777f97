package fieldgateprobe

import data.lib.fieldgate

# Any verdict on this object shows that calls arrive. It has no findings, so all
# that can come of it is "no verdict".
failures := fieldgate.violations_of("gardenlet", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe"}}, null)

violation contains failure if {
	fieldgate.operation == ""
	some failure in failures
}

violation contains failure if {
	input.review.dryRun == true
	some failure in failures
}

violation contains {"msg": "fieldgate answered"} if {
	input.review.dryRun == true
	count(failures) == 0
}
