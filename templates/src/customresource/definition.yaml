kind: FieldgateCustomResource
title: Custom resources
description: Judges custom resources by their CRDs, as kube-apiserver does, or by candidate CRDs that are not installed yet.
parameters:
  crds:
    type: string
    enum: [installed, candidate]
    description: Which CRDs to judge by. The default is installed; candidate uses the provider's candidate CRDs where it has them.
audit:
  - {apiGroups: ["*"], kinds: ["*"]}
namespaced:
  - {apiGroups: [gateway.networking.k8s.io], kinds: ["*"]}
clusterScoped:
  - {apiGroups: [gateway.networking.k8s.io], kinds: ["*"]}
