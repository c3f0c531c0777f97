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
