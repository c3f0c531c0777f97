# Four faults: a field that Kubernetes 1.35 took away, more pods than a node has
# addresses, a service network inside the pod network, and a pool too far behind.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: search, namespace: garden-shop}
spec:
  cloudProfile: {name: aws}
  credentialsBindingName: shop-aws
  region: eu-west-1
  kubernetes:
    version: 1.35.2
    kubeAPIServer:
      enableAnonymousAuthentication: false
    kubeControllerManager:
      nodeCIDRMaskSize: 25
    kubelet:
      maxPods: 200
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.104.0.0/13
  provider:
    type: aws
    workers:
      - name: index
        minimum: 2
        maximum: 6
        kubernetes:
          version: 1.31.9
        machine:
          type: r6i.large
          image: {name: gardenlinux, version: 1877.4.0}
