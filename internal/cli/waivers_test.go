package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/fieldgate/fieldgate/internal/config"
)

const trayCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: trays.bakery.example}
spec:
  group: bakery.example
  scope: Namespaced
  names: {kind: Tray, plural: trays}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: "!has(self.rows) || self.rows != 13", message: is unlucky}]
            properties:
              rows: {type: integer, maximum: 20}
              metal: {type: string, enum: [steel]}
              slots:
                type: array
                items: {type: object, properties: {name: {type: string}, depth: {type: integer, maximum: 5}}}
`

func tray(name, spec string) string {
	return fmt.Sprintf("apiVersion: bakery.example/v1\nkind: Tray\nmetadata: {name: %q, namespace: team-a}\nspec: {%s}\n", name, spec)
}

func checkTrays(t *testing.T, trays string, flags ...string) commandOutcome {
	t.Helper()
	return runCommand(t, documents(trayCRD, trays), append([]string{"check", "-", "-o=json"}, flags...)...)
}

func waiversFile(waivers ...string) string {
	return "version: 1\nwaivers:\n- {" + strings.Join(waivers, "}\n- {") + "}\n"
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWaiversEndAndAreNamedWhenIdle(t *testing.T) {
	inFolder(t, map[string]string{"crd.yaml": trayCRD, "a.yaml": tray("a", "rows: 50"), "w.yaml": waiversFile(
		"rule: customresource/schema, name: a, reason: moves in March, until: 2027-03-31",
		"rule: customresource/*, name: gone, reason: was large",
	)})
	checkAt := func(now string) commandOutcome {
		return runCommand(t, "", "check", "a.yaml", "--crds=crd.yaml", "--waivers=w.yaml", "--now="+now)
	}
	checkAt("2027-04-01T01:59:59+02:00").wantText(t, 0, "a.yaml:4: waived: Tray team-a/a: customresource/schema: spec.rows: ", "moves in March; until 2027-03-31",
		"1 valid", "1 waived", "Unused waiver: w.yaml:4: customresource/*, name gone")
	checkAt("2027-04-01 00:00:00Z").wantText(t, 1, "a.yaml:4: error: ", "Expired waiver: w.yaml:3: ", "until 2027-03-31")
}

func TestAWaivedFindingHidesNothing(t *testing.T) {
	inFolder(t, map[string]string{
		"schema.yaml": waiversFile("rule: customresource/schema, reason: r"), "all.yaml": waiversFile(`rule: "*", reason: r`),
		"typo.yaml": waiversFile("rule: customresource/shcema, reason: r"),
	})
	// The API server runs no CEL after a bad enum value.
	checkTrays(t, tray("a", "metal: tin, rows: 13")).wantVerdicts(t, 1, "a invalid spec.metal")
	checkTrays(t, tray("a", "metal: tin, rows: 13"), "--waivers=schema.yaml").wantVerdicts(t, 1, "a invalid spec")
	checkTrays(t, tray("a", "slots: {depth: 9}"), "--waivers=all.yaml").wantText(t, 1, "spec.slots", "cannot be waived")
	checkTrays(t, strings.Replace(tray("a", ""), "/v1", "/v2", 1), "--waivers=all.yaml").wantVerdicts(t, 1, "a invalid apiVersion")
	checkTrays(t, strings.Replace(knativeService, "/v1", "/v2", 1), "--waivers=all.yaml").wantVerdicts(t, 1, "web invalid apiVersion")
	checkTrays(t, "", "--waivers=typo.yaml").wantText(t, 2, "typo.yaml:3: ", `did you mean "customresource/schema"?`)
}

func TestABaselineWaivesTodaysErrorsAndNoOthers(t *testing.T) {
	inFolder(t, map[string]string{"crd.yaml": trayCRD})
	const deep, deeper, flat = "{name: x, depth: 9}", "{name: w, depth: 9}", "{name: z}"
	today := documents(tray("a", "metal: tin, rows: 13"), tray("b", "slots: ["+deep+","+flat+"]"), tray("*", "rows: 50"))
	checkTrays(t, today, "--write-waivers=w.yaml").wantVerdicts(t, 0, "a valid", "b valid", "* valid")
	written := fileText(t, "w.yaml")
	checkTrays(t, today, "--waivers=w.yaml").wantVerdicts(t, 0, "a valid", "b valid", "* valid")

	checkTrays(t, tray("b", "slots: ["+flat+","+deep+"]"), "--waivers=w.yaml").wantVerdicts(t, 0, "b valid")
	checkTrays(t, tray("b", "slots: ["+deeper+","+deep+"]"), "--waivers=w.yaml").wantVerdicts(t, 1, "b invalid spec.slots[0].depth")
	checkTrays(t, documents(tray("a", "rows: 50"), tray("c", "rows: 50")), "--waivers=w.yaml").wantVerdicts(t, 1, "a invalid spec.rows", "c invalid spec.rows")

	checkTrays(t, today, "--write-waivers=w.yaml", "--waivers=./w.yaml", "--now=2030-01-01T00:00:00Z").wantText(t, 0, "0 new, 5 kept")
	if again := fileText(t, "w.yaml"); again != written {
		t.Errorf("a second run changed the file from\n%s\nto\n%s", written, again)
	}
	checkTrays(t, tray("*", "rows: 50"), "--write-waivers=w.yaml").wantText(t, 0, "0 new, 2 kept")
	checkTrays(t, today, "--write-waivers=crd.yaml").wantText(t, 2, "replaces only a waivers file")
}

func TestWaiversHoldForConstraintsToo(t *testing.T) {
	constraint := func(parameters string) string {
		return "apiVersion: constraints.gatekeeper.sh/v1beta1\nkind: FieldgateCustomResource\nmetadata: {name: all}\nspec: {parameters: {" + parameters + "}}\n"
	}
	const waiver = "rule: customresource/schema, name: a, reason: r, until: '2027-03-31'"
	inFolder(t, map[string]string{"plain.yaml": constraint(""), "waiving.yaml": constraint("waivers: [{" + waiver + "}]"), "w.yaml": waiversFile(waiver)})
	for _, flags := range [][]string{{"--policies=waiving.yaml"}, {"--policies=plain.yaml", "--waivers=w.yaml"}} {
		for now, want := range map[string]string{"2027-03-31T12:00:00Z": "b", "2027-04-01T12:00:00Z": "ab"} {
			violators := ""
			for _, result := range checkTrays(t, documents(tray("a", "rows: 50"), tray("b", "rows: 50")), append(flags, "--now="+now)...).report(t).Results {
				if len(result.Violations) > 0 {
					violators += result.Name
				}
			}
			if violators != want {
				t.Errorf("%v at %s: got violations of %q, want of %q", flags, now, violators, want)
			}
		}
	}
}

func TestTheFirstVersionOfStoredFilesStillWorks(t *testing.T) {
	const fixtures = "../config/testdata/v1/"
	inFolder(t, map[string]string{
		".git": "", config.Name: fileText(t, fixtures+"config.yaml"), "waivers.yaml": fileText(t, fixtures+"waivers.yaml"), "crds/tray.yaml": trayCRD,
		"apps/trays.yaml":    documents(tray("broken-today", "rows: 50"), tray("uneven", "slots: [{name: x}, {name: deep, depth: 9}]")),
		"apps/editor/a.yaml": "{{ unfinished",
	})
	t.Chdir("apps")
	runCommand(t, "", "check", ".").wantText(t, 0, "2 valid", "2 waived", "Expired waiver: "+filepath.Join("..", "waivers.yaml"))
	runCommand(t, "", "check", ".", "--now=2027-04-01T00:00:00Z").wantText(t, 1, "1 valid, 1 invalid")
	runCommand(t, "", "check", "trays.yaml", "--config=").wantText(t, 0, "2 skipped")
}

func TestEveryFlagHasAKey(t *testing.T) {
	for _, command := range newRootCommand("").Commands() {
		if command.Flags().Lookup(configFlag) == nil {
			continue
		}
		text := "version: 1\n"
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Name != configFlag {
				text += fmt.Sprintf("%s: '%s'\n", config.Key(flag.Name), map[bool]string{true: "a=b", false: "0"}[flag.Name == "set"])
			}
		})
		inFolder(t, map[string]string{"c.yaml": text})
		if err := command.Flags().Set(configFlag, "c.yaml"); err != nil {
			t.Fatal(err)
		}
		if _, err := configure(command, "c.yaml"); err != nil {
			t.Fatal(err)
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Changed && flag.Value.String() != "[a=b]" && command.Name()+" "+flag.Name != "audit as" {
				t.Errorf("%s --%s was not set", command.Name(), flag.Name)
			}
		})
	}
}

func TestAConfigurationThatIsFoundCannotRedirectCredentials(t *testing.T) {
	inFolder(t, map[string]string{config.Name: "version: 1\nkubeconfig: missing.yaml\n"})
	runCommand(t, "", "audit").wantText(t, 2, config.Name+":2: kubeconfig", "--config")
	runCommand(t, "", "audit", "--config", config.Name).wantText(t, 2, "reading the kubeconfig", "missing.yaml")
	checkTrays(t, tray("a", "")).wantVerdicts(t, 0, "a valid")
}

func TestMisuseNamesTheConfigurationThatMayCauseIt(t *testing.T) {
	for setting, cause := range map[string]string{"profile: lax": `"lax" for profile`, "failOn: all": `"all" for --fail-on`, "vars: none.env": "none.env"} {
		inFolder(t, map[string]string{".fieldgate.yaml": "version: 1\n" + setting})
		key, _, _ := strings.Cut(setting, ":")
		runCommand(t, "", "check").wantText(t, 2, cause, ".fieldgate.yaml sets "+key)
	}
}

func TestAConfigurationThatIsFoundWritesNothing(t *testing.T) {
	inFolder(t, map[string]string{config.Name: "version: 1\nwriteWaivers: w.yaml\n"})
	checkTrays(t, tray("a", "rows: 50")).wantText(t, 2, config.Name+":2: writeWaivers", "--config")
	checkTrays(t, tray("a", "rows: 50"), "--config", config.Name).wantText(t, 0, "wrote w.yaml")
}

func TestTooManyErrorsAreNewOnlyIfSomethingChanges(t *testing.T) {
	service := knativeService + "        env: [" + strings.Repeat("{value: a},", 1100) + "]\n"
	inFolder(t, map[string]string{"old.yaml": service, "labelled.yaml": strings.Replace(service, "name: web", "name: web, labels: {a: b}", 1)})
	const flags = " --old old.yaml --fail-on new"
	checkJSON(t, "old.yaml"+flags).wantText(t, 0, `"truncated":true`)
	checkJSON(t, "labelled.yaml"+flags).wantText(t, 1, `"truncated":true`)
	checkJSON(t, "old.yaml --set knative.features.multi-container=disabled"+flags).wantText(t, 1, `"truncated":true`)
}
