# With IPv6 alone, and pools that update in place.
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: metal, namespace: garden-shop}
spec:
  cloudProfile: {name: metal}
  credentialsBindingName: shop-metal
  region: north
  seedName: north1
  controlPlane: {zones: [eu-west-1a]}
  networking: {type: cilium, ipFamilies: [IPv6], pods: "2001:db8::/48"}
  kubernetes:
    version: 1.35.2
    kubeControllerManager: {nodeCIDRMaskSize: 80, horizontalPodAutoscaler: {tolerance: 0.1}}
    kubeProxy: {mode: NFTables, featureGates: {NFTablesProxyMode: true}}
    kubeAPIServer:
      structuredAuthentication: {configMapName: oidc}
      featureGates: {StructuredAuthenticationConfiguration: true}
    kubelet:
      failSwapOn: false
      featureGates: {NodeSwap: true, KubeletEnsureSecretPulledImages: true}
      imagePullCredentialsVerificationPolicy: NeverVerifyAllowlistedImages
      preloadedImagesVerificationAllowlist: [a.example/b]
  systemComponents:
    coreDNS: {rewriting: {commonSuffixes: [example.com]}}
  provider:
    type: metal
    workers:
      - name: general
        minimum: 2
        maximum: 2
        updateStrategy: ManualInPlaceUpdate
        machine: {type: large, image: {name: gardenlinux, version: 1877.4.0}}
        machineControllerManager: {inPlaceUpdateTimeout: 20m}
      - name: batch
        minimum: 0
        maximum: 3
        updateStrategy: AutoInPlaceUpdate
        machine: {type: large, image: {name: gardenlinux, version: 1877.4.0}}
        volume: {size: 50Gi}
        kubernetes: {version: 1.35.1}
status:
  lastOperation: {type: Reconcile, state: Succeeded}
  inPlaceUpdates:
    pendingWorkerUpdates: {manualInPlaceUpdate: [general]}
  credentials:
    encryptionAtRest: {provider: {type: aescbc}}
    rotation:
      certificateAuthorities: {phase: WaitingForWorkersRollout}
