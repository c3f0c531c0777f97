package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestThePageSaysWhatWasCheckedAndExplainsItsRules(t *testing.T) {
	inFolder(t, map[string]string{"web.yaml": knativeService, ".fieldgate.yaml": "version: 1\nset: {profile: strict}\n"})
	runCommand(t, "", "check", "web.yaml", "-", "--defer-vars", "-o", "html").wantText(t, 1,
		`"source":"web.yaml, standard input","time":"20`, `"profile":"strict"`, `"flags":"--defer-vars --set profile=strict"`,
		`"checkedByKind":{"Service.serving.knative.dev":1}`,
		`"knative/feature-flag":{`, "Remove the field, or ask the cluster's operator", `"refused":{`, "nodeSelector: {tier: fast}", `"accepted":{`)
}

func TestThePageNamesTheClusterAndNoCredentials(t *testing.T) {
	outcome := bakery(t, 1000).run(t, "audit -o html --token canary -l a=b")
	outcome.wantText(t, 1, `"source":"the cluster `, "at 127.0.0.1:", `"profile":"recommended"`, `"flags":"--selector a=b"`)
	if strings.Contains(outcome.stdout, "canary") {
		t.Error("the page has the token")
	}
}

func TestEachWarningIsShownIfItFailsTheRun(t *testing.T) {
	services := strings.Repeat(strings.Replace(knativeService, "      nodeSelector: {disk: fast}\n", "", 1)+"---\n", 10)
	runCommand(t, services, "check").wantText(t, 0, "7 more: warning: knative/insecure-default", "10 warnings")
	if outcome := runCommand(t, services, "check", "--fail-on", "warning"); strings.Count(outcome.stdout, "knative/insecure-default") != 10 {
		t.Errorf("got %s", outcome.stdout)
	}
}

func TestMakeRunShowsEachActionOnTwoScreens(t *testing.T) {
	t.Chdir("../..")
	makefile, err := os.ReadFile("Makefile")
	if err != nil {
		t.Fatal(err)
	}
	recipe := regexp.MustCompile(`(?m)^run:.*\n\tbin/fieldgate ([^;]*);`).FindSubmatch(makefile)
	if recipe == nil {
		t.Fatal("the Makefile's run target does not run fieldgate")
	}
	outcome := runCommand(t, "", strings.Fields(string(recipe[1]))...)
	outcome.wantText(t, 1, "deny at validation", "warning: Shoot", "warn at validation", "Queue", "dryrun at audit")
	const columns, rows = 80, 24
	used := 0
	for line := range strings.Lines(outcome.stdout + outcome.stderr) {
		used += 1 + len(line)/columns
	}
	if used > 2*rows {
		t.Errorf("it takes %d rows:\n%s", used, outcome.stdout)
	}
}
