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
