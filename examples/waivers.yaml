version: 1
waivers:
  - rule: knative/timeout
    namespace: shop
    name: wishlist
    reason: the limit rises with the next release of the platform
