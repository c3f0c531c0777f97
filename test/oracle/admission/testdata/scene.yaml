# A Shoot that Gardener accepts, and its landscape. Dates are relative to the run.
shoot:
  apiVersion: core.gardener.cloud/v1beta1
  kind: Shoot
  metadata: {name: orders, namespace: garden-shop}
  spec:
    cloudProfile: {name: main}
    credentialsBindingName: account
    region: east
    kubernetes: {version: 1.34.3}
    maintenance: {timeWindow: {begin: 220000+0100, end: 230000+0100}}
    networking: {type: calico, nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}
    provider:
      type: local
      workers:
        - name: first
          minimum: 1
          maximum: 9
          zones: [east-a]
          cri: {name: containerd}
          machine: {type: medium, image: {name: crust, version: 2.1.0}}
          volume: {type: fast, size: 50Gi}
        - name: second
          minimum: 2
          maximum: 9
          zones: [east-a, east-b]
          machine: {type: large, image: {name: crust, version: 2.1.0}}
profile:
  apiVersion: core.gardener.cloud/v1beta1
  kind: CloudProfile
  metadata: {name: main}
  spec:
    type: local
    kubernetes:
      versions:
        - {version: 1.34.3}
        - {version: 1.34.10, classification: supported}
        - {version: 1.35.2}
        - {version: 1.35.3, classification: preview}
        - {version: 1.34.1, classification: deprecated, expirationDate: SOON}
        - {version: 1.34.4, expirationDate: PAST}
        - {version: 1.33.5}
    machineImages:
      - name: crust
        versions:
          - {version: 2.1.0, architectures: [amd64, arm64], cri: [{name: containerd, containerRuntimes: [{type: gvisor}]}], inPlaceUpdates: {supported: true}}
          - {version: 2.10.0, architectures: [amd64, arm64], inPlaceUpdates: {supported: true, minVersionForUpdate: 2.1.0}}
          - {version: 2.2.0, expirationDate: PAST}
          - {version: 2.0.0, expirationDate: PAST}
          - {version: 3.0.0, classification: preview}
      - name: crumb
        versions: [{version: "7.1", architectures: [arm64]}, {version: 7.0.0, classification: deprecated}]
    machineTypes:
      - {name: medium, cpu: "4", gpu: "0", memory: 16Gi}
      - {name: large, cpu: "8", gpu: "0", memory: 32Gi}
      - {name: tiny, cpu: "1", gpu: "0", memory: 1Gi}
      - {name: arm, cpu: "4", gpu: "0", memory: 16Gi, architecture: arm64}
    volumeTypes: [{name: fast, class: premium}, {name: slow, class: standard, minSize: 40Gi}]
    regions:
      - {name: east, zones: [{name: east-a}, {name: east-b}, {name: east-c}], accessRestrictions: [{name: eu-only}, {name: staff-only}]}
      - {name: west}
other:
  apiVersion: core.gardener.cloud/v1beta1
  kind: CloudProfile
  metadata: {name: other}
  spec:
    type: local
    kubernetes: {versions: [{version: 1.34.3}, {version: 1.33.5}]}
    machineImages: [{name: crust, versions: [{version: 2.1.0}]}]
    machineTypes: [{name: medium, cpu: "4", gpu: "0", memory: 16Gi}, {name: large, cpu: "8", gpu: "0", memory: 32Gi}]
    volumeTypes: [{name: fast, class: premium}]
    regions: [{name: east, zones: [{name: east-a}, {name: east-b}]}]
own:
  apiVersion: core.gardener.cloud/v1beta1
  kind: NamespacedCloudProfile
  metadata: {name: own, namespace: garden-shop}
  spec:
    parent: {kind: CloudProfile, name: main}
    machineImages: [{name: crust, versions: [{version: 2.5.0, architectures: [amd64]}]}]
    machineTypes: [{name: special, cpu: "2", gpu: "0", memory: 4Gi}]
    volumeTypes: [{name: special, class: premium}]
north:
  apiVersion: core.gardener.cloud/v1beta1
  kind: Seed
  metadata: {name: north, labels: {area: eu}}
  spec: &seed
    provider: {type: local, region: east, zones: [east-a, east-b, east-c]}
    backup: {provider: local}
    dns: {internal: {type: local, domain: internal.example.com}, defaults: [{type: local, domain: example.com}]}
    networks: {pods: 10.128.0.0/12, services: 10.160.0.0/16, shootDefaults: {pods: 100.96.0.0/11, services: 100.64.0.0/13}}
    accessRestrictions: [{name: eu-only}]
  status: {gardener: {version: v1.155.2}}
south:
  apiVersion: core.gardener.cloud/v1beta1
  kind: Seed
  metadata: {name: south, labels: {area: eu}}
  spec: *seed
  status: {gardener: {version: v1.155.2}}
project:
  apiVersion: core.gardener.cloud/v1beta1
  kind: Project
  metadata: {name: shop}
  spec: {namespace: garden-shop}
garden:
  apiVersion: core.gardener.cloud/v1beta1
  kind: Project
  metadata: {name: garden}
  spec: {namespace: garden}
