title: Gardener Shoots
description: Judges Gardener Shoots and the Shoot templates of ManagedSeedSets.
