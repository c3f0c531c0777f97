apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: registry
  namespace: garden-shop
spec:
  cloudProfile: {kind: CloudProfile, name: aws}
  region: eu-west-1
  provider:
    type: aws
  kubernetes:
    version: 1.35.2
