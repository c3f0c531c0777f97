title: Knative workloads
description: Judges Knative Serving objects, or any workload as a candidate for Knative.
