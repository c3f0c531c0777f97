# Each theme has the paths in scene.yaml that decide something together, and their values.
kubernetes:
  start: [{}, {}, {shoot.spec.cloudProfile: &own {kind: NamespacedCloudProfile, name: own}}]
  choices:
    shoot.spec.kubernetes.version: [1.34.1, 1.34.3, 1.34.4, 1.34.4, 1.34.9, 1.34.10, 1.35.2, 1.35.3, 1.33.5, "1.34", "1.35", "1.36", "1", "1.", "2", "1.x", x, null]
    shoot.spec.provider.workers[1].kubernetes: [{version: 1.34.1}, {version: 1.34.3}, {version: 1.34.4}, {version: 1.33.5}, {version: 1.33.6}, {version: "1.33"}, {version: "1.34"}, {version: "1.32"}, {}]
    shoot.spec.provider.workers[1].name: [second, third]
    profile.spec.kubernetes.versions[0]: &versions
      - null
      - {version: 1.34.3, expirationDate: PAST}
      - {version: 1.34.3, classification: preview}
      - {version: 1.34.3, lifecycle: [{classification: supported, startTime: SOON}]}
      - {version: 1.34.3, lifecycle: [{classification: preview}, {classification: supported, startTime: LONG_AGO}, {classification: expired, startTime: PAST}]}
      - {version: 1.34.3, lifecycle: [{classification: supported}, {classification: deprecated, startTime: PAST}, {classification: expired, startTime: LATER}]}
    profile.spec.kubernetes.versions[1].classification: [preview, deprecated, null]
    profile.spec.kubernetes.versions[2].expirationDate: [PAST, SOON]
    profile.spec.machineImages[0].versions[0].kubeletVersionConstraint: ["< 1.34.5", ">= 1.34", "< 1.35", "< 1.34"]
    own.spec.kubernetes.versions: &dates
      - [{version: 1.34.4, expirationDate: LATER}]
      - [{version: 1.34.3, expirationDate: LATER}]
      - [{version: 1.34.3, expirationDate: PAST}]
      - [{version: 1.34.3}, {version: 1.34.9}]
      - [{version: 1.34.3, lifecycle: [{classification: supported, startTime: SOON}]}]
      - [{version: 1.33.5, lifecycle: [{classification: unavailable}]}, {version: 1.34.4, lifecycle: [{classification: supported}]}]
images:
  start:
    - {}
    - {shoot.spec.cloudProfile: *own}
    - {"shoot.spec.provider.workers[0].machine.image": null}
  choices: &imageChoices
    shoot.spec.provider.workers[0].machine.image: [null, {name: crust}, {name: crumb}, {name: ""}, {name: none}, {name: crumb, version: "7.1"}, {name: crumb, version: 7.0.0}]
    shoot.spec.provider.workers[0].machine.image.version: [2.0.0, 2.1.0, 2.2.0, 2.2.0, 2.5.0, 2.10.0, 2.10.0, 3.0.0, 9.9.9, "2", v2, "2.1", "2.2", "3", "2.x", x]
    shoot.spec.provider.workers[0].machine.type: [arm, large]
    shoot.spec.provider.workers[0].machine.architecture: [arm64, amd64, null]
    shoot.spec.provider.workers[0].name: [zeroth]
    shoot.spec.provider.workers[0].cri: [null, {name: containerd, containerRuntimes: [{type: gvisor}]}, {name: containerd, containerRuntimes: [{type: gvisor}, {type: kata}]}]
    profile.spec.machineImages[0].versions[0].expirationDate: [PAST, SOON]
    profile.spec.machineImages[0].versions[0].cri: [null, [{name: docker}]]
    profile.spec.machineImages[0].versions[1]:
      - null
      - {version: 2.10.0, classification: deprecated}
      - {version: 2.10.0, architectures: [arm64]}
      - {version: 2.10.0, kubeletVersionConstraint: ">= 1.35"}
      - {version: 2.10.0, lifecycle: [{classification: supported, startTime: SOON}]}
    profile.spec.machineImages[0]: [null, {name: first, versions: [{version: 1.0.0, architectures: [arm64]}]}]
    own.spec.machineImages: &ownImages
      - null
      - [{name: crust, updateStrategy: patch, versions: [{version: 2.2.0, expirationDate: LATER}]}]
      - [{name: crust, versions: [{version: 2.1.0, expirationDate: PAST}]}]
      - [{name: crust, versions: [{version: 2.1.0, architectures: [arm64]}]}]
      - [{name: crust, versions: [{version: 2.1.0, lifecycle: [{classification: unavailable}]}]}]
      - [{name: crust, versions: [{version: 2.5.0}, {version: 2.2.0, classification: supported}]}]
      - [{name: crust, versions: [{version: 2.5.0, capabilityFlavors: [{architecture: [arm64]}]}]}]
      - [{name: none, versions: [{version: 1.0.0, architectures: [amd64, arm64]}]}]
