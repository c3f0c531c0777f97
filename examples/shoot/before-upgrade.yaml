# Valid today, with warnings. --set kubernetesVersion=1.35 shows what blocks the upgrade.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: billing, namespace: garden-shop}
spec:
  cloudProfile: {name: aws}
  credentialsBindingName: shop-aws
  region: eu-west-1
  addons:
    kubernetesDashboard: {enabled: true}
  kubernetes:
    version: 1.34.3
    kubeAPIServer:
      runtimeConfig:
        storagemigration.k8s.io/v1alpha1: true
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.64.0.0/13
  provider:
    type: aws
    workers:
      - name: ledger
        minimum: 2
        maximum: 4
        kubernetes:
          version: 1.31.9
        machine:
          type: m6i.large
          image: {name: gardenlinux, version: 1877.4.0}
