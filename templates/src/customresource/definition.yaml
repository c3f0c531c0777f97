kind: FieldgateCustomResource
title: Custom resources
description: Judges custom resources by their CRDs, as kube-apiserver does, or by candidate CRDs that are not installed yet.
# Its kinds are known only from CRDs, so it declares none.
audit:
  - {apiGroups: ["*"], kinds: ["*"]}
namespaced:
  - {apiGroups: [gateway.networking.k8s.io], kinds: ["*"]}
clusterScoped:
  - {apiGroups: [gateway.networking.k8s.io], kinds: ["*"]}
