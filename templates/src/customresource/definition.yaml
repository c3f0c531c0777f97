kind: FieldgateCustomResource
title: Custom resources
description: Judges custom resources by their CRDs, as kube-apiserver does, or by candidate CRDs that are not installed yet.
# Its kinds are known only from CRDs, so it declares none.
# Under the chart, the provider replaces these with the kinds of the cluster's CRDs.
audit:
  - {apiGroups: ["*"], kinds: ["*"]}
# No kinds means all of the group's. A "*" would too, but also turns off --audit-match-kind-only.
namespaced:
  - {apiGroups: [gateway.networking.k8s.io]}
clusterScoped:
  - {apiGroups: [gateway.networking.k8s.io]}