inPlace:
  start: [{"shoot.spec.provider.workers[0].updateStrategy": AutoInPlaceUpdate}]
  choices:
    shoot.spec.provider.workers[0].machine.image.version: [2.1.0, 2.2.0, 2.10.0, 2.10.0, 3.0.0, "2"]
    shoot.spec.provider.workers[0].name: [zeroth]
    profile.spec.machineImages[0].versions[0].inPlaceUpdates: [null, {supported: false}]
    profile.spec.machineImages[0].versions[1].inPlaceUpdates: [null, {supported: true}, {supported: true, minVersionForUpdate: 2.2.0}, {supported: true, minVersionForUpdate: "2.1"}, {supported: false, minVersionForUpdate: 2.0.0}]
capabilities:
  start:
    - {profile.spec.machineCapabilities: &both [{name: architecture, values: [amd64, arm64]}, {name: boot, values: [uefi, bios]}]}
    - {profile.spec.machineCapabilities: *both, "profile.spec.machineTypes[0].capabilities": {architecture: [amd64], boot: [bios]}}
    - {profile.spec.machineCapabilities: *both, shoot.spec.cloudProfile: *own}
    - {profile.spec.machineCapabilities: [{name: architecture, values: [amd64]}, {name: boot, values: [uefi, bios]}]}
  choices:
    shoot.spec.provider.workers[0].machine.image: [null, {name: crust}, {name: crust, version: 2.10.0}, {name: crust, version: 2.5.0}, {name: crumb}]
    shoot.spec.provider.workers[0].machine.type: [arm, large, special, none]
    shoot.spec.provider.workers[0].machine.architecture: [arm64, null]
    profile.spec.machineTypes[0]: [null]
    profile.spec.machineTypes[0].capabilities: [{architecture: [amd64], boot: [bios]}, {architecture: [arm64]}, {architecture: [amd64], boot: [uefi]}]
    profile.spec.machineImages[0].versions[0].capabilityFlavors: &flavors
      - [{architecture: [amd64], boot: [uefi]}]
      - [{architecture: [amd64], boot: [uefi]}, {architecture: [arm64], boot: [bios]}]
      - [{architecture: [arm64]}]
      - [{boot: [uefi]}]
    profile.spec.machineImages[0].versions[1].capabilityFlavors: *flavors
    own.spec.machineImages: *ownImages
    own.spec.machineTypes[0].architecture: [arm64]
    own.spec.machineTypes[0].capabilities: [{architecture: [arm64]}, {architecture: [amd64], boot: [bios]}]
machines:
  start: [{}, {}, {shoot.spec.cloudProfile: *own}]
  choices:
    shoot.spec.provider.workers[1].machine.type: [medium, tiny, arm, special, none]
    shoot.spec.provider.workers[1].machine.architecture: [arm64, amd64, s390x, null]
    shoot.spec.provider.workers[1].zones: [[east-c], [east-a, east-z], [east-a, east-a], null]
    shoot.spec.provider.workers[1].volume: [{type: slow, size: 40Gi}, {type: slow, size: 39Gi}, {type: special, size: 9Gi}, {type: none, size: 50Gi}, {size: 1Gi}, {type: fast, size: 20Gi}]
    shoot.spec.provider.workers[1].minimum: [0, 3, 9]
    profile.spec.machineTypes[1]: [null]
    profile.spec.machineTypes[0].usable: [false]
    profile.spec.machineTypes[0].storage: [{class: premium, type: fast, minSize: 60Gi}, {class: premium, type: fast, minSize: 50Gi}, {class: standard, type: slow, minSize: 60Gi}, {class: premium, type: fast}]
    profile.spec.volumeTypes[0]: [null, {name: fast, usable: false}, {name: fast, minSize: 51Gi}]
    profile.spec.regions[0].zones[1]: [null, {name: east-b, unavailableMachineTypes: [medium, large]}, {name: east-b, unavailableVolumeTypes: [fast, slow]}]
    profile.spec.limits.maxNodesTotal: [2, 3, 4]
    own.spec.limits.maxNodesTotal: [0, 2, 10]
    own.spec.machineTypes: [[{name: large, cpu: "8", memory: 32Gi, usable: false}], [{name: special, cpu: "2", memory: 4Gi, capabilities: {architecture: [arm64]}}]]
    shoot.metadata.deletionTimestamp: [PAST]
