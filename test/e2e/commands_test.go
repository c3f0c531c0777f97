//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/test/cluster"
)

type commandReport struct {
	Results []scan.Result `json:"results"`
	scan.Totals
	status int
}

// reportOf runs a command with JSON output.
func reportOf(t *testing.T, args ...string) commandReport {
	t.Helper()
	stdout, stderr, status := fieldgate(t, append(args, "-o", "json")...)
	report := commandReport{status: status}
	if json.Unmarshal([]byte(stdout), &report) != nil {
		report.Notes = []string{stdout, stderr}
	}
	return report
}

// findings lists errors and warnings alike, as Gatekeeper's audit does.
func (r commandReport) findings() []string {
	var lines []string
	for _, result := range r.Results {
		for _, f := range slices.Concat(result.Errors, result.Warnings) {
			lines = append(lines, fmt.Sprintf("%s %s/%s %s %s %s %s", result.Kind, result.Namespace, result.Name, f.Rule, f.Field, f.Type, f.Message))
		}
	}
	slices.Sort(lines)
	return lines
}

// newlyBroken gives "NAME FIELD" for each new error.
func (r commandReport) newlyBroken() []string {
	var lines []string
	for _, result := range r.Results {
		for _, f := range result.Errors {
			if f.New {
				lines = append(lines, result.Name+" "+f.Field)
			}
		}
	}
	return lines
}

func inTempFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crd.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

const serviceOnFastDisks = `
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: fast, namespace: default}
spec:
  template:
    spec:
      nodeSelector: {disk: fast}
      containers: [{image: registry.example.com/web:1}]
`

const nodeSelectorsAllowed = `
apiVersion: v1
kind: Namespace
metadata: {name: knative-serving}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-features, namespace: knative-serving}
data: {kubernetes.podspec-nodeselector: enabled}
`

func gadget(version, name string, size int) string {
	return fmt.Sprintf("apiVersion: e2e.fieldgate.dev/%s\nkind: Gadget\nmetadata: {name: %s, namespace: default, labels: {name: %[2]s}}\nspec: {size: %d}\n", version, name, size)
}

