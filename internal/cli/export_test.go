package cli

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAnExportJudgesAsItsCluster(t *testing.T) {
	c := newFakeCluster(t)
	c.serve(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", "customresourcedefinitions", strings.NewReplacer(
		"metadata: {", "metadata: {uid: '1', annotations: {note: hunter2}, managedFields: [{manager: hunter2}], ",
		"grams: {", "description: {type: string, maxLength: 3}\n              grams: {description: hunter2, ",
		"  scope:", "  conversion: {strategy: Webhook, webhook: {clientConfig: {url: 'https://example.com/hunter2'}}}\n  scope:",
	).Replace(loafCRD))
	c.serve(t, "serving.knative.dev/v1", "Service", "services")
	c.serve(t, "v1", "ConfigMap", "configmaps", strings.NewReplacer(
		"namespace: knative-serving", "namespace: serving, annotations: {note: hunter2}",
		"data: {", "data: {_example: hunter2, password: hunter2, ",
	).Replace(nodeSelectorsEnabled))

	export := c.run(t, "export --knative-namespace serving")
	if export.status != 0 || strings.Count(export.stdout, "\n") != 2 || strings.Contains(export.stdout, "hunter2") || slices.Contains(c.requested, "secrets") {
		t.Fatalf("got %+v after requesting %q", export, c.requested)
	}
	inFolder(t, map[string]string{
		"cluster.yaml": export.stdout,
		"app.yaml":     documents(loaf("name: heavy", "grams: 1000"), loaf("name: wordy", "description: crusty"), knativeService),
	})
	runCommand(t, "", "check", "app.yaml", "--with", "cluster.yaml", "-o", "json").
		wantVerdicts(t, 1, "heavy invalid spec.grams", "wordy invalid spec.description", "web valid")

	if only := c.run(t, "export --validator customresource").stdout; strings.Count(only, "\n") != 1 {
		t.Errorf("got %s", only)
	}
	c.run(t, "export --validator knativ").wantText(t, 2, `did you mean "knative"`)
	c.refuse = refusing("/config-defaults", http.StatusForbidden)
	c.run(t, "export --knative-namespace serving").wantText(t, 2, "loaves.bakery.example", "config-features", "cannot export configmaps/serving/config-defaults")
}

func TestTheExportOfAnEmptyClusterIsUsable(t *testing.T) {
	export := newFakeCluster(t).run(t, "export")
	export.wantText(t, 0, "the cluster has no object")
	inFolder(t, map[string]string{"cluster.jsonl": export.stdout})
	runCommand(t, knativeService, "check", "--with", "cluster.jsonl").wantText(t, 1, "nodeSelector", "--with: found no object")
}

func TestSettingsThatWereNotLoadedAreNotedOnce(t *testing.T) {
	services := documents(knativeService, strings.Replace(knativeService, "name: web", "name: other", 1), nodeSelectorsEnabled)
	notes := runCommand(t, services, "check", "-o", "json").report(t).Notes
	if len(notes) != 1 || !strings.HasPrefix(notes[0], "no ConfigMap config-autoscaler or config-defaults was loaded") {
		t.Errorf("got %q", notes)
	}
}

func TestSettingsThatNoServerWouldStoreGiveNoVerdict(t *testing.T) {
	inFolder(t, map[string]string{"features.yaml": strings.Replace(nodeSelectorsEnabled, "enabled", "true", 1)})
	runCommand(t, knativeService, "check", "--with", "features.yaml").
		wantText(t, 2, "features.yaml:1", "put each value in quotes", "Service shop/web", "config-features cannot be used")
}

func TestACandidateMayBeAnyRelatedObject(t *testing.T) {
	c := newFakeCluster(t)
	c.serve(t, "serving.knative.dev/v1", "Service", "services", knativeService)
	c.serve(t, "v1", "ConfigMap", "configmaps", nodeSelectorsEnabled)
	inFolder(t, map[string]string{"next.yaml": strings.Replace(nodeSelectorsEnabled, "enabled", "disabled", 1)})
	c.run(t, "audit -o json --candidate next.yaml").wantVerdicts(t, 1, "config-features valid", "web +invalid +spec.template.spec.nodeSelector")
	c.run(t, "audit -o json --with next.yaml").wantVerdicts(t, 1, "config-features valid", "web invalid spec.template.spec.nodeSelector")
}

func TestCommandsSignInAsKubectlDoes(t *testing.T) {
	c := newFakeCluster(t)
	server := httptest.NewTLSServer(c)
	defer server.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`)) + ".e30"
	inFolder(t, map[string]string{"kubeconfig": fmt.Sprintf(`
current-context: a
contexts: [{name: a, context: {cluster: a, user: a}}]
clusters: [{name: a, cluster: {server: %q, certificate-authority-data: %s}}]
users: [{name: a, user: {auth-provider: {name: oidc, config: {idp-issuer-url: %[1]q, client-id: a, id-token: %[3]s}}}}]
`, server.URL, base64.StdEncoding.EncodeToString(authority), token)})

	for _, command := range []string{"audit", "report", "doctor", "export"} {
		var signed []string
		c.refuse = func(r *http.Request) *metav1.Status {
			signed = append(signed, r.Header.Get("Authorization")+" "+r.Header.Get("Impersonate-User")+" "+r.Header.Get("Impersonate-Group"))
			return nil
		}
		outcome := runCommand(t, "", command, "--kubeconfig", "kubeconfig", "--as", "auditor", "--as-group", "readers")
		if !slices.Equal(slices.Compact(signed), []string{"Bearer " + token + " auditor readers"}) {
			t.Errorf("%s sent %q: %+v", command, signed, outcome)
		}
	}
}
