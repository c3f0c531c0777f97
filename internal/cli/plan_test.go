package cli

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// crateCRD has these versions, each made by crateVersion.
func crateCRD(more string, versions ...string) string {
	return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: crates.bakery.example}\n" +
		"spec: {group: bakery.example, scope: Namespaced, names: {kind: Crate, plural: crates}, " + more + " versions: [" + strings.Join(versions, ", ") + "]}\n"
}

func crateVersion(head, root string) string {
	return "{" + head + ", schema: {openAPIV3Schema: {type: object, " + root + "}}}"
}

func crate(name, fields string) string {
	return "{apiVersion: bakery.example/v1, kind: Crate, metadata: {name: " + name + ", namespace: shop, uid: '1'}, " + fields + "}\n"
}

const (
	storedV1   = "name: v1, served: true, storage: true"
	storedV2   = "name: v2, served: true, storage: true"
	crateToday = "properties: {rows: {type: integer, maximum: 9}, tags: {type: array, items: {type: string}}, label: {type: string}}"
)

func planOf(t *testing.T, args string) (results map[string]scan.Result, totals scan.Totals) {
	t.Helper()
	outcome := runCommand(t, "", strings.Fields("check -o json "+args)...)
	var report struct {
		Results []scan.Result
		scan.Totals
	}
	if err := json.Unmarshal([]byte(outcome.stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, outcome)
	}
	results = map[string]scan.Result{}
	for _, result := range report.Results {
		results[result.Name] = result
	}
	return results, report.Totals
}

func TestThePlanCountsByField(t *testing.T) {
	inFolder(t, map[string]string{
		"crd.yaml": crateCRD("", crateVersion(storedV1, crateToday)),
		"next.yaml": crateCRD("", crateVersion(storedV1,
			"required: [label], properties: {rows: {type: integer, default: 1}, tags: {type: array, items: {type: string, maxLength: 1}}, label: {type: string}}")),
		"crates.yaml": documents(crate("a", "label: a, tags: [xx, yy]"), crate("b", "tags: [x, yy]"), crate("c", "label: c, rows: 50")),
	})
	const args = "crates.yaml --with crd.yaml --candidate next.yaml"
	results, totals := planOf(t, args)
	want := []*scan.FieldChange{
		{Field: "tags[*]", Rule: "customresource/schema", Breaks: 2},
		{Field: "label", Rule: "customresource/schema", Breaks: 1, BlocksUpdates: 1},
		{Field: "rows", Rule: "customresource/schema", Fixes: 1},
	}
	if diff := cmp.Diff(want, totals.Plan.Kinds()[0].Fields); diff != "" || !results["c"].NewlyValid || totals.NewlyValid != 1 {
		t.Errorf("%s\n%+v", diff, results)
	}
	runCommand(t, "", strings.Fields("check "+args)...).wantText(t, 1,
		`"rows": the default in v1 becomes 1`, "(ratcheting lets other fields be updated)", "(blocks every update)", "fixed: Crate shop/c",
		"crates.bakery.example: the API server would accept it; 3 objects judged", "tags[*]: customresource/schema: breaks 2 objects\n", "1 fixed by the change")
	runCommand(t, "", strings.Fields("check -o markdown "+args)...).wantText(t, 1,
		"- `crates.bakery.example`: the API server would accept it; 3 objects judged\n  - `tags[*]: customresource/schema: breaks 2 objects`\n")
}

func TestThePlanForAVersionThatGoes(t *testing.T) {
	const webhook = "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://example.com'}}},"
	versions := []string{crateVersion("name: v1, served: false, storage: false", crateToday), crateVersion(storedV2, "properties: {rows: {type: integer}}")}
	inFolder(t, map[string]string{
		"crd.yaml":     crateCRD("", crateVersion(storedV1, crateToday)),
		"next.yaml":    crateCRD("", versions...),
		"webhook.yaml": crateCRD(webhook, versions...),
		"crates.yaml":  documents(crate("a", "rows: 1"), crate("b", "label: b")),
	})
	for _, as := range []string{"manifest", "stored"} {
		results, _ := planOf(t, "crates.yaml --with crd.yaml --candidate next.yaml --as "+as)
		if results["a"].Migration != scan.NeedsAPIVersion || results["b"].Migration != scan.NeedsRework || results["b"].Errors[1].OtherVersion != "bakery.example/v2" {
			t.Errorf("as %s: got %+v", as, results)
		}
	}
	results, totals := planOf(t, "crates.yaml --with crd.yaml --candidate webhook.yaml")
	if results["a"].Migration != scan.NotJudged || !cmp.Equal(totals.Plan.Kinds()[0].NotJudged, []string{"v2"}) || !strings.Contains(totals.Notes[0], "not judged: v2") {
		t.Errorf("got %+v, %+v", results, totals)
	}
}

