# A Shoot, and the choices that maintenance depends on. The test fills in the profile's versions.
base:
  project:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Project
    metadata: {name: shop}
    spec: {namespace: garden-shop}
  profile:
    apiVersion: core.gardener.cloud/v1beta1
    kind: CloudProfile
    metadata: {name: local}
    spec:
      type: local
      machineTypes:
        - {name: small, cpu: "4", gpu: "0", memory: 16Gi, architecture: amd64}
        - {name: large, cpu: "8", gpu: "0", memory: 32Gi, architecture: amd64}
        - {name: frugal, cpu: "4", gpu: "0", memory: 16Gi, architecture: arm64}
      regions: [{name: north, zones: [{name: a}]}]
  own:
    apiVersion: core.gardener.cloud/v1beta1
    kind: NamespacedCloudProfile
    metadata: {name: ours, namespace: garden-shop}
    spec: {parent: {kind: CloudProfile, name: local}}
  shoot:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    metadata: {name: till, namespace: garden-shop}
    spec:
      cloudProfile: {kind: CloudProfile, name: local}
      credentialsBindingName: account
      region: north
      networking: {type: calico, nodes: 10.40.0.0/16, pods: 10.64.0.0/12, services: 10.96.0.0/16}
      maintenance:
        autoUpdate: {kubernetesVersion: false, machineImageVersion: false}
        timeWindow: {begin: 020000+0000, end: 030000+0000}
      provider:
        type: local
        workers:
          - {name: one, minimum: 1, maximum: 2, zones: [a], machine: {type: small, image: {name: crust}}}
          - {name: two, minimum: 1, maximum: 2, zones: [a], machine: {type: large, image: {name: crumb}}}

# A choice that Gardener refuses for the Shoot's version is left out.
shoot:
  - {shoot.spec.maintenance.autoUpdate.kubernetesVersion: true}
  - {shoot.spec.maintenance.autoUpdate.machineImageVersion: true}
  - {shoot.spec.maintenance.autoUpdate: {kubernetesVersion: true, machineImageVersion: true}}
  - {shoot.spec.maintenance.timeWindow: {begin: 003000+0200, end: 020000+0200}}
  - {shoot.spec.maintenance.timeWindow: {begin: 221530-0500, end: 010000-0500}}
  - {shoot.spec.cloudProfile: {kind: NamespacedCloudProfile, name: ours}}
  - {shoot.spec.credentialsBindingName: null, shoot.spec.secretBindingName: account}
  - {shoot.spec.credentialsBindingName: null, shoot.spec.secretBindingName: account, shoot.spec.cloudProfile: null, shoot.spec.cloudProfileName: local}
  - {shoot.spec.provider.workers: null, shoot.spec.credentialsBindingName: null, shoot.spec.networking: {services: 10.96.0.0/16}, shoot.spec.maintenance.autoUpdate: {kubernetesVersion: false}}
  - {shoot.spec.purpose: evaluation, shoot.spec.addons: {kubernetesDashboard: {enabled: true}}}
  - {shoot.spec.maintenance.autoRotation.credentials.etcdEncryptionKey.rotationPeriod: 0s}
  - {shoot.spec.dns: {domain: till.example.org, providers: [{type: local, secretName: dns, primary: true}]}}
  - {shoot.spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication: true, shoot.spec.kubernetes.kubeScheduler.kubeMaxPDVols: "20"}
  - {shoot.spec.kubernetes.kubeAPIServer.watchCacheSizes.default: 100}
  - {shoot.spec.kubernetes.kubeAPIServer.featureGates: {TopologyAwareHints: true, APIServerTracing: true}}
  - {shoot.spec.kubernetes.kubeAPIServer.featureGates: {APIServerTracing: false}}
  - {shoot.spec.kubernetes.kubeControllerManager.featureGates: GATES}
  - {shoot.spec.kubernetes.kubeScheduler.featureGates: GATES}
  - {shoot.spec.kubernetes.kubeProxy.featureGates: GATES}
  - {shoot.spec.kubernetes.kubelet.featureGates: GATES}
  - {shoot.spec.kubernetes.kubeAPIServer.admissionPlugins: [{name: AlwaysPullImages}, {name: PersistentVolumeLabel}]}
  - {shoot.spec.kubernetes.kubeAPIServer.runtimeConfig: {storagemigration.k8s.io/v1alpha1: true}}
  - {"shoot.spec.provider.workers[1].kubernetes.kubelet.featureGates": GATES}
  - {"shoot.spec.provider.workers[1].kubernetes.version": KUBERNETES}
  - {"shoot.spec.provider.workers[1].kubernetes.version": KUBERNETES}
  - {"shoot.spec.provider.workers[1].kubernetes.version": KUBERNETES}
  - {"shoot.spec.provider.workers[0].kubernetes.version": KUBERNETES}
  - {"shoot.spec.provider.workers[0].cri": {name: containerd, containerRuntimes: [{type: gvisor}]}}
  - {"shoot.spec.provider.workers[0].updateStrategy": AutoInPlaceUpdate}
  - {"shoot.spec.provider.workers[1].machine.type": frugal, "shoot.spec.provider.workers[1].machine.architecture": arm64}

# What may have happened to the profile since, beside its versions.
profile:
  - {"profile.spec.machineTypes[0]": null}
  - {"profile.spec.machineTypes[1]": null}
  - {"profile.spec.machineImages[0]": null}
  - {"profile.spec.machineImages[1]": null}
  - {profile.spec.limits.maxNodesTotal: 1}
  - &capabilities
    profile.spec.machineCapabilities: [{name: architecture, values: [amd64, arm64]}, {name: boot, values: [uefi, bios]}]
    "profile.spec.machineTypes[0].capabilities": {architecture: [amd64], boot: [uefi]}
    "profile.spec.machineTypes[1].capabilities": {architecture: [amd64]}
    "profile.spec.machineTypes[2].capabilities": {architecture: [arm64]}
  - *capabilities
  - *capabilities

# The stages of a version's life, and what an image version may lack or ask for.
stages:
  - {}
  - {}
  - {classification: supported}
  - {classification: supported, expirationDate: LATER}
  - {classification: deprecated}
  - {classification: deprecated, expirationDate: SOON}
  - {classification: preview}
  - {classification: deprecated, expirationDate: PAST}
  - {expirationDate: PAST}
  - {expirationDate: PAST}
  - {expirationDate: LONG_AGO}
  - {lifecycle: [{classification: supported}, {classification: deprecated, startTime: LONG_AGO}, {classification: expired, startTime: PAST}]}
  - {lifecycle: [{classification: preview}, {classification: supported, startTime: PAST}]}
  - {lifecycle: [{classification: supported, startTime: SOON}]}
images:
  - {architectures: [amd64]}
  - {architectures: [arm64]}
  - {cri: [{name: containerd}]}
  - {cri: [{name: containerd, containerRuntimes: [{type: kata}]}]}
  - {cri: [{name: docker}]}
  - {kubeletVersionConstraint: "< 1.35"}
  - {kubeletVersionConstraint: ">= 1.34"}
  - {inPlaceUpdates: {supported: false}}
  - {inPlaceUpdates: {supported: true}}
  - {inPlaceUpdates: {supported: true, minVersionForUpdate: 1.2.0}}
