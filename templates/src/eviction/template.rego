package fieldgateeviction

import data.lib.fieldgate

violation contains found if {
	some found in fieldgate.violations("eviction") with input.parameters as parameters
}

# Only a request from the API server has a user. The server has judged its times
# already, a moment ago and by another clock, and that must not turn into a denial.
parameters := object.union({"clockToleranceSeconds": 60}, fieldgate.parameters) if {
	is_string(input.review.userInfo.username)
} else := fieldgate.parameters
