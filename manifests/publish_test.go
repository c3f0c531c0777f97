//go:build e2e

package manifests

import (
	"strings"
	"testing"
)

func TestPublishingWaitsForItsValue(t *testing.T) {
	// The second is what an upgrade that reuses an earlier release's values has.
	for _, values := range []string{"", "publish: null"} {
		objects, _ := render(t, values)
		for name := range objects {
			if strings.HasSuffix(name, "/fieldgate-audit") || strings.HasSuffix(name, "/fieldgate-reports-view") {
				t.Errorf("%q gives %s", values, name)
			}
		}
	}
}

func TestTheCronJobTakesTheChartsSettings(t *testing.T) {
	objects, _ := render(t, `
parameters: {profile: strict, unknownFields: error, onFailure: allow}
waivers: [{rule: shoot/region, reason: a}]
validators: {knative: {namespace: serverless}}
publish:
  enabled: true
  viewers: false
  groups: [example.com]
  config: {kind: [Shoot], set: {profile: upstream}, waivers: [{rule: shoot/dns, reason: b}]}`)
	equal(t, objects.get(t, "ConfigMap/fieldgate-audit", "data", "config.yaml"), `kind:
- Shoot
knativeNamespace: serverless
set:
  profile: upstream
  unknownFields: error
version: 1
waivers:
- reason: a
  rule: shoot/region
- reason: b
  rule: shoot/dns`)
	if rules := objects.get(t, "ClusterRole/fieldgate-audit", "rules"); !strings.Contains(rules, "apiGroups:[example.com gateway.networking.k8s.io] resources:[*]") {
		t.Errorf("got %s", rules)
	}
	if objects["ClusterRole/fieldgate-reports-view"] != nil {
		t.Error("viewers may read Reports")
	}
	if _, err := helm(t, `publish: {enabled: true, groups: ["*"]}`, "template", "release"); err == nil {
		t.Error("a wildcard, which would include Secrets, is accepted")
	}
}

func TestARemoteCronJobAuditsTheJudgedCluster(t *testing.T) {
	part := func(name string) byName {
		text, err := helm(t, "publish: {enabled: true}", "template", "release", "--set=remote.part="+name)
		must(t, err)
		return parse(t, text)
	}
	judged, host := part("policies"), part("workloads")
	for name, isInHost := range map[string]bool{
		"CronJob/fieldgate-audit": true, "ConfigMap/fieldgate-audit": true,
		"ClusterRole/fieldgate-audit": false, "ClusterRoleBinding/fieldgate-audit": false, "ClusterRole/fieldgate-reports-view": false,
	} {
		if (host[name] != nil) != isInHost || (judged[name] != nil) == isInHost {
			t.Errorf("%s is in the wrong cluster", name)
		}
	}
	job := host.get(t, "CronJob/fieldgate-audit", "spec")
	for _, want := range []string{"--kubeconfig=/etc/fieldgate/remote/kubeconfig", "mountPath:/etc/fieldgate/remote ", "secretName:fieldgate-audit-kubeconfig"} {
		if !strings.Contains(job, want) {
			t.Errorf("no %q in %s", want, job)
		}
	}
}
