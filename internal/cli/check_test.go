package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/scan"
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/validators"
)

func TestCheck(t *testing.T) {
	heavy := loaf("name: a", "grams: 901")
	badStatus := "status: {slices: -1}\n"
	inFolder(t, map[string]string{
		"crd.yaml":        loafCRD,
		"tight.yaml":      strings.Replace(loafCRD, "900", "500", 1),
		"broken/crd.yaml": documents("a: [\n", loafCRD),
		"old/a.yaml":      loaf("name: a, namespace: x, uid: '1'", "flour: rye"),
		"old/b.yaml":      documents(loaf("name: b, namespace: x", "flour: rye"), loaf("name: b, namespace: z", "flour: oat")),
	})
	for name, test := range map[string]struct {
		stdin, flags string
		status       int
		verdicts     []string
	}{
		"valid":                {loaf("name: a", ""), "--crds crd.yaml", 0, []string{"a valid"}},
		"CRD after its object": {documents(heavy, loafCRD), "", 1, []string{"a invalid spec.grams"}},
		"bad document between": {documents(heavy, "a: [\n", loaf("name: b", "")), "--crds crd.yaml", 2, []string{"a invalid spec.grams", "unchecked", "b valid"}},
		"missing file":         {loaf("name: a", ""), "--crds crd.yaml gone.yaml", 2, []string{"a valid", "unchecked"}},
		"bad file of CRDs":     {heavy, "--crds broken", 2, []string{"unchecked", "a invalid spec.grams"}},
		"candidate":            {loaf("name: a", "grams: 600"), "--crds crd.yaml --candidate-crds tight.yaml", 1, []string{"a +invalid +spec.grams"}},
		"invalid anyway":       {heavy, "--with crd.yaml --candidate tight.yaml", 1, []string{"a invalid spec.grams"}},
		"planned setting":      {documents(knativeService, nodeSelectorsEnabled), "--set knative.features.kubernetes.podspec-nodeselector=disabled", 1, []string{"web +invalid +spec.template.spec.nodeSelector", "config-features valid"}},
		"exempt":               {heavy, "--crds crd.yaml --set exempt=knative/*,customresource/schema", 0, []string{"a valid"}},

		"manifest":    {loaf("name: a", "gram: 1") + badStatus, "--crds crd.yaml", 1, []string{"a invalid spec.gram"}},
		"stored":      {loaf("name: a, namespace: x, uid: '1'", "") + badStatus, "--crds crd.yaml", 1, []string{"a invalid status.slices"}},
		"as stored":   {loaf("name: a, namespace: x", "") + badStatus, "--crds crd.yaml --as stored", 1, []string{"a invalid status.slices"}},
		"as manifest": {loaf("name: a, uid: '1'", "") + badStatus, "--crds crd.yaml --as manifest", 0, []string{"a valid"}},

		"update":              {loaf("name: a, namespace: x", "flour: oat"), "--crds crd.yaml --old old", 1, []string{"a invalid spec.flour"}},
		"no namespace":        {loaf("name: a", "flour: oat"), "--crds crd.yaml --old old", 1, []string{"a invalid spec.flour"}},
		"other namespace":     {loaf("name: a, namespace: z", "flour: oat"), "--crds crd.yaml --old old", 0, []string{"a valid"}},
		"one of two":          {loaf("name: b, namespace: z", "flour: oat"), "--crds crd.yaml --old old", 0, []string{"b valid"}},
		"either of two":       {loaf("name: b", "flour: oat"), "--crds crd.yaml --old old", 2, []string{"b unchecked"}},
		"status":              {loaf("name: a", "flour: rye") + badStatus, "--crds crd.yaml --old old --subresource status", 1, []string{"a invalid status.slices"}},
		"status of no object": {documents(loafCRD, loaf("name: c", "")), "--old old --subresource status", 2, []string{"c unchecked"}},

		"Knative's defaults": {knativeService, "", 1, []string{"web invalid spec.template.spec.nodeSelector"}},
		"Knative's settings": {documents(knativeService, nodeSelectorsEnabled), "", 0, []string{"web valid", "config-features valid"}},
		"key with dots":      {knativeService, "--set knative.features.kubernetes.podspec-nodeselector=enabled", 0, []string{"web valid"}},
		"unquoted setting":   {strings.Replace(nodeSelectorsEnabled, "enabled", "true", 1), "", 1, []string{"config-features invalid data[kubernetes.podspec-nodeselector]"}},
	} {
		t.Run(name, func(t *testing.T) {
			runCommand(t, test.stdin, strings.Fields("check - -o json "+test.flags)...).wantVerdicts(t, test.status, test.verdicts...)
		})
	}
}

