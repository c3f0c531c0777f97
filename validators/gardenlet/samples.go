package gardenlet

import _ "embed"

// The valid objects that the rules' examples change.
var (
	//go:embed samples/configuration.yaml
	sampleConfiguration string
	//go:embed samples/configmap.yaml
	sampleConfigMap string
	//go:embed samples/seed.yaml
	sampleSeed string
	//go:embed samples/gardenlet.yaml
	sampleGardenlet string
	//go:embed samples/managedseed.yaml
	sampleManagedSeed string
	//go:embed samples/managedseedset.yaml
	sampleManagedSeedSet string
)
