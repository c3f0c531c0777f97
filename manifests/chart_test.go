//go:build e2e

package manifests

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func helm(t *testing.T, values string, args ...string) (string, error) {
	t.Helper()
	program, err := cluster.Tool("helm")
	must(t, err)
	command := exec.Command(program, append(args, "chart", "--namespace=own", "--values=-")...)
	var stderr strings.Builder
	command.Env, command.Stdin, command.Stderr = []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + os.DevNull}, strings.NewReader(values), &stderr
	printed, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s%s", err, printed, &stderr)
	}
	return string(printed), err
}

// byName has objects as "KIND/NAME".
type byName map[string]*cluster.Object

func parse(t *testing.T, documents string) byName {
	t.Helper()
	objects, err := cluster.Parse(documents)
	must(t, err)
	named := byName{}
	for _, object := range objects {
		named[object.GetKind()+"/"+object.GetName()] = object
	}
	return named
}

// render returns the chart's objects, and the constraints that its Job would apply.
func render(t *testing.T, values string) (objects, constraints byName) {
	t.Helper()
	text, err := helm(t, values, "template", "release")
	must(t, err)
	objects = parse(t, text)
	return objects, parse(t, objects.get(t, "ConfigMap/fieldgate-constraints", "data", "constraints.yaml"))
}