func TestCheckTextShowsTheLineAndNamesWhatWasSkipped(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": documents(loaf("name: a", "grms: 1"), loafCRD, "{apiVersion: bakery.example/v1, kind: Bun}"), "values.yaml": "replicas: 1\n"})
	outcome := runCommand(t, "", "check", ".")
	outcome.wantText(t, 1, "a.yaml:4: error: Loaf a: customresource/unknown-field: spec.grms: ", `did you mean "grams"?`, "4 | spec: {grms: 1}",
		"1 valid, 1 invalid, 0 unchecked, 2 skipped", "1 Bun.bakery.example", "not Kubernetes objects: 1 document")
	if strings.Contains(outcome.stdout, "\x1b") {
		t.Errorf("colour without a terminal: %q", outcome.stdout)
	}
}

func TestBuiltInKindsAndMisspeltOnes(t *testing.T) {
	runCommand(t, documents(loafCRD, strings.Replace(loaf("name: a", ""), "Loaf", "loaf", 1)), "check").
		wantText(t, 1, "kubernetes/unknown-kind", `did you mean "Loaf"?`)
	// Knative's validator and Kubernetes' both decode this ConfigMap.
	outcome := runCommand(t, strings.Replace(nodeSelectorsEnabled, "enabled", "true", 1), "check")
	if strings.Count(outcome.stdout, "error:") != 1 {
		t.Errorf("want one error:\n%s", outcome.stdout)
	}
}

func TestCheckTextShowsNoSecret(t *testing.T) {
	outcome := runCommand(t, documents(
		knativeService+"        env:\n        - {name: PORT, value: hunter2}\n        - name: PIN\n          value: 424242\n",
		"apiVersion: v1\nkind: Secret\nstringData:\n  a: hunter2\n  a: hunter22\n",
	), "check")
	outcome.wantText(t, 2, "value: (hidden)", "duplicate key")
	if strings.Contains(outcome.stdout, "hunter2") || strings.Contains(outcome.stdout, "424242") {
		t.Errorf("a secret is shown:\n%s", outcome.stdout)
	}
}

func TestNothingToCheckIsSaid(t *testing.T) {
	inFolder(t, nil)
	runCommand(t, "", "check", ".").wantText(t, 2, "nothing to check")
	runCommand(t, "# empty\n---\nreplicas: 1\n", "check").wantText(t, 2, "nothing to check")
	runCommand(t, loaf("name: a", ""), "check").wantText(t, 0, "1 Loaf.bakery.example", "nothing was checked")
}

func TestCheckKeepsTheOrderOfItsInput(t *testing.T) {
	texts, want := []string{loafCRD}, []string{}
	for i := range 300 {
		texts, want = append(texts, loaf(fmt.Sprint("name: n", i), "")), append(want, fmt.Sprintf("n%d valid", i))
	}
	runCommand(t, documents(texts...), "check", "-o", "json").wantVerdicts(t, 0, want...)
}

func TestNowSetsTheClock(t *testing.T) {
	sample := runCommand(t, "", "rules", "eviction", "--sample").stdout
	warningsAt := func(now string) int {
		return len(runCommand(t, sample, "check", "--as", "stored", "--now", now, "-o", "json").report(t).Results[0].Warnings)
	}
	if early, late := warningsAt("2026-06-01T12:06:00Z"), warningsAt("2026-06-01T14:00:00+01:00"); early != 0 || late != 1 {
		t.Errorf("got %d warnings before the heartbeat is overdue and %d after", early, late)
	}
}

