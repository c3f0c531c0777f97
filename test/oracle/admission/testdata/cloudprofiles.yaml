# A CloudProfile that Gardener accepts, what uses it, and the values that mutants try. Dates are relative to the run.
scene:
  profile:
    apiVersion: core.gardener.cloud/v1beta1
    kind: CloudProfile
    metadata: {name: main}
    spec:
      type: local
      kubernetes:
        versions: [{version: 1.35.2}, {version: 1.34.3, classification: supported}, {version: 1.34.1, classification: deprecated}]
      machineImages:
        - {name: crust, versions: [{version: 2.1.0, classification: supported}, {version: 2.0.0}]}
        - {name: crumb, versions: [{version: 7.0.0}]}
      machineTypes: [{name: medium, cpu: "4", gpu: "0", memory: 16Gi}, {name: large, cpu: "8", gpu: "0", memory: 32Gi}]
      volumeTypes: [{name: fast, class: premium}, {name: slow, class: standard}]
      regions: [{name: east, zones: [{name: east-a}, {name: east-b}]}, {name: west}]
  own:
    apiVersion: core.gardener.cloud/v1beta1
    kind: NamespacedCloudProfile
    metadata: {name: own, namespace: garden-shop}
    spec: {parent: {kind: CloudProfile, name: main}}
  sibling:
    apiVersion: core.gardener.cloud/v1beta1
    kind: NamespacedCloudProfile
    metadata: {name: own, namespace: garden-other}
    spec: {parent: {kind: CloudProfile, name: main}}
  shoot:
    apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    metadata: {name: orders, namespace: garden-shop}
    spec:
      cloudProfile: {kind: CloudProfile, name: main}
      kubernetes: {version: 1.34.3}
      provider:
        workers:
          - {name: first, minimum: 2, machine: {type: medium, image: {name: crust, version: 2.1.0}}}
          - {name: second, minimum: 3, machine: {type: medium}, kubernetes: {version: 1.34.1}}

