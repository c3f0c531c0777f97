//go:build e2e

package e2e

import (
	"context"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// storedShoot is removed after the test, so that later audits do not list it.
func storedShoot(t *testing.T, outcome cluster.Outcome) *cluster.Object {
	t.Helper()
	stored := admitted(t, outcome)
	t.Cleanup(func() { must(t, shared.Delete(context.Background(), stored).Err) })
	return stored
}

func TestShootsAtAdmissionAndInAudit(t *testing.T) {
	const (
		removedField = "shoot/removed-field: spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication: "
		overlap      = "shoot/network-overlap: spec.networking.services: "
	)
	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	ctx, denying := t.Context(), namespace(t, "deny")
	invalid := fromFile(t, "examples/shoot/invalid.yaml")

	denied(t, create(t, denying, invalid), removedField, overlap, "shoot/pods-per-node: ", "shoot/worker-skew: spec.provider.workers[0].kubernetes.version: ")
	warned(t, shared.DryRun(ctx, changed(t, invalid, "metadata: {namespace: "+namespace(t, "warn")+"}")), removedField)

	good := storedShoot(t, create(t, denying, fromFile(t, "examples/shoot/valid.yaml")))
	denied(t, shared.Patch(ctx, good, "spec: {kubernetes: {version: 1.37.0}}"), "shoot/skipped-minor: spec.kubernetes.version: ")
	admitted(t, shared.Patch(ctx, good, "spec: {kubernetes: {version: 1.36.0}, seedSelector: {matchLabels: {area: eu}}}"))
	admitted(t, shared.Patch(ctx, good, "metadata: {finalizers: [gardener]}"))

	// A rotation waits for the status that only the status subresource can write.
	const rotate = "metadata: {annotations: {gardener.cloud/operation: rotate-ca-start}}"
	denied(t, shared.Patch(ctx, good, rotate), "shoot/rotation-state: ")
	admitted(t, shared.Patch(ctx, good, "status: {technicalID: shoot--shop--orders, lastOperation: {type: Create, state: Succeeded}}", "status"))
	denied(t, shared.Patch(ctx, good, "status: {technicalID: other}", "status"), "shoot/status-identity: status.technicalID: ")
	admitted(t, shared.Patch(ctx, good, rotate))

	later := namespace(t, "")
	stored := storedShoot(t, create(t, later, invalid))
	audited(t, "shoot", stored, removedField, overlap)
	auditedClean(t, "shoot", good)
	admitted(t, shared.Patch(ctx, good, "metadata: {finalizers: null}"))

	// Once the namespace opts in, old faults do not block a change, and new ones do.
	must(t, shared.Patch(ctx, cluster.Ref("v1", "Namespace", "", later), "metadata: {labels: {fieldgate.dev/enforce: deny}}").Err)
	eventually(t, func() error {
		return isDenied(shared.DryRun(ctx, changed(t, invalid, "metadata: {name: probe, namespace: "+later+"}")), overlap)
	})
	admitted(t, shared.Patch(ctx, stored, "spec: {purpose: development}"))
	denied(t, shared.Patch(ctx, stored, "spec: {purpose: staging}"), "shoot/purpose: spec.purpose: ")
}

func TestShootsBeforeAnUpgrade(t *testing.T) {
	looseCRD(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	denying := namespace(t, "deny")
	shoot := fromFile(t, "examples/shoot/before-upgrade.yaml")
	stored := storedShoot(t, create(t, denying, shoot))
	audited(t, "shoot", stored, "shoot/deprecated: spec.addons: ", "shoot/supported-kubernetes: spec.provider.workers[0].kubernetes.version: ")
	inPlace := changed(t, fromFile(t, "validators/shoot/samples/selfhosted.yaml"), "spec: {credentialsBindingName: null}")
	denied(t, create(t, denying, inPlace), "shoot/in-place-gate: ")

	withParameters(t, "shoot", `{kubernetesVersion: "1.35", featureGates: {InPlaceNodeUpdates: true}, exempt: [shoot/self-hosted]}`)
	audited(t, "shoot", stored, "shoot/removed-field: spec.addons: ", "shoot/runtime-config: ", "shoot/worker-skew: ")
	storedShoot(t, create(t, denying, inPlace))
}

func TestShootTemplateOfAManagedSeedSet(t *testing.T) {
	looseCRD(t, "seedmanagement.gardener.cloud/v1alpha1", "ManagedSeedSet", "managedseedsets")
	apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: garden, labels: {fieldgate.dev/enforce: deny}}}")
	set := fromFile(t, "validators/shoot/samples/managedseedset.yaml")

	denied(t, create(t, "garden", changed(t, set, `spec: {shootTemplate: {spec: {region: ""}}}`)), "shoot/region: spec.shootTemplate.spec.region: ")
	auditedClean(t, "shoot", storedShoot(t, create(t, "garden", set)))
}
