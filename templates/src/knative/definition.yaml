title: Knative workloads
description: Judges Knative Serving objects, or any workload as a candidate for Knative.
# Nearly every Service draws it, and Gatekeeper keeps only 20 violations of a constraint.
quiet: [knative/insecure-default]