reservations:
  start: [{}, {"shoot.spec.provider.workers[1].kubernetes": {}}]
  choices:
    shoot.spec.kubernetes.kubelet.kubeReserved: [{cpu: "8"}, {cpu: 7999m}, {memory: 32Gi}, {memory: 1Mi}]
    shoot.spec.provider.workers[0].kubernetes: [{}, {kubelet: {}}, {kubelet: {kubeReserved: {cpu: "4"}}}, {kubelet: {kubeReserved: {cpu: "2", memory: 2Gi}}}]
    shoot.spec.provider.workers[1].kubernetes: [{}, {version: 1.34.3}, {kubelet: {kubeReserved: {memory: 32Gi}}}]
    shoot.spec.provider.workers[1].machine.type: [tiny, medium]
    profile.spec.machineTypes[1].memory: [1Gi, 2Gi]
regions:
  start:
    - {}
    - {shoot.spec.seedName: north}
    - {shoot.spec.accessRestrictions: [{name: eu-only}]}
    - &workerless {shoot.spec.provider.workers: null, shoot.spec.credentialsBindingName: null, shoot.spec.networking: null}
  choices:
    shoot.spec.region: [west, nowhere]
    shoot.spec.provider.type: [other]
    shoot.spec.accessRestrictions: [null, [{name: eu-only}], [{name: staff-only}], [{name: none}], [{name: eu-only}, {name: eu-only}], [{name: eu-only, options: {support: "false"}}]]
    profile.spec.type: [other]
    profile.spec.regions[0]: [null]
    profile.spec.regions[0].accessRestrictions: [null]
    north.spec.accessRestrictions: &restrictions [null, [{name: eu-only}, {name: staff-only}]]
    south.spec.accessRestrictions: *restrictions
profiles:
  start:
    - {}
    - {shoot.spec.cloudProfile: *own}
    - {shoot.spec.cloudProfile: *own, "shoot.spec.provider.workers[0].machine.type": special}
    - {shoot.spec.cloudProfile: *own, "shoot.spec.provider.workers[0].volume.type": special}
    - {shoot.spec.cloudProfile: *own, "shoot.spec.provider.workers[0].machine.image.version": 2.5.0}
    - {"shoot.spec.provider.workers[1].kubernetes.version": 1.33.5}
    - {shoot.spec.kubernetes.version: 1.33.5}
    - {shoot.spec.kubernetes.version: 1.33.5, shoot.spec.cloudProfile: null, shoot.spec.cloudProfileName: main}
  choices:
    shoot.spec.cloudProfile: [*own, *own, *own, {name: main}, {kind: CloudProfile, name: main}, {name: other}, {name: none}, {kind: NamespacedCloudProfile, name: none}]
    shoot.spec.cloudProfile.name: [main, own]
    shoot.spec.cloudProfileName: [main]
    own: [null]
    own.spec.parent.name: [other]
    own.spec.kubernetes.versions: *dates
    own.spec.machineImages: *ownImages
moves:
  start:
    - {shoot.spec.cloudProfile: *own, "shoot.spec.provider.workers[0].machine.type": special}
    - {shoot.spec.cloudProfile: *own, "shoot.spec.provider.workers[0].volume.type": special}
    - {shoot.spec.cloudProfile: *own, "shoot.spec.provider.workers[0].machine.image.version": 2.5.0}
    - {own.spec.kubernetes.versions: [{version: 1.34.3, lifecycle: [{classification: unavailable}]}]}
    - {own.spec.kubernetes.versions: [{version: 1.33.5, lifecycle: [{classification: unavailable}]}], "shoot.spec.provider.workers[1].kubernetes.version": 1.33.5}
    - {own.spec.machineImages: [{name: crust, versions: [{version: 2.1.0, lifecycle: [{classification: unavailable}]}]}]}
  choices:
    shoot.spec.cloudProfile: [*own, {name: main}]
