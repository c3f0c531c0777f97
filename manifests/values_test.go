//go:build e2e

package manifests

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/test/cluster"
)

func TestAMatchNarrowsAndNeverUndoesTheOptIn(t *testing.T) {
	_, constraints := render(t, `
validators:
  gardenlet:
    match:
      kinds: [{apiGroups: [seedmanagement.gardener.cloud], kinds: [Gardenlet]}]
      excludedNamespaces: [sandbox-*]
    deny:
      match: {namespaces: [garden], namespaceSelector: {matchLabels: {fieldgate.dev/enforce: warn}}}`)
	const kinds = "kinds:[map[apiGroups:[seedmanagement.gardener.cloud] kinds:[Gardenlet]]]"
	equal(t, constraints.get(t, "FieldgateGardenlet/fieldgate-gardenlet-audit", "spec", "match"), "map[excludedNamespaces:[sandbox-*] "+kinds+"]")
	equal(t, constraints.get(t, "FieldgateGardenlet/fieldgate-gardenlet-deny", "spec", "match"),
		"map[excludedNamespaces:[own gatekeeper-system sandbox-*] "+kinds+
			" namespaceSelector:map[matchExpressions:[map[key:fieldgate.dev/enforce operator:In values:[warn]]] matchLabels:map[fieldgate.dev/enforce:deny]]"+
			" namespaces:[garden] scope:Namespaced]")
	equal(t, constraints.get(t, "FieldgateGardenlet/fieldgate-gardenlet-warn", "spec", "match", "namespaces"), "<nil>")
}

func TestCRDsAreFollowedUnlessAValueSaysOtherwise(t *testing.T) {
	for values, want := range map[string]bool{
		"{}":                  true,
		"{followCRDs: false}": false,
		"{audit: {match: {kinds: [{apiGroups: [example.com], kinds: [Oven]}]}}}": false,
	} {
		objects, constraints := render(t, "validators: {customresource: "+values+"}")
		const audit = "fieldgate-customresource-audit"
		for what, got := range map[string]bool{
			"the annotation": len(constraints["FieldgateCustomResource/"+audit].GetAnnotations()) > 0,
			"the right":      strings.Contains(objects.get(t, "ClusterRole/fieldgate", "rules"), audit),
			"the flag":       strings.Contains(objects.get(t, "Deployment/fieldgate", "spec"), audit),
		} {
			if got != want {
				t.Errorf("%s: %s is there: %t", values, what, got)
			}
		}
	}
}

func TestAnExtraConstraintKeepsTheNamespacesThatItNames(t *testing.T) {
	const guard = "own gatekeeper-system"
	values, wanted := "excludedNamespaces: [kube-system, legacy]\nextraConstraints:\n", map[string]string{}
	for name, c := range map[string]struct{ spec, excluded string }{
		"named":    {`{match: {namespaces: [kube-system, own]}}`, guard + " legacy"},
		"selected": {`{match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: legacy}}}}`, guard + " kube-system"},
		"among":    {`{match: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [legacy, kube-system]}]}}}`, guard},
		"dryrun":   {`{enforcementAction: dryrun}`, guard},
		"audit":    {`{enforcementAction: scoped, scopedEnforcementActions: [{action: deny, enforcementPoints: [{name: audit.gatekeeper.sh}]}]}`, guard},
		"warn":     {`{enforcementAction: scoped, scopedEnforcementActions: [{action: warn, enforcementPoints: [{name: "*"}]}]}`, guard + " kube-system legacy"},
		"deny":     {`{match: {excludedNamespaces: [mine]}}`, guard + " kube-system legacy mine"},
	} {
		values += "- {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: FieldgateShoot, metadata: {name: " + name + "}, spec: " + c.spec + "}\n"
		wanted[name] = c.excluded
	}
	_, constraints := render(t, values)
	for name, excluded := range wanted {
		equal(t, name+constraints.get(t, "FieldgateShoot/"+name, "spec", "match", "excludedNamespaces"), name+"["+excluded+"]")
	}
}

func TestTheJobsTakeResourcesLabelsAndAnnotations(t *testing.T) {
	objects, _ := render(t, `jobs: {resources: {limits: {cpu: 1}}, labels: {team: platform}, annotations: {owner: ann, helm.sh/hook: test}}`)
	for job, hook := range map[string]string{"Job/fieldgate-apply-constraints": "post-install,post-upgrade,post-rollback", "Job/fieldgate-remove-constraints": "pre-delete"} {
		equal(t, objects.get(t, job, "metadata", "labels", "team"), "platform")
		equal(t, objects.get(t, job, "metadata", "annotations", "owner"), "ann")
		equal(t, objects.get(t, job, "metadata", "annotations", "helm.sh/hook"), hook)
		equal(t, objects.get(t, job, "spec", "template", "metadata", "labels", "team"), "platform")
		equal(t, objects.get(t, job, "spec", "template", "metadata", "annotations", "owner"), "ann")
		if pod := objects.get(t, job, "spec", "template", "spec"); !strings.Contains(pod, "limits:map[cpu:1 memory:128Mi]") {
			t.Errorf("%s: %s", job, pod)
		}
	}
}

func TestThePrometheusRuleHasTheDocumentedAlerts(t *testing.T) {
	objects, _ := render(t, `prometheusRule: {enabled: true, labels: {release: prometheus}}`)
	equal(t, objects.get(t, "PrometheusRule/fieldgate", "metadata", "labels", "release"), "prometheus")
	rules := objects.get(t, "PrometheusRule/fieldgate", "spec", "groups")
	page, err := os.ReadFile(cluster.Path("docs", "operations.md"))
	must(t, err)
	documented := strings.Split(string(regexp.MustCompile("(?s)```promql\n(.*?)\n```").FindSubmatch(page)[1]), "\n")
	for _, expression := range documented {
		if !strings.Contains(rules, "expr:"+expression+" for:") {
			t.Errorf("no alert on %s", expression)
		}
	}
	if alerts := strings.Count(rules, "alert:"); alerts != len(documented) {
		t.Errorf("%d alerts, and %d are documented", alerts, len(documented))
	}
}

func TestTheTwoRemotePartsMakeUpTheWholeChart(t *testing.T) {
	const values = `
autoscaling: {enabled: true}
serviceMonitor: {enabled: true}
prometheusRule: {enabled: true}
tls: {mode: certManager}
gatekeeper: {url: "https://gatekeeper.example.com/v1/admit"}
statusWebhook: {enabled: true, resources: [{group: core.gardener.cloud, resource: shoots}]}
`
	part := func(name string) byName {
		text, err := helm(t, values, "template", "release", "--set=remote.part="+name)
		must(t, err)
		return parse(t, text)
	}
	policies, workloads := part("policies"), part("workloads")
	for name, object := range policies {
		if !slices.Contains([]string{"", "rbac.authorization.k8s.io", "admissionregistration.k8s.io", "templates.gatekeeper.sh", "externaldata.gatekeeper.sh"}, object.GroupVersionKind().Group) {
			t.Errorf("a garden would get %s", name)
		}
		if workloads[name] != nil && object.GetKind() != "ServiceAccount" {
			t.Errorf("both have %s", name)
		}
	}
	maps.Copy(policies, workloads)
	equal(t, strings.Join(slices.Sorted(maps.Keys(policies)), " "), strings.Join(slices.Sorted(maps.Keys(part(""))), " "))
}
