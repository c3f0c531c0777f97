package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// street has a good and a bad loaf in each of the namespaces a, b and c, a ConfigMap in a, and nothing in d.
func street(t testing.TB) *fakeCluster {
	t.Helper()
	c := bakery(t)
	var loaves, namespaces []string
	for _, name := range []string{"a", "b", "c"} {
		loaves = append(loaves, loaf("name: good-"+name+", namespace: "+name, "grams: 1"), loaf("name: bad-"+name+", namespace: "+name, "grams: 1000"))
	}
	for name, labels := range map[string]string{"a": "team: rye", "b": "team: rye", "c": "", "d": "team: Rye"} {
		namespaces = append(namespaces, fmt.Sprintf("metadata: {name: %s, labels: {%s}}", name, labels))
	}
	c.serve(t, "bakery.example/v1", "Loaf", "loaves", loaves...)
	c.serve(t, "v1", "Namespace", "namespaces", namespaces...)
	c.serve(t, "v1", "ConfigMap", "configmaps", "metadata: {name: plain, namespace: a}")
	return c
}

func TestAuditChoosesNamespacesAndKinds(t *testing.T) {
	c := street(t)
	a, b := []string{"good-a valid", "bad-a invalid spec.grams"}, []string{"good-b valid", "bad-b invalid spec.grams"}
	for _, flags := range []string{"-n a,b", "-n b -n a -n b", "--namespace-selector team=rye", "-n a,b,c --namespace-selector team"} {
		c.run(t, "audit -o json "+flags).wantVerdicts(t, 1, slices.Concat(a, b)...)
	}
	for _, kind := range []string{"Loaf", "loaf.bakery.example", "loaves"} {
		c.requested = nil
		if c.run(t, "audit -o json -n a --kind "+kind).wantVerdicts(t, 1, a...); slices.Contains(c.requested, "configmaps") {
			t.Errorf("%s: requested %q", kind, c.requested)
		}
	}
	c.run(t, "audit -o json -n a --exit-zero").wantVerdicts(t, 0, a...)
}

func TestManyNamespacesAreListedAtOnceIfThatIsAllowed(t *testing.T) {
	c, names := street(t), []string{"a"}
	for i := range 11 {
		names = append(names, fmt.Sprint("n", i))
	}
	var namespaces []string
	for _, name := range names {
		namespaces = append(namespaces, "metadata: {name: "+name+"}")
	}
	c.serve(t, "v1", "Namespace", "namespaces", namespaces...)
	for forbidden, requests := range map[string]int{"/nothing": 2, "/v1/loaves": 1 + len(names)} {
		c.refuse, c.requested = refusing(forbidden, http.StatusForbidden), nil
		c.run(t, "audit -o json -n "+strings.Join(names, ",")).wantVerdicts(t, 1, "good-a valid", "bad-a invalid spec.grams")
		if got := strings.Count(fmt.Sprint(c.requested), "loaves"); got != requests {
			t.Errorf("with %s forbidden: %d requests, want %d", forbidden, got, requests)
		}
	}
}

func TestAChoiceOfNothingDoesNotLookClean(t *testing.T) {
	c := street(t)
	for flags, want := range map[string]string{
		"-n a,typo":                               `no namespace "typo"`,
		"-n a,":                                   "empty item",
		"--namespace-selector team=typo":          "no namespace matches team=typo",
		"--namespace-selector team=(":             "--namespace-selector: ",
		"--kind Laof":                             `did you mean "Loaf"?`,
		"--kind Secret":                           `no kind "Secret"`,
		"--kind Deployment --exit-zero":           "built-in kinds need --validator kubernetes",
		"--publish":                               "install the OpenReports CRDs",
		"--publish-as x":                          "needs --publish",
		"--publish --write-waivers w.yaml":        "every error as waived",
		"--split-by-label team":                   "needs --output-dir",
		"--output-dir out --split-by-label a=b":   "not the key of a label",
		"--output-dir " + c.kubeconfig + "/below": "--output-dir: ",
	} {
		c.run(t, "audit "+flags).wantText(t, 2, want)
	}
}

const publishedLoaves = `{"info": {"title": "Kubernetes CRD Swagger"}, "components": {"schemas": {"example.bakery.v1.Loaf": {
  "type": "object", "x-kubernetes-group-version-kind": [{"group": "bakery.example", "version": "v1", "kind": "Loaf"}],
  "properties": {"metadata": {"allOf": [{"$ref": "#/components/schemas/ObjectMeta"}]},
    "spec": {"type": "object", "properties": {"grams": {"type": "integer", "maximum": 900}}}}}}}}`