project:
  start: [{}, {shoot.metadata.name: null, shoot.metadata.generateName: orders-}, {shoot.metadata.namespace: garden}]
  choices:
    shoot.metadata.name: [seventeen-letters, eighteen-letters-x, twenty-one-letters-xx]
    shoot.metadata.generateName: [twelve-long-, thirteen-long]
    shoot.spec.tolerations: &tolerations
      - null
      - [{key: tier}]
      - [{key: tier, value: gold}]
      - [{key: tier, value: gold}, {key: tier, value: silver}]
      - [{key: seed.gardener.cloud/protected}]
    project: [null]
    project.metadata.name: [s, wholesale]
    project.metadata.deletionTimestamp: [PAST]
    project.spec.tolerations.whitelist: *tolerations
    project.spec.tolerations.defaults: *tolerations
seeds:
  start:
    - {shoot.spec.seedName: north, project.spec.tolerations.whitelist: [{key: tier}]}
    - {project.spec.tolerations.whitelist: [{key: tier}]}
    - {shoot.spec.seedName: north, shoot.metadata.namespace: garden}
  choices:
    shoot.spec.tolerations: *tolerations
    project.spec.tolerations.defaults: *tolerations
    north.spec.taints: &taints [[{key: tier}], [{key: tier, value: gold}], [{key: seed.gardener.cloud/protected}]]
    south.spec.taints: *taints
    shoot.spec.seedSelector: &selectors
      - null
      - {matchLabels: {area: eu}}
      - {matchLabels: {area: us}}
      - {providerTypes: [local]}
      - {providerTypes: ["*"]}
      - {providerTypes: [other]}
      - {matchExpressions: [{key: area, operator: NotIn, values: [eu]}]}
    profile.spec.seedSelector: *selectors
    north.metadata.labels.area: [us]
    north.metadata.deletionTimestamp: [PAST]
    shoot.metadata.annotations[confirmation.gardener.cloud/deletion]: ["true"]
    shoot.metadata.annotations.note: [new]
deletedSeed:
  start: [{shoot.spec.seedName: north}]
  choices:
    north.metadata.deletionTimestamp: [PAST]
    shoot.metadata.annotations[confirmation.gardener.cloud/deletion]: ["true"]
    shoot.metadata.annotations.note: [new, newer]
    shoot.spec.purpose: [testing, production]
zones:
  start:
    - {shoot.spec.seedName: north}
    - {shoot.spec.seedName: north, profile.spec.controlPlane.allowZonePinning: true}
    - {profile.spec.controlPlane.allowZonePinning: true}
  choices:
    shoot.spec.controlPlane:
      - {highAvailability: &zone {failureTolerance: {type: zone}}}
      - {highAvailability: {failureTolerance: {type: node}}}
      - {zones: [east-a]}
      - {zones: [east-z]}
      - {highAvailability: *zone, zones: [east-a, east-b, east-c]}
      - {highAvailability: *zone, zones: [east-a, east-b, east-z]}
    north.spec.provider.zones: [[east-a, east-b], [east-b, east-c, east-z]]
    south.spec.provider.zones: [null]
    profile.spec.controlPlane.allowZonePinning: [true, false]
networks:
  start:
    - {shoot.spec.seedName: north}
    - {}
    - {shoot.spec.seedName: north, shoot.spec.networking.pods: null, shoot.spec.networking.services: null}
    - {shoot.spec.seedName: north, shoot.spec.networking: {type: calico, ipFamilies: [IPv6]}}
    - {shoot.spec.networking: {type: calico, ipFamilies: [IPv6, IPv4], nodes: "2001:db8:1::/48", pods: "2001:db8:2::/48", services: "2001:db8:3::/108"}}
    - {shoot.spec.networking.ipFamilies: [IPv4, IPv6], shoot.spec.seedName: north, shoot.status.networking: {pods: [100.96.0.0/11, "2001:db8:2::/48"], services: [100.64.0.0/13]}}
    - *workerless
    - {<<: *workerless, shoot.spec.seedName: north, shoot.spec.networking.ipFamilies: [IPv6]}
  choices:
    shoot.spec.networking.nodes: [10.128.0.0/16, 240.0.0.0/16, 100.96.0.0/16, 100.64.0.0/16]
    shoot.spec.networking.pods: [null, 10.128.0.0/12, 244.0.0.0/11]
    shoot.spec.networking.services: [null, 10.160.0.0/16, 243.0.0.0/16, 100.96.0.0/16]
    shoot.status.networking:
      - {egressCIDRs: [192.0.2.0/24]}
      - {nodes: [10.250.0.0/16]}
      - {services: [100.64.0.0/13]}
      - {nodes: ["2001:db8:1::/48"], pods: [100.96.0.0/11], services: [100.64.0.0/13, "2001:db8:3::/108"]}
      - {pods: [100.96.0.0/11], services: [242.0.0.0/16]}
      - {pods: ["fd8f:6d53:b97a:1::/64"], services: [241.0.0.0/16]}
    north.spec.networks.shootDefaults: [null, {pods: 10.250.0.0/16}, {services: 100.64.0.0/13}, {pods: "2001:db8:2::/48", services: "2001:db8:3::/108"}]
    south.spec.networks: [{pods: "2001:db8:2::/48", services: 10.160.0.0/16}, {nodes: "2001:db8:1::/48", pods: 10.128.0.0/12, services: "2001:db8:3::/108"}]