// get prints a field.
func (b byName) get(t *testing.T, name string, path ...string) string {
	t.Helper()
	if b[name] == nil {
		t.Fatalf("there is no %s", name)
	}
	value, _, err := unstructured.NestedFieldNoCopy(b[name].Object, path...)
	must(t, err)
	return fmt.Sprint(value)
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestByDefaultTheChartHasTheShippedPolicies(t *testing.T) {
	_, err := helm(t, "", "lint", "--strict")
	must(t, err)
	objects, constraints := render(t, "")

	shipped := byName{}
	for _, pattern := range []string{"*.yaml", "cluster-scoped/*.yaml"} {
		found, err := cluster.ParseFiles(cluster.Path("policies", pattern))
		must(t, err)
		for _, constraint := range found {
			if scope, _, _ := unstructured.NestedString(constraint.Object, "spec", "match", "scope"); scope == "Namespaced" {
				must(t, unstructured.SetNestedStringSlice(constraint.Object, []string{"own", "gatekeeper-system"}, "spec", "match", "excludedNamespaces"))
			}
			shipped[constraint.GetKind()+"/"+constraint.GetName()] = constraint
		}
	}
	shipped["FieldgateCustomResource/fieldgate-customresource-audit"].SetAnnotations(map[string]string{"fieldgate.dev/follows-crds": "true"})
	if difference := cmp.Diff(shipped, constraints); difference != "" {
		t.Error(difference)
	}
	for _, optional := range []string{"ValidatingWebhookConfiguration/fieldgate-status", "HorizontalPodAutoscaler/fieldgate", "ServiceMonitor/fieldgate", "PrometheusRule/fieldgate"} {
		if objects[optional] != nil {
			t.Errorf("%s is on by default", optional)
		}
	}
	equal(t, objects.get(t, "Deployment/fieldgate", "spec", "replicas"), "2")
	equal(t, objects.get(t, "Provider/fieldgate", "spec", "url"), "https://fieldgate.own.svc/validate")
}

func TestBuiltInKindsWaitForTheirValue(t *testing.T) {
	const template, audit = "ConstraintTemplate/fieldgatekubernetes", "FieldgateKubernetes/fieldgate-kubernetes-audit"
	if objects, constraints := render(t, ""); objects[template] != nil || constraints[audit] != nil {
		t.Error("they are on by default")
	}
	objects, constraints := render(t, `validators: {kubernetes: {enabled: true, parameters: {clusterVersion: "1.40"}}}`)
	equal(t, objects.get(t, template, "spec", "crd", "spec", "names", "kind"), "FieldgateKubernetes")
	equal(t, constraints.get(t, "FieldgateKubernetes/fieldgate-kubernetes-deny-cluster", "spec", "parameters", "clusterVersion"), "1.40")
	if kinds := constraints.get(t, audit, "spec", "match", "kinds"); !strings.Contains(kinds, "Deployment") || strings.Contains(kinds, "Secret") {
		t.Errorf("want Deployments and no Secrets, got %s", kinds)
	}
}

func TestTheNearestParameterWins(t *testing.T) {
	_, constraints := render(t, `
parameters: {profile: strict, onFailure: allow}
validators:
  shoot:
    parameters: {profile: upstream}
    audit: {parameters: {reportWarnings: false, kubernetesVersion: "1.35.0"}}
`)
	equal(t, constraints.get(t, "FieldgateShoot/fieldgate-shoot-audit", "spec", "parameters"),
		"map[kubernetesVersion:1.35.0 onFailure:allow profile:upstream reportWarnings:false]")
	equal(t, constraints.get(t, "FieldgateShoot/fieldgate-shoot-warn", "spec", "parameters"), "map[onFailure:allow profile:upstream reportWarnings:true]")
	equal(t, constraints.get(t, "FieldgateKnative/fieldgate-knative-deny", "spec", "parameters"), "map[onFailure:allow profile:strict reportWarnings:false]")
}

func TestInsecureDefaultsAreReportedOnlyIfAskedFor(t *testing.T) {
	for values, want := range map[string]string{
		`{}`:                                    "map[exempt:[knative/insecure-default] reportWarnings:true]",
		`parameters: {exempt: [knative/ports]}`: "map[exempt:[knative/ports knative/insecure-default] reportWarnings:true]",
		`validators: {knative: {reportInsecureDefaults: true}}`:                                        "map[reportWarnings:true]",
		`validators: {knative: {reportInsecureDefaults: true, parameters: {exempt: [knative/ports]}}}`: "map[exempt:[knative/ports] reportWarnings:true]",
	} {
		_, constraints := render(t, values)
		equal(t, constraints.get(t, "FieldgateKnative/fieldgate-knative-audit", "spec", "parameters"), want)
		equal(t, constraints.get(t, "FieldgateKnative/fieldgate-knative-warn", "spec", "parameters"), want)
	}
}

func TestKnativesControllerIsOfItsNamespace(t *testing.T) {
	_, constraints := render(t, `validators: {knative: {namespace: serverless}}`)
	equal(t, constraints.get(t, "FieldgateKnative/fieldgate-knative-deny", "spec", "parameters", "controllers"), "[system:serviceaccount:serverless:controller]")
}

func TestWhatIsTurnedOffLeavesNoConstraintAndNoRight(t *testing.T) {
	objects, constraints := render(t, `
validators:
  customresource: {groups: []}
  eviction: {enabled: false}
  gardenlet: {enabled: false}
  knative: {enabled: false}
  shoot: {warn: {enabled: false}, deny: {enabled: false}}
excludedNamespaces: [kube-system]
extraConstraints:
- {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: FieldgateShoot, metadata: {name: mine}, spec: {}}
`)
	equal(t, fmt.Sprint(slices.Sorted(maps.Keys(constraints))),
		"[FieldgateCustomResource/fieldgate-customresource-audit FieldgateShoot/fieldgate-shoot-audit FieldgateShoot/mine]")
	equal(t, constraints.get(t, "FieldgateShoot/mine", "spec", "match", "excludedNamespaces"), "[own gatekeeper-system kube-system]")
	if objects["ConstraintTemplate/fieldgateknative"] != nil || strings.Contains(objects.get(t, "ClusterRole/fieldgate", "rules"), "configmaps") {
		t.Error("Knative's template or ConfigMaps are still there")
	}
}

func TestMistakesInTheValuesAreNamed(t *testing.T) {
	for values, want := range map[string]string{
		`replicaCount: 3`: "replicaCount",
		`validators: {customresource: {groups: ["*"]}}`:                                     "groups",
		`validators: {customresource: {groups: [""]}}`:                                      "groups",
		`validators: {shot: {enabled: true}}`:                                               "shot",
		`parameters: {onFailur: allow}`:                                                     `no parameter "onFailur"`,
		`parameters: {profile: lax}`:                                                        "/parameters/profile",
		`validators: {shoot: {parameters: {kubernetesVersion: 1.30}}}`:                      "/parameters/kubernetesVersion",
		`validators: {eviction: {deny: {parameters: {clockToleranceSeconds: -1}}}}`:         "/parameters/clockToleranceSeconds",
		`validators: {shoot: {match: {kinds: [{apiGroups: ["*"], kinds: [Shoot]}]}}}`:       "/match/kinds",
		`validators: {shoot: {deny: {match: {namespaces: []}}}}`:                            "/match/namespaces",
		`validators: {shoot: {match: {scope: "*"}}}`:                                        "scope",
		`gatekeeper: {clientCA: ca.crt}`:                                                    "/gatekeeper/clientCA",
		`statusWebhook: {enabled: true}`:                                                    "needs statusWebhook.resources",
		`statusWebhook: {resources: [{group: example.com, resource: "*"}]}`:                 "resource",
		`extraConstraints: [{apiVersion: v1, kind: FieldgateOven, metadata: {}, spec: {}}]`: "not the kind of an enabled validator",
	} {
		if _, err := helm(t, values, "template", "release"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", values, err, want)
		}
	}
}

func TestTheAPIServerAcceptsTheOptionalParts(t *testing.T) {
	objects, _ := render(t, `
autoscaling: {enabled: true}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
tls: {mode: certManager}
statusWebhook: {enabled: true, injectCA: false, resources: [{group: core.gardener.cloud, resource: shoots}]}
candidateCRDs: {configMaps: []}
podDisruptionBudget: {maxUnavailable: 50%}
podSecurityContext: {runAsUser: null, runAsGroup: null}
networkPolicy: {extraClients: [{ipBlock: {cidr: 192.0.2.0/24}}], metricsClients: []}
image: {digest: "sha256:0000000000000000000000000000000000000000000000000000000000000000"}
imagePullSecrets: [{name: registry}]
tolerations: [{operator: Exists}]
priorityClassName: high
podLabels: {team: platform}
podAnnotations: {note: text}
extraArgs: [--deadline=500ms]
resources: {limits: null}
`)
	equal(t, objects.get(t, "Deployment/fieldgate", "spec", "replicas"), "<nil>")
	equal(t, objects.get(t, "Deployment/fieldgate", "spec", "template", "spec", "priorityClassName"), "high")
	equal(t, objects.get(t, "Certificate/fieldgate", "spec", "dnsNames"), "[fieldgate.own.svc]")
	equal(t, objects.get(t, "Certificate/fieldgate", "spec", "issuerRef", "name"), objects.get(t, "Issuer/fieldgate", "metadata", "name"))
	equal(t, objects.get(t, "ServiceMonitor/fieldgate", "metadata", "labels", "release"), "prometheus")

	c := cluster.New(t, cluster.Options{})
	own := cluster.Ref("v1", "Namespace", "", "own")
	own.SetLabels(map[string]string{"pod-security.kubernetes.io/warn": "restricted"})
	must(t, c.Apply(t.Context(), own))
	for name, object := range objects {
		if group := object.GroupVersionKind().Group; strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
			continue
		}
		// The server warns of unknown fields, and of pods that the profile refuses.
		if outcome := c.DryRun(t.Context(), object); outcome.Err != nil || len(outcome.Warnings) > 0 {
			t.Errorf("%s: %v %q", name, outcome.Err, outcome.Warnings)
		}
	}
	t.Run("and an install there is refused", func(t *testing.T) { testAMissingOrOldGatekeeperIsRefused(t, c) })
}

