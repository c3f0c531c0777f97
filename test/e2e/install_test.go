//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func constraintNames(t *testing.T) []string {
	t.Helper()
	var names []string
	for _, kind := range constraintKinds {
		found, err := shared.List(t.Context(), "constraints.gatekeeper.sh/v1beta1", kind, "")
		if !meta.IsNoMatchError(err) {
			must(t, err)
		}
		for _, each := range found {
			names = append(names, each.GetName())
		}
	}
	slices.Sort(names)
	return names
}

func wantConstraints(t *testing.T, want ...string) {
	t.Helper()
	if got := constraintNames(t); !slices.Equal(got, want) {
		t.Fatalf("the constraints are %q, want %q", got, want)
	}
}

const usersOwnConstraint = `
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: FieldgateCustomResource
metadata: {name: fieldgate-own}
spec:
  match: {kinds: [{apiGroups: [e2e.fieldgate.dev], kinds: ["*"]}]}
`

func TestInstallUpgradeAndUninstall(t *testing.T) {
	onOwnCluster(t, cluster.Options{Gatekeeper: true})
	apply(t, sizedCRD("Widget", 100))
	denying, valid := namespace(t, "deny"), widget(t, smallSize)

	t.Run("from the latest release, and back", func(t *testing.T) { testLifecycle(t, denying) })

	t.Run("Helm", func(t *testing.T) {
		const values = `
validators:
  eviction: {enabled: false}
  gardenlet: {enabled: false}
  knative: {enabled: false}
  shoot: {enabled: %t}
  customresource: {groups: [e2e.fieldgate.dev], warn: {enabled: false}, deny: {enabled: %[1]t}}
`
		// The namespace has opted in beforehand, and neither step may cost it a request.
		underLoad(t, func() {
			must(t, release.Upgrade(t.Context(), fmt.Sprintf(values, true)))
			must(t, release.Upgrade(t.Context(), fmt.Sprintf(values, true)+"logLevel: warn"))
		})
		wantConstraints(t, "fieldgate-customresource-audit", "fieldgate-customresource-deny", "fieldgate-customresource-deny-cluster",
			"fieldgate-shoot-audit", "fieldgate-shoot-deny", "fieldgate-shoot-warn")

		apply(t, usersOwnConstraint)
		must(t, release.Upgrade(t.Context(), fmt.Sprintf(values, false)+"logLevel: warn"))
		wantConstraints(t, "fieldgate-customresource-audit", "fieldgate-own")

		must(t, release.Uninstall(t.Context()))
		wantConstraints(t)
		eventually(t, func() error { return isAdmitted(create(t, denying, valid)) })
	})

	t.Run("plain YAML", func(t *testing.T) {
		objects := plainObjects(t, "fieldgate.yaml")
		must(t, release.During(t.Context(), func(ctx context.Context) error { return shared.Apply(ctx, objects...) }))
		shipped, err := cluster.ParseFiles(cluster.Path("policies", "*.yaml"))
		must(t, err)
		names := constraintNames(t)
		for _, each := range shipped {
			if !slices.Contains(names, each.GetName()) {
				t.Errorf("%s is not among %q", each.GetName(), names)
			}
		}
		withCandidate(t, sizedCRD("Widget", 10))
		withOwn := changed(t, fromYAML(t, usersOwnConstraint), "spec: {parameters: {crds: candidate}}")
		must(t, shared.Apply(t.Context(), withOwn))
		eventually(t, func() error { return isDenied(create(t, denying, widget(t, largeSize)), tooLarge) })

		removal := plainObjects(t, "remove-constraints.yaml")
		must(t, release.During(t.Context(), func(ctx context.Context) error { return shared.Apply(ctx, removal...) }))
		wantConstraints(t)
	})
}

// plainObjects reads a file of manifests/plain, with the Service's name changed to the test's.
func plainObjects(t *testing.T, file string) []*cluster.Object {
	t.Helper()
	text := textOf(t, "manifests/plain/"+file)
	const host = "fieldgate.fieldgate-system.svc"
	objects, err := cluster.Parse(strings.NewReplacer("https://"+host+"/validate", release.URL, host, "localhost").Replace(text))
	must(t, err)
	return objects
}

func TestTheServiceAccountsCanDoLittle(t *testing.T) {
	allowed := func(account, attributes string) bool {
		review := admitted(t, shared.Create(t.Context(), fromYAML(t, fmt.Sprintf(`
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec: {user: "system:serviceaccount:fieldgate-system:%s", resourceAttributes: {%s}}`, account, attributes))))
		return review.Object["status"].(map[string]any)["allowed"] == true
	}
	if !allowed("fieldgate", "verb: list, resource: secrets, namespace: fieldgate-system, name: fieldgate-tls") {
		t.Error("the provider may not read its own Secret")
	}
	for _, attributes := range []string{
		"verb: get, resource: secrets, namespace: gatekeeper-system, name: gatekeeper-webhook-server-cert",
		"verb: list, resource: secrets, namespace: fieldgate-system",
		"verb: list, resource: configmaps, namespace: knative-serving",
		"verb: patch, group: externaldata.gatekeeper.sh, resource: providers, name: another",
		"verb: patch, group: admissionregistration.k8s.io, resource: validatingwebhookconfigurations, name: " + cluster.GatekeeperWebhook,
		"verb: patch, group: apiextensions.k8s.io, resource: customresourcedefinitions",
		"verb: delete, group: constraints.gatekeeper.sh, resource: k8srequiredlabels",
	} {
		for _, account := range []string{"fieldgate", "fieldgate-constraints"} {
			if allowed(account, attributes) {
				t.Errorf("%s is allowed {%s}", account, attributes)
			}
		}
	}
	if allowed("fieldgate", "verb: delete, group: constraints.gatekeeper.sh, resource: fieldgateshoot") {
		t.Error("the provider may delete constraints")
	}
	if allowed("fieldgate", "verb: patch, group: constraints.gatekeeper.sh, resource: fieldgatecustomresource, name: fieldgate-customresource-deny") {
		t.Error("the provider may change a constraint that denies")
	}
}