themes:
  settings:
    choices:
      profile.metadata.name: [main, Main, main.eu, a/b]
      profile.metadata.labels: [null, {team: blue}, {team: light blue}]
      profile.spec.type: [local, null, Local_2, two words, a/b]
      profile.spec.caBundle: [null, "", nonsense]
      profile.spec.seedSelector: [null, {matchLabels: {area: eu}}, {matchLabels: {area: e u}}, {matchExpressions: [{key: area, operator: In}]}]
      profile.spec.limits: [null, {}, {maxNodesTotal: 0}, {maxNodesTotal: 1}, {maxNodesTotal: 10}, {maxNodesTotal: 20}]
      profile.spec.regions: [null, [{name: east}]]
      profile.spec.regions[1].name: [west, east, "", Far West]
      profile.spec.regions[0].zones[1].name: [east-b, east-a, ""]
      profile.spec.regions[0].labels: [{tier: gold}, {"": gold}]

  kubernetes:
    choices:
      profile.spec.kubernetes.versions: [null, [{version: 1.34.3, expirationDate: PAST}], [{version: 1.34.3}]]
      profile.spec.kubernetes.versions[0].version: [1.35.2, 1.34.9, 1.33.0, 1.34.3, "1.35", v1.35.2, 1.35.2-rc.1, 01.35.2, latest, 1.99999999999999999999.0]
      profile.spec.kubernetes.versions[2].version: [1.34.1, 1.34.3, 1.034.3, 1.36.0, ""]
      profile.spec.kubernetes.versions[0].classification: &classifications [null, preview, supported, supported, deprecated, expired, unavailable, stable, ""]
      profile.spec.kubernetes.versions[2].classification: *classifications
      profile.spec.kubernetes.versions[0].expirationDate: &dates [null, PAST, LATER]
      profile.spec.kubernetes.versions[1].expirationDate: *dates
      profile.spec.kubernetes.versions[2].expirationDate: *dates
      profile.spec.kubernetes.versions[2].lifecycle: [null, []]

  lifecycles:
    start:
      - profile.spec.kubernetes.versions[2].classification: null
      - profile.spec.kubernetes.versions[2].classification: null
        profile.spec.kubernetes.versions[1].classification: null
    choices:
      profile.spec.kubernetes.versions[0].lifecycle: &lifecycles
        - null
        - [{classification: supported}]
        - [{classification: preview, startTime: SOON}]
        - [{classification: preview}, {classification: supported, startTime: PAST}, {classification: deprecated, startTime: SOON}]
        - [{classification: supported, startTime: LONG_AGO}, {classification: expired, startTime: LATER}]
        - [{classification: supported}, {classification: expired, startTime: PAST}]
        - [{classification: supported, startTime: PAST}, {classification: deprecated, startTime: PAST}]
        - [{classification: supported, startTime: PAST}, {classification: deprecated, startTime: LONG_AGO}]
        - [{classification: deprecated}, {classification: supported, startTime: PAST}]
        - [{classification: supported}, {classification: supported, startTime: SOON}]
        - [{classification: preview}, {classification: supported}]
        - [{classification: supported}, {classification: deprecated}]
        - [{classification: unavailable}, {classification: supported, startTime: PAST}]
        - [{classification: stable}]
      profile.spec.kubernetes.versions[1].lifecycle: *lifecycles
      profile.spec.kubernetes.versions[2].lifecycle: *lifecycles
      profile.spec.machineImages[0].versions[1].lifecycle: *lifecycles
      profile.spec.machineImages[1].versions[0].lifecycle: *lifecycles
      profile.spec.machineImages[0].versions[1].version: [2.1.1]
      profile.spec.kubernetes.versions[2].expirationDate: *dates

  # Gardener compares the times of two lifecycles only where one has a classification too, which it refuses anyway.
  overlaps:
    start:
      - profile.spec.kubernetes.versions[2]: {version: 1.34.1, lifecycle: [{classification: deprecated}]}
    choices:
      profile.spec.kubernetes.versions[1].lifecycle: *lifecycles
      profile.spec.kubernetes.versions[2].lifecycle: *lifecycles

  images:
    choices:
      profile.spec.machineImages: [null, [{name: crust, versions: [{version: 2.1.0}]}]]
      profile.spec.machineImages[1].name: [crumb, crust, crust-2, "", Crumb_2, example.com/crumb, two words]
      profile.spec.machineImages[1].updateStrategy: [patch, minor, major, never, ""]
      profile.spec.machineImages[1].versions: [null, [{version: 7.0.0, expirationDate: PAST}], [{version: 7.0.0, classification: deprecated}], [{version: "1.0"}]]
      profile.spec.machineImages[0].versions[1].version: [2.1.0, 2.1.1, "2.1", v2.1.0, 2.1.0-rc.1, 2-1.0, 2.1.0.1, ""]
      profile.spec.machineImages[0].versions[1].classification: *classifications
      profile.spec.machineImages[0].versions[0].expirationDate: *dates
      profile.spec.machineImages[0].versions[1].expirationDate: *dates
      profile.spec.machineImages[0].versions[1].inPlaceUpdates: [{supported: true}, {minVersionForUpdate: "1.9"}, {minVersionForUpdate: any}]
      profile.spec.machineImages[0].versions[1].kubeletVersionConstraint: ["< 1.36", ">= 1.33, < 1.36", before 1.36, ""]
      profile.spec.machineImages[0].versions[1].cri:
        - []
        - [{name: docker}]
        - [{name: containerd}, {name: containerd}]
        - [{name: containerd, containerRuntimes: [{type: gvisor}, {type: kata}]}]
        - [{name: containerd, containerRuntimes: [{type: gvisor}, {type: gvisor}]}]
        - [{name: containerd, containerRuntimes: [{type: example.com/kata}]}]

  machines:
    choices:
      profile.spec.machineTypes: [null, [{name: medium}]]
      profile.spec.machineTypes[1].name: [large, medium, "", Standard_D4, _large]
      profile.spec.machineTypes[1].cpu: &amounts ["0", 500m, "-1"]
      profile.spec.machineTypes[1].gpu: *amounts
      profile.spec.machineTypes[1].memory: *amounts
      profile.spec.machineTypes[1].storage: [{}, {size: 1Gi}, {minSize: 1Gi}, {size: 1Gi, minSize: 1Gi}, {size: -1Gi}, {minSize: -1Gi}]
      profile.spec.volumeTypes: [null]
      profile.spec.volumeTypes[1].name: [slow, fast, "", __DEFAULT__, a/b, sixty-four-characters-are-one-more-than-a-volume-type-may-have-x]
      profile.spec.volumeTypes[1].class: [standard, "", __DEFAULT__]
      profile.spec.volumeTypes[1].minSize: *amounts

  capabilities: &capabilities
    start: &defined
      - {}
      - profile.spec.machineCapabilities: &one [{name: architecture, values: [amd64]}, {name: boot, values: [uefi, bios]}]
      - profile.spec.machineCapabilities: &two [{name: architecture, values: [amd64, arm64]}, {name: boot, values: [uefi, bios]}]
      - profile.spec.machineCapabilities: *two
        profile.spec.machineImages[0].versions[0].capabilityFlavors: [{architecture: [amd64]}, {architecture: [arm64], boot: [uefi]}]
        profile.spec.machineImages[0].versions[1].capabilityFlavors: [{architecture: [amd64]}]
        profile.spec.machineImages[1].versions[0].capabilityFlavors: [{architecture: [arm64]}]
    choices:
      profile.spec.machineCapabilities: &definitions [null, *one, *two, *two, [{name: architecture, values: [arm64]}], [{name: architecture, values: [arm64, arm64]}]]
      profile.spec.machineTypes[0].architecture: &architecture [null, amd64, arm64, x86_64, ""]
      profile.spec.machineTypes[0].capabilities: &uses
        - {}
        - {architecture: [amd64]}
        - {architecture: [arm64]}
        - {architecture: [amd64, arm64]}
        - {architecture: []}
        - {boot: [bios]}
        - {architecture: [amd64], boot: [uefi, pxe]}
        - {architecture: [amd64], disk: [nvme]}
      profile.spec.machineImages[0].versions[0].architectures: &architectures [null, [amd64], [arm64], [amd64, arm64], [x86_64]]
      profile.spec.machineImages[0].versions[0].capabilityFlavors: [null, [{architecture: [arm64]}, {}]]
      profile.spec.machineImages[0].versions[0].capabilityFlavors[0]: *uses
  more capabilities: *capabilities

  definitions:
    start: *defined
    choices:
      profile.spec.machineCapabilities: *definitions
      profile.spec.machineCapabilities[0].name: [architecture, arch]
      profile.spec.machineCapabilities[0].values: *architectures
      profile.spec.machineCapabilities[1].name: [boot, architecture, gardener-boot, "", example.com/boot]
      profile.spec.machineCapabilities[1].values: [null, [uefi], [uefi, ""], [two words]]

  bastion:
    start: *defined
    choices:
      profile.spec.bastion:
        - {}
        - {machineType: {name: medium}}
        - {machineImage: {name: crust}}
        - {machineType: {name: medium}, machineImage: {name: crust}}
        - {machineType: {name: medium}, machineImage: {name: crust, version: 2.1.0}}
      profile.spec.bastion.machineType.name: [medium, medium, huge]
      profile.spec.bastion.machineImage: [{name: crust}, {name: crumb}, {name: crisp}, {name: crust, version: 2.0.0}, {name: crust, version: 9.0.0}]
      profile.spec.machineTypes[0].architecture: *architecture
      profile.spec.machineTypes[0].capabilities: *uses
      profile.spec.machineImages[0].versions[0].architectures: *architectures
      profile.spec.machineImages[0].versions[0].expirationDate: *dates

  shoots:
    start: [{}, {shoot.spec.cloudProfile: {kind: NamespacedCloudProfile, name: own}}, {profile.spec.limits: {maxNodesTotal: 4}}]
    choices:
      profile.spec.kubernetes.versions: [[{version: 1.35.2}, {version: 1.34.3}], [{version: 1.35.2}, {version: 1.34.1}]]
      profile.spec.machineImages[0]: [null, {name: crust, versions: [{version: 2.0.0}]}, {name: crust, versions: [{version: 2.1.0}, {version: 2.2.0}]}]
      profile.spec.limits: [null, {}, {maxNodesTotal: 4}, {maxNodesTotal: 5}]
      shoot.metadata.deletionTimestamp: [null, PAST]
      shoot.spec.kubernetes.version: [1.34.1, 1.33.0]
      shoot.spec.provider.workers[0].machine.image: [{name: crust, version: 2.0.0}, {name: crisp, version: 2.1.0}]
      own.metadata.deletionTimestamp: [null, PAST]
      own.spec.parent.name: [main, other]

  projects:
    start:
      - own.spec.kubernetes.versions: [{version: 1.34.1, expirationDate: LATER}]
      - own.spec.machineImages: [{name: crumb, versions: [{version: 7.5.0}]}]
      - own.spec.machineImages: [{name: crust, versions: [{version: 2.0.0, expirationDate: LATER}]}, {name: crisp, versions: [{version: 1.0.0}]}]
    choices:
      profile.spec.kubernetes.versions[2]: [null]
      profile.spec.machineImages[0].versions[1]: [null]
      profile.spec.machineImages[1].name: [crumb, crisp, crunch]
      own.metadata.deletionTimestamp: [null, PAST]
      own.spec.parent: [{kind: CloudProfile, name: main}, {kind: CloudProfile, name: other}]

  capabilities of projects:
    start:
      - {profile.spec.machineCapabilities: *one, own.spec.machineTypes: [{name: special, capabilities: {boot: [bios]}}]}
      - {profile.spec.machineCapabilities: *one, own.spec.machineTypes: [{name: special, capabilities: {architecture: [amd64]}}]}
      - {profile.spec.machineCapabilities: *one, own.spec.machineImages: [{name: crisp, versions: [{version: 1.0.0, capabilityFlavors: [{boot: [bios]}]}]}]}
    choices:
      profile.spec.machineCapabilities: [null, *one, [{name: architecture, values: [amd64]}]]
      profile.spec.machineCapabilities[1].values: [[uefi], [bios]]
      sibling.spec.machineTypes: [null, [{name: special, capabilities: {boot: []}}]]
