# What `make run` checks besides wishlist.yaml, with the namespaces of namespaces.yaml.
#
# Admitted with warnings, as garden-shop has opted in to warn.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: returns, namespace: garden-shop}
spec:
  cloudProfile: {name: aws}
  credentialsBindingName: shop-aws
  region: eu-west-1
  addons:
    kubernetesDashboard: {enabled: true}
  kubernetes:
    version: 1.34.3
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.104.0.0/13
  provider:
    type: aws
    workers:
      - name: main
        minimum: 2
        maximum: 4
        machine:
          type: m6i.large
          image: {name: gardenlinux, version: 1877.4.0}
---
# Found by audit alone, as analytics has not opted in.
apiVersion: messaging.example.com/v1
kind: Queue
metadata: {name: views, namespace: analytics}
spec:
  storage: Memory
  retentionHours: 24
