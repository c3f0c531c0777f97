//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestGardenletConfigurationInAConfigMap(t *testing.T) {
	const badLevel = "gardenlet/log: data[config.yaml].logLevel: "
	ctx, denying := t.Context(), namespace(t, "deny")
	invalid := fromFile(t, "examples/gardenlet/invalid.yaml")
	valid := fromFile(t, "validators/gardenlet/samples/configmap.yaml")
	replacing := func(object *cluster.Object, old, replacement string) string {
		text := object.Object["data"].(map[string]any)["config.yaml"].(string)
		return fmt.Sprintf(`{"data": {"config.yaml": %q}}`, strings.Replace(text, old, replacement, 1))
	}

	denied(t, create(t, denying, invalid), badLevel, "gardenlet/seed-name: data[config.yaml].seedConfig.metadata.name: ")
	warned(t, create(t, namespace(t, "warn"), invalid), badLevel, `did you mean "DefaultSeccompProfile"?`)
	denied(t, create(t, denying, changed(t, valid, replacing(valid, "seedConfig:", "seedConfig: ["))), "gardenlet/syntax: data[config.yaml]: ")
	good := admitted(t, create(t, denying, valid))
	denied(t, shared.Patch(ctx, good, replacing(valid, "10.241.", "10.243.")), "gardenlet/seed-immutable: data[config.yaml].seedConfig.spec.networks.pods: ")
	manual := admitted(t, create(t, denying, changed(t, valid, "{metadata: {name: manual}, data: {config.yaml: See the GardenletConfiguration.}}")))

	later := namespace(t, "")
	stored := admitted(t, create(t, later, invalid))
	t.Cleanup(func() { must(t, shared.Delete(context.Background(), stored).Err) })
	audited(t, "gardenlet", stored, badLevel)
	auditedClean(t, "gardenlet", good, manual)

	// Once the namespace opts in, old faults do not block a change, and new ones do.
	must(t, shared.Patch(ctx, cluster.Ref("v1", "Namespace", "", later), "metadata: {labels: {fieldgate.dev/enforce: deny}}").Err)
	eventually(t, func() error {
		return isDenied(shared.DryRun(ctx, changed(t, invalid, "metadata: {name: probe, namespace: "+later+"}")), badLevel)
	})
	admitted(t, shared.Patch(ctx, stored, replacing(invalid, "logLevel:", "logFormat: text\nlogLevel:")))
	denied(t, shared.Patch(ctx, stored, replacing(invalid, "logLevel:", "logFormat: xml\nlogLevel:")), "data[config.yaml].logFormat: ")
}

func TestGardenletsAndManagedSeeds(t *testing.T) {
	looseCRD(t, "seedmanagement.gardener.cloud/v1alpha1", "Gardenlet", "gardenlets")
	looseCRD(t, "seedmanagement.gardener.cloud/v1alpha1", "ManagedSeed", "managedseeds")
	apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: garden, labels: {fieldgate.dev/enforce: deny}}}")
	gardenlet := fromFile(t, "validators/gardenlet/samples/gardenlet.yaml")
	managedSeed := fromFile(t, "validators/gardenlet/samples/managedseed.yaml")

	denied(t, create(t, "garden", changed(t, gardenlet, "spec: {config: {seedConfig: {metadata: {name: a}, spec: {ingress: null}}}}")),
		"gardenlet/no-seed-name: spec.config.seedConfig.metadata.name: ", "gardenlet/seed-registration: spec.config.seedConfig.spec.ingress: ")
	denied(t, create(t, "garden", changed(t, managedSeed, "spec: {gardenlet: {config: {logLevel: warn}}}")), "gardenlet/log: spec.gardenlet.config.logLevel: ")
	auditedClean(t, "gardenlet", admitted(t, create(t, "garden", gardenlet)), admitted(t, create(t, "garden", managedSeed)))
}

func TestASeedOptsInByItsOwnLabel(t *testing.T) {
	const overlap = "gardenlet/seed-network-overlap: spec.networks.services: "
	apply(t, strings.Replace(cluster.LooseCRD("core.gardener.cloud/v1beta1", "Seed", "seeds"), "Namespaced", "Cluster", 1))
	valid := fromFile(t, "validators/gardenlet/samples/seed.yaml")
	invalid := changed(t, valid, "{metadata: {name: overlapping}, spec: {networks: {services: 10.241.0.0/24}}}")
	optedIn := func(seed *cluster.Object, action string) *cluster.Object {
		return changed(t, seed, "metadata: {labels: {fieldgate.dev/enforce: "+action+"}}")
	}

	denied(t, create(t, "", optedIn(invalid, "deny")), overlap)
	warned(t, shared.DryRun(t.Context(), optedIn(invalid, "warn")), overlap)
	admitted(t, create(t, "", optedIn(valid, "deny")))
	stored := admitted(t, create(t, "", invalid))
	t.Cleanup(func() { must(t, shared.Delete(context.Background(), stored).Err) })
	audited(t, "gardenlet", stored, overlap)
}
