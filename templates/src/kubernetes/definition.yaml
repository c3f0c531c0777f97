title: Built-in kinds
description: Judges Kubernetes' own kinds as kube-apiserver does, and their API versions by the version that the cluster runs or will run.
