//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"

	"github.com/fieldgate/fieldgate/test/cluster"
)

// publishedReports are by "NAMESPACE/NAME". A ClusterReport has no namespace.
func publishedReports(t *testing.T) map[string]*openreports.Report {
	t.Helper()
	reports := map[string]*openreports.Report{}
	for _, kind := range []string{"Report", "ClusterReport"} {
		objects, err := shared.List(t.Context(), "openreports.io/v1alpha1", kind, "")
		must(t, err)
		for _, object := range objects {
			reports[object.GetNamespace()+"/"+object.GetName()], err = cluster.As[openreports.Report](&object)
			must(t, err)
		}
	}
	return reports
}

// wantReports gives each Report's results as "STATUS NAME-OR-KIND FIELD".
func wantReports(t *testing.T, want map[string][]string) {
	t.Helper()
	got := map[string][]string{}
	for name, report := range publishedReports(t) {
		got[name] = nil
		for _, result := range report.Results {
			subject := ""
			for _, object := range result.Subjects {
				if subject = object.Name; subject == "" {
					subject = object.Kind
				}
			}
			got[name] = append(got[name], strings.TrimSpace(fmt.Sprint(result.Result, " ", subject, " ", result.Properties["field"])))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

// publishes runs audit --publish, and wants this status and these texts.
func publishes(t *testing.T, flags string, status int, texts ...string) {
	t.Helper()
	stdout, stderr, got := fieldgate(t, append([]string{"audit", "--publish"}, strings.Fields(flags)...)...)
	if err := mentions([]string{stdout + stderr}, texts); err != nil || got != status {
		t.Fatalf("%s: got status %d, want %d and %q:\n%s%s", flags, got, status, texts, stdout[max(0, len(stdout)-3000):], stderr)
	}
}

func namedSized(kind, namespace, name string, size int) string {
	return fmt.Sprintf("---\napiVersion: e2e.fieldgate.dev/v1\nkind: %s\nmetadata: {name: %s, namespace: %q, labels: {name: %[2]s}}\nspec: {size: %[4]d}\n", kind, name, namespace, size)
}

// grant gives a user rules in a namespace, or with "" in the whole cluster. They take effect a moment later.
func grant(t *testing.T, user, namespace, rules string) {
	t.Helper()
	kind := "Role"
	if namespace == "" {
		kind = "ClusterRole"
	}
	apply(t, fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: %[1]s
metadata: {name: %[2]s, namespace: %[3]q}
rules: %[4]s
---
apiVersion: rbac.authorization.k8s.io/v1
kind: %[1]sBinding
metadata: {name: %[2]s, namespace: %[3]q}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %[1]s, name: %[2]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: %[2]s}]
`, kind, user, namespace, rules))
}

// awaitRight waits until the API server lets a user list a resource.
func awaitRight(t *testing.T, user, path string) {
	t.Helper()
	eventually(t, func() error {
		return shared.REST.Get().AbsPath(path).SetHeader("Impersonate-User", user).Do(t.Context()).Error()
	})
}

// An audit sees a whole cluster, so these get one of their own.
func TestFindingsReachTheTeams(t *testing.T) {
	onOwnCluster(t, cluster.Options{})
	t.Run("as Reports", testPublishing)
	t.Run("from the chart's CronJob", testTheChartsCronJob)
	t.Run("with namespace rights only", testNamespaceRights)
	t.Run("by the OpenAPI, on mutants", testOpenAPIOnMutants)
	t.Run("by the OpenAPI, on real CRDs", testOpenAPIOnRealCRDs)
}

func testPublishing(t *testing.T) {
	ctx := t.Context()
	publishes(t, "", 2, "does not serve reports of openreports.io/v1alpha1", "install the OpenReports CRDs")
	must(t, shared.InstallOpenReports(ctx))

	racks := func(maxSize int) string {
		return strings.Replace(sizedCRD("Rack", maxSize), "Namespaced", "Cluster", 1)
	}
	apply(t, sizedCRD("Gadget", 100)+"---"+sizedCRD("Widget", 100)+"---"+racks(100))
	for _, name := range []string{"shop", "mill"} {
		must(t, shared.Apply(ctx, cluster.Ref("v1", "Namespace", "", name)))
	}
	apply(t, namedSized("Gadget", "shop", "small", 5)+namedSized("Gadget", "shop", "large", 50)+namedSized("Widget", "shop", "wide", 50)+
		namedSized("Gadget", "mill", "old", 50)+namedSized("Rack", "", "tall", 50))
	apply(t, sizedCRD("Gadget", 10)+"---"+sizedCRD("Widget", 10)+"---"+racks(10))

	today := map[string][]string{
		"/fieldgate":     {"fail tall spec.size"},
		"shop/fieldgate": {"fail large spec.size", "fail wide spec.size"},
		"mill/fieldgate": {"fail old spec.size"},
	}
	with := func(changes map[string][]string) map[string][]string {
		all := maps.Clone(today)
		maps.Copy(all, changes)
		return all
	}
	publishes(t, "", 1, "3 written, 0 deleted, 0 unchanged", "1 valid, 4 invalid")
	wantReports(t, today)

	t.Log("a run that changes nothing writes nothing, however little it looks at")
	grant(t, "reader", "", `[{apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]`)
	awaitRight(t, "reader", "/api/v1/configmaps")
	for flags, status := range map[string]int{"": 1, "--exit-zero": 0, "-n shop": 1, "--kind Widget": 1, "-l name=small": 0, "--validator knative": 0} {
		publishes(t, flags+" --as reader", status, "0 written, 0 deleted")
	}

	t.Log("a waived finding is skip, and one who may not write is told")
	waivers := "--waivers " + inTempFile(t, "{version: 1, waivers: [{rule: customresource/schema, namespace: mill, reason: soon gone}]}")
	publishes(t, waivers+" --as reader --exit-zero", 2, "--publish: mill: ", "forbidden")
	publishes(t, waivers, 1, "1 written")
	wantReports(t, with(map[string][]string{"mill/fieldgate": {"skip old spec.size"}}))
	publishes(t, "", 1, "1 written")

	t.Log("a kind that cannot be listed keeps its results")
	grant(t, "partial", "", `[{apiGroups: ["", apiextensions.k8s.io, lifecycle.k8s.io, openreports.io], resources: ["*"], verbs: ["*"]},
        {apiGroups: [e2e.fieldgate.dev], resources: [widgets, racks], verbs: [list]}]`)
	awaitRight(t, "partial", "/api/v1/configmaps")
	before := publishedReports(t)
	publishes(t, "--as partial", 2, "did not check them: 2")
	wantReports(t, with(map[string][]string{"/fieldgate": {"fail tall spec.size", "error Gadget"}}))
	publishes(t, "", 1, "1 written")
	if after := publishedReports(t); after["shop/fieldgate"].ResourceVersion != before["shop/fieldgate"].ResourceVersion ||
		!cmp.Equal(after["/fieldgate"].Results, before["/fieldgate"].Results) {
		t.Errorf("got %+v, want %+v", after, before)
	}

	t.Log("a what-if is kept apart")
	publishes(t, "-n shop --kind Gadget --candidate-crds "+inTempFile(t, sizedCRD("Gadget", 1)), 1, "fieldgate-what-if: 1 written")
	wantReports(t, with(map[string][]string{"shop/fieldgate-what-if": {"fail large spec.size", "fail small spec.size"}}))
	whatIf := publishedReports(t)["shop/fieldgate-what-if"]
	if large, small := whatIf.Results[0], whatIf.Results[1]; large.Source != "fieldgate-what-if" || large.Properties["new"] != "" || small.Properties["new"] != "true" {
		t.Errorf("got %+v", whatIf)
	}
	must(t, shared.Delete(ctx, cluster.Ref("openreports.io/v1alpha1", "Report", "shop", whatIf.Name)).Err)

	t.Log("another's Report of the same name is left alone")
	apply(t, "apiVersion: openreports.io/v1alpha1\nkind: Report\nmetadata: {name: fieldgate-taken, namespace: mill}")
	publishes(t, "-n mill --publish-as taken", 2, "already exists without the labels")
	must(t, shared.Delete(ctx, cluster.Ref("openreports.io/v1alpha1", "Report", "mill", "fieldgate-taken")).Err)

	t.Log("mended findings go")
	apply(t, namedSized("Gadget", "mill", "old", 1)+namedSized("Rack", "", "tall", 1))
	must(t, shared.Delete(ctx, cluster.Ref("e2e.fieldgate.dev/v1", "Widget", "shop", "wide")).Err)
	publishes(t, "", 1, "2 written, 1 deleted")
	wantReports(t, map[string][]string{"/fieldgate": nil, "shop/fieldgate": {"fail large spec.size"}})

	t.Log("a namespace that is being deleted takes no Report")
	must(t, shared.Delete(ctx, cluster.Ref("v1", "Namespace", "", "mill")).Err)
	eventually(t, func() error {
		if shared.DryRun(ctx, cluster.Ref("v1", "ConfigMap", "mill", "late")).Err == nil {
			return errors.New("the namespace still takes objects")
		}
		return nil
	})
	apply(t, sizedCRD("Gadget", 0))
	publishes(t, "-n mill", 1, "0 written")
	apply(t, sizedCRD("Gadget", 10))

	testSplitReports(t)
}

// testSplitReports has more findings in a namespace than etcd takes in one object.
func testSplitReports(t *testing.T) {
	const objects, faults = 6, 900
	crates := func(maxItem int) string {
		return strings.Replace(sizedCRD("Crate", 1), "note: {type: string}", fmt.Sprintf("items: {type: array, items: {type: integer, maximum: %d}}", maxItem), 1)
	}
	apply(t, crates(9))
	in := namespace(t, "")
	for range objects {
		must(t, create(t, in, changed(t, sized(t, "Crate", 1), "spec: {items: ["+strings.Repeat("9,", faults)+"]}")).Err)
	}
	apply(t, crates(1))
	publishes(t, "-n "+in, 1)
	var names []string
	ids := map[string]bool{}
	for _, report := range publishedReports(t) {
		if report.Namespace == in {
			names = append(names, report.Name)
			for _, result := range report.Results {
				ids[result.Properties["resultID"]] = true
			}
		}
	}
	if slices.Sort(names); len(ids) != objects*faults || !slices.Equal(names, []string{"fieldgate", "fieldgate.2", "fieldgate.3"}) {
		t.Errorf("got %d results in %q", len(ids), names)
	}
	publishes(t, "-n "+in, 1, "0 written, 0 deleted, 3 unchanged")
	apply(t, crates(9))
	publishes(t, "-n "+in, 0, "0 written, 3 deleted")
}
