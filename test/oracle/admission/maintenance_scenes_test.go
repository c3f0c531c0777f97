package admission

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

var (
	kubernetesVersions = []string{"1.30.2", "1.31.1", "1.32.4", "1.33.1", "1.33.5", "1.34.0", "1.34.2", "1.34.10", "1.35.1", "1.35.4", "1.36.0", "1.36.3", "1.37.1"}
	imageVersions      = []string{"1.0.0", "1.0.3", "1.0.12", "1.2.0", "1.2.1", "1.2.2-rc1", "1.3.0", "2.1.0", "2.1.4", "2.2.0", "4.0.0", "4.0.1"}
	// Each of these is removed or locked in some version.
	passingGates = []string{"TopologyAwareHints", "APIServerTracing", "AppArmor", "CPUManager", "JobPodFailurePolicy", "PodDisruptionConditions", "SidecarContainers", "KMSv2"}
)

// maintenanceSource makes Shoots that Gardener has stored, in a profile that has changed since.
type maintenanceSource struct {
	Base    map[string]any   `json:"base"`
	Shoot   []map[string]any `json:"shoot"`
	Profile []map[string]any `json:"profile"`
	Stages  []map[string]any `json:"stages"`
	Images  []map[string]any `json:"images"`
	// origin offers every version.
	origin *garden
}

func newMaintenanceSource() maintenanceSource {
	source := maintenanceSource{origin: newGarden()}
	read("maintenance.yaml", &source)
	s := scene(runtime.DeepCopyJSON(source.Base))
	source.offer(rand.New(rand.NewPCG(1, 1)), s, 0)
	source.origin.hold(s)
	return source
}

func (source maintenanceSource) next(ctx context.Context, rng *rand.Rand, g *garden) scene {
	s := scene(runtime.DeepCopyJSON(source.Base))
	version := pick(rng, kubernetesVersions)
	if rng.IntN(3) == 0 {
		// Most is cleaned up on the way from these.
		version = pick(rng, []string{"1.33.5", "1.34.10", "1.34.10"})
	}
	s.set("shoot.spec.kubernetes.version", version)
	s.set("shoot.spec.provider.workers[0].machine.image.version", pick(rng, imageVersions))
	s.set("shoot.spec.provider.workers[1].machine.image.version", pick(rng, imageVersions))
	stored := source.origin.submit(ctx, s.shoot(), nil, "")
	check(stored.refusal)
	for range 1 + rng.IntN(5) {
		tried := scene{"shoot": runtime.DeepCopyJSON(s.shoot())}
		tried.setAll(withChoices(rng, pick(rng, source.Shoot)))
		if o := source.origin.submit(ctx, tried.shoot(), nil, ""); o.refusal == nil {
			s["shoot"], stored = tried.shoot(), o
		}
	}
	s["shoot"] = stored.stored
	s.set("shoot.status.lastOperation", map[string]any{"type": "Reconcile", "state": "Succeeded"})
	if valueAt(s.shoot(), "spec", "addons") != nil && rng.IntN(2) == 0 {
		// No new Shoot may have it.
		s.set("shoot.spec.addons.nginxIngress", map[string]any{"enabled": true, "externalTrafficPolicy": "Cluster"})
	}

	var change map[string]any
	if rng.IntN(4) == 0 {
		change = pick(rng, source.Profile)
	}
	source.offer(rng, s, pick(rng, []float64{0.3, 0.6, 1}))
	if rng.IntN(3) == 0 {
		s.set("profile.spec.kubernetes.versions", slices.DeleteFunc(valueAt(s, "profile", "spec", "kubernetes", "versions").([]any), func(listed any) bool {
			return strings.HasPrefix(listed.(map[string]any)["version"].(string), version[:len("1.34")])
		}))
	}
	s.setAll(change)
	if valueAt(s.shoot(), "spec", "cloudProfile", "kind") != "NamespacedCloudProfile" {
		delete(s, "own")
	}
	if change["profile.spec.machineCapabilities"] != nil {
		addFlavors(rng, s)
	}
	g.hold(s)
	return s
}

func withChoices(rng *rand.Rand, changes map[string]any) map[string]any {
	changes = maps.Clone(changes)
	for path, value := range changes {
		switch value {
		case "GATES":
			changes[path] = map[string]any{pick(rng, passingGates): rng.IntN(4) > 0}
		case "KUBERNETES":
			changes[path] = pick(rng, kubernetesVersions)
		}
	}
	return changes
}

// offer lists every version, usable by all. So much wear leaves that share of them to chance.
func (source maintenanceSource) offer(rng *rand.Rand, s scene, wear float64) {
	list := func(texts []string, fresh map[string]any, flaws []map[string]any) (versions []any) {
		for _, i := range rng.Perm(len(texts)) {
			if rng.Float64() < wear/4 {
				continue
			}
			version := map[string]any{"version": texts[i]}
			maps.Copy(version, fresh)
			if rng.Float64() < wear {
				maps.Copy(version, pick(rng, source.Stages))
			}
			if len(flaws) > 0 && rng.Float64() < wear/3 {
				maps.Copy(version, pick(rng, flaws))
			}
			versions = append(versions, version)
		}
		return versions
	}
	s.set("profile.spec.kubernetes.versions", list(kubernetesVersions, nil, nil))
	fresh := map[string]any{
		"architectures":  []any{"amd64", "arm64"},
		"cri":            []any{map[string]any{"name": "containerd", "containerRuntimes": []any{map[string]any{"type": "gvisor"}}}},
		"inPlaceUpdates": map[string]any{"supported": true, "minVersionForUpdate": "1.0.0"},
	}
	var images []any
	for _, name := range []string{"crust", "crumb"} {
		images = append(images, map[string]any{
			"name": name, "updateStrategy": pick(rng, []string{"patch", "minor", "major"}), "versions": list(imageVersions, fresh, source.Images),
		})
	}
	s.set("profile.spec.machineImages", images)
}

func addFlavors(rng *rand.Rand, s scene) {
	for _, image := range valueAt(s, "profile", "spec", "machineImages").([]any) {
		for _, listed := range image.(map[string]any)["versions"].([]any) {
			version := listed.(map[string]any)
			var flavors []any
			for _, architecture := range version["architectures"].([]any) {
				flavors = append(flavors, map[string]any{"architecture": []any{architecture}, "boot": []any{pick(rng, []string{"uefi", "uefi", "bios"})}})
			}
			version["capabilityFlavors"] = flavors
		}
	}
}