// The commands see a whole cluster, and the export needs flags, so they get a cluster of their own.
func TestAuditAndReport(t *testing.T) {
	ctx, export := t.Context(), t.TempDir()
	c := cluster.New(t, cluster.Options{
		Gatekeeper:      true,
		GatekeeperFlags: []string{"--enable-violation-export", "--constraint-violations-limit=3"},
	})
	audit := func(flags ...string) commandReport {
		return reportOf(t, append([]string{"audit", "--kubeconfig", c.Kubeconfig, "--chunk-size", "4"}, flags...)...)
	}
	want := func(t *testing.T, report commandReport, status int, got []string, lines ...string) {
		t.Helper()
		if diff := cmp.Diff(lines, got); diff != "" || report.status != status {
			t.Errorf("got status %d, want %d\n%s\n%+v", report.status, status, diff, report)
		}
	}

	objects := []string{
		sizedCRD("Gadget", 100), cluster.LooseCRD("serving.knative.dev/v1", "Service", "services"),
		cluster.LooseCRD("core.gardener.cloud/v1beta1", "Shoot", "shoots"), nodeSelectorsAllowed, serviceOnFastDisks,
		strings.NewReplacer("name: fast", "name: unpinned", "image: registry.example.com/web:1", "name: web").Replace(serviceOnFastDisks),
	}
	for i := range 10 {
		objects = append(objects, gadget("v1", fmt.Sprint("g", i), 10*i))
	}
	must(t, c.ApplyYAML(ctx, strings.Join(objects, "\n---\n")))
	sample, _, _ := fieldgate(t, "rules", "shoot", "--sample")
	shoot := changed(t, fromYAML(t, sample), `{metadata: {name: old, namespace: default}, spec: {region: "", kubernetes: {version: 1.34.1, kubeAPIServer: {enableAnonymousAuthentication: false}}}}`)
	must(t, c.Apply(ctx, shoot))
	must(t, c.ApplyYAML(ctx, sizedCRD("Gadget", 45)))

	t.Run("audit finds what Gatekeeper's audit finds", func(t *testing.T) {
		startAuditing(ctx, t, c, export)
		own := audit("--set", "exempt=knative/insecure-default")
		for _, validator := range []string{"customresource/", "knative/", "shoot/"} {
			must(t, mentions(own.findings(), []string{validator}))
		}
		eventually(t, func() error {
			exported := reportOf(t, "report", "--export", export)
			if diff := cmp.Diff(own.findings(), exported.findings()); diff != "" || exported.status != 1 {
				return fmt.Errorf("status %d, notes %q:\n%s", exported.status, exported.Notes, diff)
			}
			return nil
		})
		eventually(t, func() error {
			kept := reportOf(t, "report", "--kubeconfig", c.Kubeconfig, "--constraint", "FieldgateCustomResource")
			if kept.status != 1 || len(kept.findings()) != 3 || kept.Cut != 2 {
				return fmt.Errorf("want 3 findings and 2 cut, got %+v", kept)
			}
			return nil
		})
	})

	t.Run("files are judged by an export as in its cluster", func(t *testing.T) {
		related, stderr, status := fieldgate(t, "export", "--kubeconfig", c.Kubeconfig)
		if status != 0 || strings.Contains(related, `"fieldsV1"`) {
			t.Errorf("got status %d: %s", status, stderr)
		}
		files := inTempFile(t, strings.Join([]string{gadget("v1", "small", 45), gadget("v1", "large", 46), serviceOnFastDisks}, "\n---\n"))
		report := reportOf(t, "check", files, "--with", inTempFile(t, related))
		if mentions(report.findings(), []string{"Gadget default/large customresource/schema"}) != nil || report.Summary.Valid != 2 {
			t.Errorf("got %+v", report)
		}
		if _, stderr, status := fieldgate(t, "export", "--kubeconfig", c.Kubeconfig, "--as", "nobody"); status != 2 || !strings.Contains(stderr, `"nobody" cannot list`) {
			t.Errorf("got status %d: %s", status, stderr)
		}
	})

	t.Run("planned changes", func(t *testing.T) {
		report := audit("--candidate-crds", inTempFile(t, sizedCRD("Gadget", 25)))
		want(t, report, 1, report.newlyBroken(), "g3 spec.size", "g4 spec.size")
		report = audit("--set", "knative.features.kubernetes.podspec-nodeselector=disabled")
		want(t, report, 1, report.newlyBroken(), "fast spec.template.spec.nodeSelector", "unpinned spec.template.spec.nodeSelector")
		report = audit("--set", "shoot.kubernetesVersion=1.36")
		must(t, mentions(report.newlyBroken(), []string{"old spec.kubernetes.kubeAPIServer.enableAnonymousAuthentication"}))
	})

	t.Run("a candidate that stops serving a version in use", func(t *testing.T) {
		withV2 := sizedCRD("Gadget", 100) + "  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n"
		must(t, c.ApplyYAML(ctx, withV2))
		candidate := inTempFile(t, strings.Replace(withV2, "served: true", "served: false", 1))
		eventually(t, func() error {
			return mentions(audit("--candidate-crds", candidate, "-l", "name=g1").newlyBroken(),
				[]string{"g1 metadata.managedFields[0].apiVersion"})
		})
	})

	t.Run("selectors", func(t *testing.T) {
		for flags, count := range map[string]int{"-l name=g1": 1, "--field-selector metadata.name=g2": 1, "-n kube-public": 0, "-n default": 10} {
			if report := audit(append(strings.Fields(flags), "--validator", "customresource", "--set", "exempt=*")...); countOf(report, "Gadget") != count {
				t.Errorf("%s: want %d Gadgets, got %+v", flags, count, report)
			}
		}
	})

	t.Run("a kind that may not be listed is unchecked", func(t *testing.T) {
		must(t, c.ApplyYAML(ctx, gadgetReader))
		kubeconfig, err := c.KubeconfigFor(ctx, "default", "reader")
		must(t, err)
		eventually(t, func() error {
			report := reportOf(t, "audit", "--kubeconfig", kubeconfig)
			refused := slices.ContainsFunc(report.Results, func(r scan.Result) bool {
				return r.Kind == "Shoot" && r.Result == "unchecked" && strings.Contains(r.Reason, "forbidden")
			})
			if report.status != 2 || !refused || countOf(report, "Gadget") != 10 {
				return fmt.Errorf("got %+v", report)
			}
			return nil
		})
	})
}

func countOf(report commandReport, kind string) int {
	return len(slices.DeleteFunc(slices.Clone(report.Results), func(r scan.Result) bool { return r.Kind != kind }))
}

const gadgetReader = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: reader, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules:
- {apiGroups: [e2e.fieldgate.dev, apiextensions.k8s.io], resources: ["*"], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, name: reader, namespace: default}]
`

func startAuditing(ctx context.Context, t *testing.T, c *cluster.Cluster, export string) {
	t.Helper()
	_, err := c.ServeGatekeeper(ctx)
	must(t, err)
	must(t, c.ApplyYAML(ctx, fmt.Sprintf(`
apiVersion: connection.gatekeeper.sh/v1alpha1
kind: Connection
metadata: {name: audit-connection, namespace: %s}
spec: {driver: disk, config: {path: %q, maxAuditResults: 3}}
`, cluster.GatekeeperNamespace, export)))
	must(t, c.ApplyFiles(ctx, cluster.Path("templates", "*.yaml")))
	must(t, c.ApplyFiles(ctx, cluster.Path("policies", "*.yaml")))
}