domains:
  start: [{shoot.spec.seedName: north}, {}, {shoot.spec.seedName: north, shoot.metadata.name: null, shoot.metadata.generateName: orders-}]
  choices:
    shoot.spec.dns.domain: [orders.shop.example.com, other.shop.example.com, orders.example.com, orders.example.org]
    shoot.spec.dns:
      - {domain: orders.shop.example.com, providers: [{type: local, primary: true, credentialsRef: &secret {apiVersion: v1, kind: Secret, name: dns}}]}
      - {domain: orders.example.org, providers: [{type: local, credentialsRef: *secret}]}
      - {domain: orders.shop.example.com, providers: [{type: local, credentialsRef: *secret}]}
      - {domain: orders.example.com, providers: [{type: unmanaged}]}
    north.spec.dns.defaults: &domains [[{domain: example.org}], [{domain: example.org}, {domain: example.com}]]
    south.spec.dns.defaults: *domains
migration:
  start: [{shoot.spec.seedName: north}, {shoot.spec.seedName: north}, {}]
  choices:
    shoot.spec.seedName: [south, none, null]
    shoot.spec.purpose: [testing, production]
    shoot.status:
      - {seedName: south, lastOperation: {type: Reconcile, state: Succeeded}}
      - {seedName: north, lastOperation: {type: Migrate, state: Processing}}
      - {seedName: north, lastOperation: {type: Restore, state: Error}}
      - {seedName: north, lastOperation: {type: Restore, state: Succeeded}}
      - {seedName: south}
    north: [null]
    north.spec.backup: [null]
    south.spec.backup: [null]
    south.spec.dns.internal: [null, {domain: internal.example.org}]
    south.metadata.deletionTimestamp: [PAST]
liveMigration:
  start: [{shoot.spec.seedName: north, shoot.spec.controlPlane.highAvailability: *zone}, {shoot.spec.seedName: north, shoot.spec.controlPlane.highAvailability: *zone}, {shoot.spec.seedName: north}]
  choices:
    shoot.metadata.annotations[migration.gardener.cloud/live-migrate]: ["true", "true", "1", "no"]
    shoot.status.hibernated: [true]
    south.spec.provider.type: [other]
    south.status: [null, {gardener: {version: v1.154.0}}]
    north.status: [null]
alone:
  choices:
    shoot.spec.hibernation.enabled: [true, true, false]
    shoot.status.constraints: [[{type: HibernationPossible, status: "False"}], [{type: HibernationPossible, status: Unknown}], [{type: HibernationPossible, status: "True"}]]
    shoot.spec.provider.infrastructureConfig: &configs [{apiVersion: example.com/__internal, kind: Config}, {apiVersion: example.com/v1, kind: Config, note: __internal}, {apiVersion: __internal}]
    shoot.spec.provider.controlPlaneConfig: *configs
    shoot.spec.networking.providerConfig: *configs
    shoot.spec.provider.workers[0].providerConfig: *configs
    shoot.spec.provider.workers[0].machine.image.providerConfig: *configs
    shoot.spec.provider.workers[0].cri.containerRuntimes: [[{type: gvisor, providerConfig: {apiVersion: example.com/__internal, kind: Config}}]]
selfHosted:
  start:
    - &selfHosted {shoot.metadata.namespace: garden, "shoot.spec.provider.workers[0].controlPlane": {}, "shoot.spec.provider.workers[0].maximum": 1, "shoot.spec.provider.workers[1].zones": [east-a]}
    - {<<: *selfHosted, shoot.spec.credentialsBindingName: null}
  choices: *imageChoices
