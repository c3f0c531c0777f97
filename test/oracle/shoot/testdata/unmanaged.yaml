# Self-hosted, on machines that Gardener does not manage.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: root, namespace: garden}
spec:
  cloudProfile: {name: aws}
  region: north
  networking: {type: calico}
  kubernetes: {version: 1.34.3}
  provider:
    type: aws
    workers:
      - name: general
        minimum: 1
        maximum: 1
        machine: {type: large, image: {name: gardenlinux}}
        controlPlane:
          backup: {provider: aws, credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden, name: backup}}
          exposure: {extension: {}}
          loadBalancerServices: {class: example.com/internal}
      - name: batch
        minimum: 1
        maximum: 2
        machine: {type: large, image: {name: gardenlinux}}
status:
  lastOperation: {type: Create, state: Succeeded}
