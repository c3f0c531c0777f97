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
