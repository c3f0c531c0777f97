package fieldgatekubernetes

import data.lib.fieldgate

violation contains found if {
	not is_from_kubernetes_itself
	some found in fieldgate.violations("kubernetes")
}

# The server has judged these writes already, and an outage must not stop Pods from being made.
is_from_kubernetes_itself if input.review.userInfo.username in {"system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"}

is_from_kubernetes_itself if {
	some group in input.review.userInfo.groups
	group in {"system:nodes", "system:serviceaccounts:kube-system"}
}