func TestPoliciesGiveViolationsWhereANamespaceOptsIn(t *testing.T) {
	optIn := "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {fieldgate.dev/enforce: deny}}\n"
	outcome := runCommand(t, documents(knativeService, optIn), "check", "--policies", "../../policies", "-o", "json")
	outcome.wantVerdicts(t, 1, "web invalid spec.template.spec.nodeSelector")
	results := outcome.report(t).Results
	var got []string
	for _, v := range results[0].Violations {
		if strings.Contains(v.Message, "nodeSelector") {
			got = append(got, v.EnforcementPoint+" "+v.Action)
		}
	}
	if want := []string{"audit.gatekeeper.sh dryrun", "validation.gatekeeper.sh deny"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if results[1].Violations == nil {
		t.Error("a result without violations has no empty list of them")
	}
}

func TestMisuseIsSaidOnce(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": documents(knativeService, knativeService)})
	for args, want := range map[string]string{
		"chek":                                            "check",
		"check a.yaml --crd x":                            "unknown flag: --crd",
		"check a.yaml -o jsno":                            `did you mean "json"?`,
		"check a.yaml --profile strikt":                   `unknown value "strikt" for profile; use upstream, recommended or strict`,
		"check a.yaml --validator knativ":                 `did you mean "knative"?`,
		"check a.yaml --as live":                          "use manifest or stored",
		"check a.yaml --now noon":                         `"noon" is not a time`,
		"check a.yaml --subresource status":               "needs --old",
		"check a.yaml --subresource statsu --old a.yaml":  `did you mean "status"?`,
		"check a.yaml --set profile":                      "use KEY=VALUE",
		"check a.yaml --set exempt=knative/reserved-prot": `did you mean "knative/reserved-port"?`,
		"check a.yaml --set unknownFields=allow":          "use error, warn or ignore",
		"check a.yaml --set knative.feature.a=b":          `did you mean "knative.features"?`,
		"check a.yaml --set knative.features.no-such=1":   "no-such",
		"check a.yaml --set knative.features=enabled":     "use knative.features.KEY=VALUE",
		"check a.yaml --set customresource.crds=next":     "use installed or candidate",
		"check a.yaml --set crds=candidate":               "needs --candidate-crds",
		"check a.yaml --crds a.yaml":                      "found no CustomResourceDefinition",
		"check a.yaml --old gone":                         "no such file",
		"check a.yaml --policies a.yaml":                  "found no constraint",
		"check a.yaml --fail-on nwe":                      `did you mean "new"?`,
		"check a.yaml --fail-on=":                         "needs one or more of",
		"check - --old -":                                 "only once",
		"audit -l a=b=c":                                  "--selector",
		"audit":                                           "no cluster is configured",
		"report --export a.yaml":                          "not a run of Gatekeeper's disk export",
		"rules knative/reserved-prot":                     `did you mean "knative/reserved-port"?`,
	} {
		outcome := runCommand(t, "", strings.Fields(args)...)
		if outcome.status != 2 || outcome.stdout != "" || !strings.Contains(outcome.stderr, want) || strings.Count(outcome.stderr, "fieldgate: ") != 1 {
			t.Errorf("%s: want status 2 and %q, got %+v", args, want, outcome)
		}
	}
}

func TestSettingsStayText(t *testing.T) {
	shoot := runCommand(t, "", "rules", "shoot", "--sample").stdout
	runCommand(t, shoot, "check", "--set", "shoot.kubernetesVersion=1.20").wantText(t, 1, "1.20")
	runCommand(t, shoot, "check", "--set", "shoot.featureGates.Any=maybe").wantText(t, 2, "true or false")
}

func TestBugReports(t *testing.T) {
	type report struct {
		Args   []string
		Result validators.Result
		Fields []string
	}
	reports := ruletest.Lines[report](t, "reports", "expected.jsonl")
	folder, err := filepath.Abs(ruletest.Testdata(t, "reports"))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	for _, want := range reports {
		outcome := runCommand(t, "", append([]string{"check", "-o", "json"}, want.Args...)...)
		results := outcome.report(t).Results
		got := results[len(results)-1]
		if got.Result != want.Result || (outcome.status == 0) == (want.Result == validators.Invalid) {
			t.Errorf("%s: got status %d and %+v, want %s", want.Args[0], outcome.status, got, want.Result)
		}
		for _, field := range want.Fields {
			if !slices.ContainsFunc(got.Errors, func(f scan.Finding) bool { return fieldpath.Within(f.Field, field) && f.Line > 0 }) {
				t.Errorf("%s: no finding at %s in %+v", want.Args[0], field, got.Errors)
			}
		}
	}
}
