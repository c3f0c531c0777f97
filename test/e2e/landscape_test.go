//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

const gardenProfile = `apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: local}
spec:
  type: local
  kubernetes: {versions: [{version: 1.36.1}, {version: 1.35.4}]}
  machineImages: [{name: crust, versions: [{version: 2.1.0}]}]
  machineTypes: [{name: medium, cpu: "4", memory: 16Gi}]
  regions: [{name: north}]
`

const gardenShoot = `apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: orchard}
spec:
  cloudProfile: {name: local}
  credentialsBindingName: account
  region: north
  kubernetes: {version: 1.35.4}
  networking: {type: calico}
  provider: {type: local, workers: [{name: main, minimum: 1, maximum: 3, machine: {type: medium, image: {name: crust, version: 2.1.0}}}]}
`

// gardenKind serves a cluster-scoped kind until the test ends, since other tests' Shoots have no landscape.
func gardenKind(t *testing.T, kind, plural string) {
	t.Helper()
	crd := strings.Replace(cluster.LooseCRD("core.gardener.cloud/v1beta1", kind, plural), "Namespaced", "Cluster", 1)
	apply(t, crd)
	t.Cleanup(func() {
		must(t, shared.Delete(context.Background(), fromYAML(t, crd)).Err)
		eventually(t, func() error {
			_, err := shared.Get(context.Background(), fromYAML(t, crd))
			return mentions([]string{fmt.Sprint(err)}, []string{"not found"})
		})
	})
}

func TestShootsInALandscapeThatChanges(t *testing.T) {
	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	gardenKind(t, "CloudProfile", "cloudprofiles")
	gardenKind(t, "Project", "projects")
	ctx, denying, shoot := t.Context(), namespace(t, "deny"), fromYAML(t, gardenShoot)
	apply(t, gardenProfile+"---\n{apiVersion: core.gardener.cloud/v1beta1, kind: Project, metadata: {name: shop}, spec: {namespace: "+denying+"}}")
	probe := func(change string) cluster.Outcome {
		return shared.DryRun(ctx, changed(t, changed(t, shoot, "metadata: {name: probe, namespace: "+denying+"}"), change))
	}
	const elsewhere = "spec: {region: south}"
	// The provider reads no landscape until a value says so.
	admitted(t, probe(elsewhere))

	t.Cleanup(func() { must(t, release.Upgrade(context.Background(), sharedValues)) })
	must(t, release.Upgrade(ctx, strings.Replace(sharedValues, "validators:\n", "validators:\n  shoot: {watchLandscape: true}\n", 1)))
	eventually(t, func() error {
		return isDenied(probe(elsewhere), `shoot/offered-region: spec.region: CloudProfile local has no region "south"; use north`)
	})
	denied(t, probe("metadata: {name: orchard-production}"), "the Project shop leaves room for 17")
	stored := storedShoot(t, create(t, denying, shoot))
	auditedClean(t, "shoot", stored)

	audit := func(status int, flags []string, texts ...string) {
		t.Helper()
		stdout, stderr, got := fieldgate(t, append([]string{"audit", "--validator", "shoot", "--fail-on", "new"}, flags...)...)
		if err := mentions([]string{stdout + stderr}, texts); err != nil || got != status {
			t.Errorf("%v: want status %d, got %d: %v\n%s%s", flags, status, got, err, stdout, stderr)
		}
	}
	candidate := func(profile string, flags ...string) []string {
		return append(flags, "--candidate", inTempFile(t, profile))
	}
	expired := strings.Replace(gardenProfile, "1.35.4}", `1.35.4, expirationDate: "2026-01-31T00:00:00Z"}`, 1)
	audit(0, candidate(expired), "shoot/forced-update: ", "forces it to 1.36.1", "Gardener would accept the candidate CloudProfile local")
	audit(1, candidate(strings.Replace(gardenProfile, ", {version: 1.35.4}", "", 1)), "shoot/cloudprofile-in-use: spec: takes away what Shoots use: "+denying+"/orchard")
	withoutUnused := strings.Replace(gardenProfile, "{version: 1.36.1}, ", "", 1)
	audit(0, candidate(withoutUnused), "Gardener would accept the candidate CloudProfile local")
	audit(0, candidate(withoutUnused, "-n", denying), "Gardener refuses this update if a Shoot has Kubernetes 1.36.1")

	apply(t, expired)
	audit(0, []string{"-n", denying}, "shoot/forced-update: ", "forces it to 1.36.1")
	audited(t, "shoot", stored, "shoot/forced-update: spec.kubernetes.version: Kubernetes 1.35.4 expired on 2026-01-31", "forces it to 1.36.1")
	eventually(t, func() error { return isDenied(probe("{}"), "shoot/offered-kubernetes-version: ", "use 1.36.1") })

	// No stock constraint matches a CloudProfile, so one whose newest version has expired is stored.
	apply(t, strings.Replace(expired, "{version: 1.36.1}, ", "", 1))
	audited(t, "shoot", stored, "shoot/forced-update-fails: spec.kubernetes.version: ")
	admitted(t, shared.Patch(ctx, stored, "spec: {purpose: development}"))
}
