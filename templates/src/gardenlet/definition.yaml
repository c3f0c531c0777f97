kind: FieldgateGardenlet
title: gardenlet configuration
description: Judges gardenlet configuration wherever it lives, and Seeds.
namespaced:
  - {apiGroups: [seedmanagement.gardener.cloud], kinds: [Gardenlet, ManagedSeed, ManagedSeedSet]}
  - {apiGroups: [""], kinds: [ConfigMap]}
clusterScoped:
  - {apiGroups: [core.gardener.cloud], kinds: [Seed]}
  # Never stored, but fieldgate check --policies meets it in files.
  - {apiGroups: [gardenlet.config.gardener.cloud], kinds: [GardenletConfiguration]}