func TestACandidateAmongTheInputsIsNotTodays(t *testing.T) {
	inFolder(t, map[string]string{
		"crd.yaml":    crateCRD("", crateVersion(storedV1, crateToday)),
		"next.yaml":   strings.NewReplacer("9", "1", "Namespaced", "Cluster").Replace(crateCRD("", crateVersion(storedV1, crateToday))),
		"crates.yaml": crate("a", "rows: 2"),
	})
	for _, args := range []string{".", "crates.yaml --with ."} {
		outcome := runCommand(t, "", strings.Fields("check --candidate next.yaml --fail-on new "+args)...)
		if outcome.wantText(t, 1, "2 invalid (2 newly)"); strings.Count(outcome.stdout, "spec.scope") != 1 {
			t.Errorf("%s: want the scope once in:\n%s", args, outcome.stdout)
		}
	}
}

func TestACandidateThatAnotherReplacesIsNamed(t *testing.T) {
	today := crateCRD("", crateVersion(storedV1, crateToday))
	inFolder(t, map[string]string{"crd.yaml": today, "same.yaml": documents(today, today), "two.yaml": documents(strings.Replace(today, "9", "1", 1), today)})
	for file, want := range map[string]int{"same.yaml": 0, "two.yaml": 1} {
		if _, totals := planOf(t, "crd.yaml --candidate "+file); strings.Count(strings.Join(totals.Notes, "\n"), "replaces an earlier one") != want {
			t.Errorf("%s: got the notes %q", file, totals.Notes)
		}
	}
}

func TestANewTransitionRuleCanBlockUpdates(t *testing.T) {
	inFolder(t, map[string]string{
		"crd.yaml":    crateCRD("", crateVersion(storedV1, crateToday)),
		"next.yaml":   crateCRD("", crateVersion(storedV1, strings.Replace(crateToday, "maximum: 9", "x-kubernetes-validations: [{rule: 'self > oldSelf'}]", 1))),
		"crates.yaml": crate("a", "rows: 2"),
	})
	runCommand(t, "", strings.Fields("check crates.yaml --with crd.yaml --candidate next.yaml --fail-on new")...).wantText(t, 1, "self > oldSelf (blocks every update)")
}

func TestAnotherValidatorsParameterLeavesNoCRDUnchecked(t *testing.T) {
	const other = " --set knative.features.kubernetes.podspec-nodeselector=disabled"
	today := crateCRD("", crateVersion(storedV1, crateToday))
	bakery(t, 100).run(t, "audit"+other).wantText(t, 0, "0 unchecked")
	inFolder(t, map[string]string{"crd.yaml": today, "next.yaml": strings.Replace(today, "Namespaced", "Cluster", 1)})
	runCommand(t, "", strings.Fields("check crd.yaml --candidate next.yaml"+other)...).wantText(t, 1, "the API server would refuse it")
}

func TestATuningParameterIsNoPlannedChange(t *testing.T) {
	outcome := runCommand(t, "", "check", "../../examples/eviction/valid.yaml", "--set", "eviction.clockToleranceSeconds=60")
	if outcome.wantText(t, 0, "0 invalid,"); strings.Contains(outcome.stdout, "newly") {
		t.Error(outcome.stdout)
	}
}

func TestARemovalBeforeTheDefaultClusterVersionIsNoOldFault(t *testing.T) {
	const removedIn25 = "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}}"
	runCommand(t, removedIn25, "check", "-", "--set", "clusterVersion=1.25", "--fail-on", "new").wantText(t, 1, "use policy/v1")
	if outcome := runCommand(t, removedIn25, "check", "-", "--set", "clusterVersion=1.24"); strings.Contains(outcome.stdout, "fixed") {
		t.Error(outcome.stdout)
	}
}

func TestARefusedCandidateIsNeverCalledAccepted(t *testing.T) {
	today := crateCRD("", crateVersion(storedV1, crateToday))
	inFolder(t, map[string]string{
		"crd.yaml": today, "next.yaml": strings.Replace(today, "Namespaced", "Cluster", 1),
		"waivers.yaml": "{version: 1, waivers: [{rule: customresource/definition, reason: it is made anew}]}",
	})
	run := func(flags string) commandOutcome {
		return runCommand(t, "", strings.Fields("check crd.yaml --candidate next.yaml "+flags)...)
	}
	run("--waivers waivers.yaml").wantText(t, 0, "the API server would refuse it")
	run("--validator kubernetes").wantText(t, 0, "were not judged, because of --validator kubernetes")
}

func TestANamespaceThatDoesNotExistIsMisuse(t *testing.T) {
	c := bakery(t, 100)
	c.serve(t, "v1", "Namespace", "namespaces", "metadata: {name: shop}")
	c.run(t, "audit -n shop").wantText(t, 0, "1 valid")
	c.run(t, "audit -n shpo").wantText(t, 2, `no namespace "shpo"`)
	c.run(t, "report -n shpo").wantText(t, 2, `no namespace "shpo"`)
	c.refuse = refusing("/namespaces/shop", http.StatusForbidden)
	c.run(t, "audit -n shop").wantText(t, 0, "1 valid")
}
