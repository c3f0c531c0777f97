apiVersion: seedmanagement.gardener.cloud/v1alpha1
kind: ManagedSeedSet
metadata: {name: aws-eu, namespace: garden}
spec:
  selector:
    matchLabels: {set: aws-eu}
  template:
    metadata:
      labels: {set: aws-eu}
    spec:
      gardenlet:
        config:
          apiVersion: gardenlet.config.gardener.cloud/v1alpha1
          kind: GardenletConfiguration
          seedConfig:
            metadata:
              labels: {set: aws-eu}
            spec:
              dns:
                internal:
                  type: aws-route53
                  domain: internal.example.com
                  credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
  shootTemplate:
    metadata:
      labels: {set: aws-eu}
    spec:
      cloudProfile: {kind: CloudProfile, name: aws}
      credentialsBindingName: aws
      region: eu-west-1
      kubernetes: {version: 1.35.2}
      networking: {type: calico, nodes: 10.240.0.0/16}
      provider:
        type: aws
        workers:
          - name: seed
            machine: {type: m5.2xlarge, image: {name: gardenlinux, version: 1877.4.0}}
            minimum: 3
            maximum: 9
            maxSurge: 1
