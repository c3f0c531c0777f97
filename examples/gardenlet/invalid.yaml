# Kubernetes stores this ConfigMap, and the gardenlet then exits at start: an unknown
# log level, a misspelt feature gate, and a seed without a name.
apiVersion: v1
kind: ConfigMap
metadata: {name: gardenlet-config, namespace: garden}
data:
  config.yaml: |
    apiVersion: gardenlet.config.gardener.cloud/v1alpha1
    kind: GardenletConfiguration
    logLevel: warn
    featureGates: {DefaultSecompProfile: true}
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
# The service network lies inside the pod network, and without an ingress the Seed
# cannot be registered.
apiVersion: seedmanagement.gardener.cloud/v1alpha1
kind: Gardenlet
metadata: {name: aws-eu2, namespace: garden}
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
        networks: {pods: 10.241.0.0/16, services: 10.241.128.0/17}
        dns:
          provider:
            type: aws-route53
            credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
          internal:
            type: aws-route53
            domain: internal.example.com
            credentialsRef: {apiVersion: v1, kind: Secret, name: route53, namespace: garden}
