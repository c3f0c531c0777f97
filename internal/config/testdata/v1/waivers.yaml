# Every later release must read this file as it is, and find what its fingerprint names. Do not edit it.
version: 1
waivers:
  - rule: customresource/schema
    kind: Tray
    namespace: team-a
    name: uneven
    field: spec.slots[*].depth
    fingerprint: df028dc17a076436a59a
    reason: was there on 2026-12-25
  - rule: knative/*
    namespace: legacy
    reason: is being shut down
    until: "2026-06-30"