func testAMissingOrOldGatekeeperIsRefused(t *testing.T, c *cluster.Cluster) {
	refused := func(want string) {
		if _, err := c.Helm(t.Context(), "", "install", "fieldgate", "chart", "--namespace=own"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	refused("Gatekeeper is not installed")
	// Up to 3.20, a Provider has no status.
	must(t, c.ApplyYAML(t.Context(), cluster.LooseCRD("externaldata.gatekeeper.sh/v1beta1", "Provider", "providers")))
	refused("needs Gatekeeper 3.22 or later")
}

func TestWaiversReachTheConstraintsOfTheirRules(t *testing.T) {
	_, constraints := render(t, `
version: 1
waivers:
- {rule: shoot/region, reason: a, until: 2027-03-31}
- {rule: "*/unknown-field", reason: b}
validators: {shoot: {deny: {parameters: {waivers: [{rule: shoot/dns, reason: c}]}}}}`)
	const region, unknown = "map[reason:a rule:shoot/region until:2027-03-31]", "map[reason:b rule:*/unknown-field]"
	for name, want := range map[string]string{
		"FieldgateShoot/fieldgate-shoot-audit":    "[" + region + " " + unknown + "]",
		"FieldgateShoot/fieldgate-shoot-deny":     "[map[reason:c rule:shoot/dns] " + region + " " + unknown + "]",
		"FieldgateKnative/fieldgate-knative-warn": "[" + unknown + "]",
	} {
		equal(t, constraints.get(t, name, "spec", "parameters", "waivers"), want)
	}
	for values, want := range map[string]string{"waivers: [{rule: a/b}]": "reason", "waivers: [{rule: a/b, reason: r, naming: x}]": "naming"} {
		if _, err := helm(t, values, "template", "release"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", values, err)
		}
	}
}
