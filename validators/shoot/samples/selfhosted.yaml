apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: root
  namespace: garden
spec:
  cloudProfile: {kind: CloudProfile, name: aws}
  credentialsBindingName: garden-aws
  region: eu-west-1
  provider:
    type: aws
    workers:
      - name: control
        minimum: 1
        maximum: 1
        zones: [eu-west-1a]
        controlPlane: {}
        machine:
          type: m6i.xlarge
          image: {name: gardenlinux, version: 1877.4.0}
      - name: general
        minimum: 1
        maximum: 4
        zones: [eu-west-1a]
        machine:
          type: m6i.large
          image: {name: gardenlinux, version: 1877.4.0}
  kubernetes:
    version: 1.35.2
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.64.0.0/13