func TestAuditWithNamespaceRightsOnly(t *testing.T) {
	c := street(t)
	c.serve(t, "serving.knative.dev/v1", "Service", "services")
	c.serve(t, "mill.example/v1", "Sack", "sacks")
	c.documents = map[string]json.RawMessage{
		"/openapi/v3":                        []byte(`{"paths": {"apis/bakery.example/v1": {"serverRelativeURL": "/openapi/v3/apis/bakery.example/v1"}}}`),
		"/openapi/v3/apis/bakery.example/v1": []byte(publishedLoaves),
	}
	down := "nothing"
	c.refuse = func(r *http.Request) *metav1.Status {
		isOwn := strings.Contains(r.URL.Path, "/namespaces/a/") && !strings.HasSuffix(r.URL.Path, "/services")
		if strings.HasSuffix(r.URL.Path, down) {
			return &metav1.Status{Code: http.StatusInternalServerError, Message: "it is down"}
		}
		if !isOwn && (strings.Contains(r.URL.Path, "/namespaces") || c.isList(r)) {
			return &metav1.Status{Code: http.StatusForbidden, Message: "forbidden"}
		}
		return nil
	}
	c.run(t, "audit -n a -o json").wantVerdicts(t, 1, "good-a valid", "bad-a invalid spec.grams")
	c.run(t, "audit -n a").wantText(t, 1, "; 2 kinds not seen", "schemas come from the cluster's OpenAPI", "no schema for them: Sack.mill.example",
		"you may not list them (1 of 3 kinds): Service.serving.knative.dev")
	c.run(t, "audit -n a,b").wantText(t, 2, "none of the judged kinds in the namespace b", "Loaf.bakery.example (in b)")
	c.run(t, "audit -n a --kind Service").wantText(t, 2, "cannot list this kind")
	c.run(t, "audit -n a --fail-on skipped").wantText(t, 2, "cannot list this kind")
	c.run(t, "audit").wantText(t, 2, "name them with -n")
	for path, want := range map[string]string{
		"/openapi/v3": "reading the OpenAPI in their place", "/openapi/v3/apis/bakery.example/v1": "reading the OpenAPI of bakery.example/v1", "/loaves": "it is down",
	} {
		down = path
		c.run(t, "audit -n a").wantText(t, 2, want)
	}
}

// reportsIn gives the verdicts and the number of skipped objects in each file.
func reportsIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	reports := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		report := commandOutcome{stdout: string(text)}.report(t)
		reports[file.Name()] = fmt.Sprint(report.verdicts(), report.Summary.Skipped)
	}
	return reports
}

func TestAuditWritesAReportForEachTeam(t *testing.T) {
	c := street(t)
	verdicts := func(name string) string { return fmt.Sprintf("good-%s valid bad-%[1]s invalid spec.grams", name) }
	for flags, want := range map[string]map[string]string{
		"": {
			"a.json": "[" + verdicts("a") + "] 1", "b.json": "[" + verdicts("b") + "] 0", "c.json": "[" + verdicts("c") + "] 0",
			"d.json": "[] 0", "_cluster.json": "[] 0",
		},
		"-n b,d": {"b.json": "[" + verdicts("b") + "] 0", "d.json": "[] 0"},
		"--split-by-label team": {
			"Rye.json": "[] 0", "rye~2.json": "[" + verdicts("a") + " " + verdicts("b") + "] 1",
			"_unlabelled.json": "[" + verdicts("c") + "] 0", "_cluster.json": "[] 0",
		},
	} {
		folder := filepath.Join(t.TempDir(), "new")
		c.run(t, "audit -o json --output-dir "+folder+" "+flags).wantText(t, 1, "Loaf b/bad-b", fmt.Sprint(": ", len(want)))
		if got := reportsIn(t, folder); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
}

func TestEveryTeamsReportHasTheGapsThatConcernIt(t *testing.T) {
	c := street(t)
	for forbidden, want := range map[string][2]string{
		"/loaves":              {"[unchecked] 1", "[unchecked] 0"},
		"/namespaces/a/loaves": {"[unchecked] 1", "[] 0"},
	} {
		folder := t.TempDir()
		c.refuse = refusing(forbidden, http.StatusForbidden)
		c.run(t, "audit -n a,d -o json --output-dir "+folder).wantText(t, 2, "cannot list this kind")
		if got := reportsIn(t, folder); got["a.json"] != want[0] || got["d.json"] != want[1] {
			t.Errorf("%s: got %q", forbidden, got)
		}
	}
	folder := t.TempDir()
	c.serve(t, "serving.knative.dev/v1", "Service", "services")
	c.refuse = refusing("/config-features", http.StatusForbidden)
	c.run(t, "audit -o json --output-dir "+folder).wantText(t, 2, "this ConfigMap cannot be read")
	if got := reportsIn(t, folder); got["d.json"] != "[config-features unchecked] 0" || got["knative-serving.json"] != "" {
		t.Errorf("got %q", got)
	}
}

func TestPublishingKeepsWhatRestsOnObjectsThatMayNotBeListed(t *testing.T) {
	c := street(t)
	c.serve(t, "core.gardener.cloud/v1beta1", "Shoot", "shoots")
	c.serve(t, "core.gardener.cloud/v1beta1", "CloudProfile", "cloudprofiles")
	c.serve(t, "openreports.io/v1alpha1", "ClusterReport", "clusterreports")
	c.serve(t, "openreports.io/v1alpha1", "Report", "reports", `
apiVersion: openreports.io/v1alpha1
kind: Report
metadata: {name: fieldgate, namespace: d, resourceVersion: "1"}
results:
- {policy: shoot/offered-region, category: shoot, result: fail, properties: {resultID: x},
   resources: [{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, namespace: d, name: web}]}`)
	c.run(t, "audit --publish -n d --kind Shoot").wantText(t, 0, "1 deleted")
	c.refuse = refusing("/cloudprofiles", http.StatusForbidden)
	c.run(t, "audit --publish -n d --kind Shoot").wantText(t, 0, "0 deleted", "did not check them: 1")
}
