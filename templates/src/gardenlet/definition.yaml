title: gardenlet configuration
description: Judges gardenlet configuration wherever it lives, and Seeds.
