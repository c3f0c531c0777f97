title: Evictions
description: Judges Evictions and EvictionRequests of lifecycle.k8s.io, and finds hand-overs that are stuck.
