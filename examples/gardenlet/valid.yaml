# A gardenlet that Gardener deploys and upgrades.
apiVersion: seedmanagement.gardener.cloud/v1alpha1
kind: Gardenlet
metadata: {name: aws-eu1, namespace: garden}
spec:
  deployment:
    helm:
      ociRepository: {ref: "registry.example.com/charts/gardenlet:v1.155.2"}
  config:
    apiVersion: gardenlet.config.gardener.cloud/v1alpha1
    kind: GardenletConfiguration
    seedConfig:
      spec:
        provider: {type: aws, region: eu-west-1}
        networks: {pods: 10.241.0.0/16, services: 10.242.0.0/16}
        ingress: {domain: ingress.eu1.example.com, controller: {kind: nginx}}
        dns:
          provider:
            type: aws-route53
            credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
          internal:
            type: aws-route53
            domain: internal.example.com
            credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
---
# A ManagedSeed takes its provider, networks and ingress from its Shoot.
apiVersion: seedmanagement.gardener.cloud/v1alpha1
kind: ManagedSeed
metadata: {name: aws-eu1, namespace: garden}
spec:
  shoot: {name: aws-eu1}
  gardenlet:
    config:
      apiVersion: gardenlet.config.gardener.cloud/v1alpha1
      kind: GardenletConfiguration
      seedConfig:
        spec:
          dns:
            internal:
              type: aws-route53
              domain: internal.example.com
              credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
---
# The same seed, as its gardenlet registers it.
apiVersion: core.gardener.cloud/v1beta1
kind: Seed
metadata: {name: aws-eu1}
spec:
  provider: {type: aws, region: eu-west-1}
  networks: {pods: 10.241.0.0/16, services: 10.242.0.0/16}
  ingress: {domain: ingress.eu1.example.com, controller: {kind: nginx}}
  dns:
    provider:
      type: aws-route53
      credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
    internal:
      type: aws-route53
      domain: internal.example.com
      credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
