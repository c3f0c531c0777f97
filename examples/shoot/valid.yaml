# A production Shoot with two pools, valid under every profile.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: orders
  namespace: garden-shop
  labels:
    team: checkout
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: shop-aws
  region: eu-west-1
  purpose: production
  provider:
    type: aws
    infrastructureConfig:
      apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vpc:
          cidr: 10.250.0.0/16
    workers:
      - name: general
        minimum: 2
        maximum: 12
        maxSurge: 1
        maxUnavailable: 0
        zones: [eu-west-1a, eu-west-1b]
        cri:
          name: containerd
        machine:
          type: m6i.large
          architecture: amd64
          image:
            name: gardenlinux
            version: 1877.4.0
        volume:
          type: gp3
          size: 50Gi
      - name: batch
        minimum: 0
        maximum: 30
        zones: [eu-west-1a]
        machine:
          type: c7g.2xlarge
          architecture: arm64
          image:
            name: gardenlinux
            version: 1877.4.0
        volume:
          type: gp3
          size: 100Gi
        labels:
          workload: batch
        taints:
          - key: workload
            value: batch
            effect: NoSchedule
        kubernetes:
          version: 1.34.3
  kubernetes:
    version: 1.35.2
    kubeAPIServer:
      eventTTL: 1h
      requests:
        maxNonMutatingInflight: 400
        maxMutatingInflight: 200
      encryptionConfig:
        resources: [configmaps]
    kubeControllerManager:
      nodeCIDRMaskSize: 24
    kubeProxy:
      mode: IPTables
    kubelet:
      maxPods: 110
      kubeReserved:
        cpu: 80m
        memory: 1Gi
      evictionHard:
        memoryAvailable: 100Mi
        nodeFSAvailable: 5%
    clusterAutoscaler:
      expander: least-waste
      scaleDownUtilizationThreshold: 0.5
    verticalPodAutoscaler:
      enabled: true
  networking:
    type: calico
    nodes: 10.250.0.0/16
    pods: 100.96.0.0/11
    services: 100.64.0.0/13
  dns:
    domain: orders.shop.example.com
  extensions:
    - type: shoot-cert-service
  hibernation:
    schedules:
      - start: "0 20 * * 5"
        end: "0 6 * * 1"
        location: Europe/Berlin
  maintenance:
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: true
    timeWindow:
      begin: 220000+0100
      end: 230000+0100
  monitoring:
    alerting:
      emailReceivers: [oncall@example.com]
  controlPlane:
    highAvailability:
      failureTolerance:
        type: zone
