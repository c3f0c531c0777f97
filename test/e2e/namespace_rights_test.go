//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// machineCRD has a spec of any schema, and a version v1alpha1 that may no longer be served.
func machineCRD(spec string, oldServed bool) string {
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: machines.tenant.fieldgate.dev}
spec:
  group: tenant.fieldgate.dev
  scope: Namespaced
  names: {kind: Machine, plural: machines}
  versions:
  - {name: v1alpha1, served: %t, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "self.metadata.name != 'forbidden'"}]
        properties:
          spec: %s
`, oldServed, spec)
}

// tightMachineSpec has each part of a schema that the OpenAPI rewrites or might lose.
const tightMachineSpec = `{type: object, required: [size, mode], properties: {
            size: {type: integer, maximum: 10},
            mode: {type: string, enum: [slow], default: slow},
            port: {x-kubernetes-int-or-string: true, pattern: "^[a-z]+$"},
            note: {type: string, nullable: true, format: date},
            free: {type: object, x-kubernetes-preserve-unknown-fields: true},
            slots: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
              items: {type: object, required: [name], properties: {name: {type: string}}}},
            parts: {type: array, maxItems: 5, items: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true,
              properties: {metadata: {type: object, properties: {name: {type: string}, generateName: {type: string}, namespace: {type: string}}},
                kind: {type: string}, apiVersion: {type: string}},
              x-kubernetes-validations: [{rule: "!has(self.metadata.namespace)", message: a part has no namespace}]}}},
            x-kubernetes-validations: [{rule: self.size != 7, message: seven is unlucky}]}`

var machines = map[string]string{
	"v1 good":       `{size: 1, port: 80, note: null, free: {any: thing}, parts: [{apiVersion: v1, kind: Bolt, metadata: {name: a}}]}`,
	"v1beta1 beta":  `{size: 1}`,
	"v1alpha1 aged": `{size: 1}`,
	"v1 large":      `{size: 11, port: HTTP, note: soon}`,
	"v1 fast":       `{mode: fast, port: true}`,
	"v1 unlucky":    `{size: 7, parts: [{apiVersion: v1, kind: Bolt, metadata: {name: a, namespace: b}}]}`,
	"v1 twice":      `{size: 1, slots: [{name: a}, {name: a}]}`,
	"v1 untyped":    `{size: 1, parts: [{metadata: {name: a}}]}`,
}

func testNamespaceRights(t *testing.T) {
	ctx := t.Context()
	apply(t, machineCRD("{type: object, x-kubernetes-preserve-unknown-fields: true}", true))
	own, second, foreign := namespace(t, "warn"), namespace(t, "warn"), namespace(t, "")
	for key, spec := range machines {
		version, name, _ := strings.Cut(key, " ")
		apply(t, fmt.Sprintf("apiVersion: tenant.fieldgate.dev/%s\nkind: Machine\nmetadata: {name: %s, namespace: %s}\nspec: %s", version, name, own, spec))
	}
	apply(t, machineCRD(tightMachineSpec, false))
	looseCRD(t, "serving.knative.dev/v1", "Service", "services")
	apply(t, strings.NewReplacer("default", second, "image: registry.example.com/web:1", "name: web").Replace(serviceOnFastDisks))
	for _, in := range []string{own, second} {
		grant(t, "owner", in, `[{apiGroups: [tenant.fieldgate.dev, serving.knative.dev], resources: ["*"], verbs: [list]},
        {apiGroups: [""], resources: [namespaces], verbs: [get]}]`)
		awaitRight(t, "owner", "/apis/tenant.fieldgate.dev/v1/namespaces/"+in+"/machines")
	}

	both := own + "," + second
	eventually(t, func() error {
		// The OpenAPI follows a CRD a moment later.
		operators, owners := reportOf(t, "audit", "-n", both), reportOf(t, "audit", "-n", both, "--as", "owner")
		if diff := cmp.Diff(operators.findings(), owners.findings()); diff != "" || owners.status != 1 || owners.Summary != operators.Summary {
			return fmt.Errorf("%s\n%+v", diff, owners)
		}
		for _, once := range []string{"schemas come from the cluster's OpenAPI", "you may not list them", "config-features"} {
			if strings.Count(fmt.Sprint(owners.Notes), once) != 1 {
				return fmt.Errorf("want %q once in %q", once, owners.Notes)
			}
		}
		if owners.Summary.Valid != 3 || owners.Summary.Invalid != 6 {
			return fmt.Errorf("got %+v", owners)
		}
		return mentions(owners.findings(), []string{"seven is unlucky", "a part has no namespace", "customresource/list-type", "customresource/embedded-resource", "knative/"})
	})

	if report := reportOf(t, "audit", "-n", foreign, "--as", "owner"); report.status != 2 || report.Summary.Unchecked != 1 {
		t.Errorf("in another's namespace: %+v", report)
	}
	candidate := inTempFile(t, machineCRD(strings.Replace(tightMachineSpec, "maximum: 10", "maximum: 0", 1), false))
	must(t, mentions(reportOf(t, "audit", "-n", own, "--as", "owner", "--candidate-crds", candidate).newlyBroken(), []string{"good spec.size"}))
	if report := reportOf(t, "audit", "--namespace-selector", "fieldgate.dev/enforce=warn", "--kind", "Machine"); len(report.Results) != len(machines) {
		t.Errorf("by selector and kind: %+v", report)
	}

	must(t, shared.Patch(ctx, cluster.Ref("v1", "Namespace", "", own), "metadata: {labels: {team: mechanics}}").Err)
	folder := t.TempDir()
	_, stderr, status := fieldgate(t, "audit", "-n", both, "--as", "owner", "-o", "html", "--output-dir", folder, "--split-by-label", "team")
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if !slices.Equal(files, []string{filepath.Join(folder, "_unlabelled.html"), filepath.Join(folder, "mechanics.html")}) || status != 1 {
		t.Fatalf("got status %d and %q: %s", status, files, stderr)
	}
	for i, file := range files {
		page, err := os.ReadFile(file)
		if must(t, err); strings.Contains(string(page), "seven is unlucky") != (i == 1) ||
			strings.Contains(string(page), "namespaces with team=mechanics") != (i == 1) {
			t.Errorf("%s has the wrong team's findings", file)
		}
	}
}
