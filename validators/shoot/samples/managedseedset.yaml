apiVersion: seedmanagement.gardener.cloud/v1alpha1
kind: ManagedSeedSet
metadata:
  name: seeds
  namespace: garden
spec:
  selector:
    matchLabels: {fleet: eu}
  template:
    metadata:
      labels: {fleet: eu}
    spec:
      gardenlet:
        config:
          apiVersion: gardenlet.config.gardener.cloud/v1alpha1
          kind: GardenletConfiguration
          seedConfig:
            metadata:
              labels: {fleet: eu}
            spec:
              dns:
                internal: {type: aws-route53, domain: eu.example.com, credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden, name: dns}}
  shootTemplate:
    metadata:
      labels: {fleet: eu}
    spec:
      cloudProfile: {kind: CloudProfile, name: aws}
      credentialsBindingName: garden-aws
      region: eu-west-1
      purpose: infrastructure
      provider:
        type: aws
        workers:
          - name: general
            minimum: 3
            maximum: 9
            maxSurge: 1
            machine: {type: m6i.2xlarge}
      kubernetes:
        version: 1.35.2
      networking:
        type: calico
        nodes: 10.250.0.0/16
