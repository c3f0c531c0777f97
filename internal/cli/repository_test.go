package cli

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/rules/inputrules"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

func checkJSON(t *testing.T, args string) commandOutcome {
	t.Helper()
	return runCommand(t, "", strings.Fields("check -o json "+args)...)
}

func TestFilesThatAToolCompletesAreCounted(t *testing.T) {
	heavy := loaf("name: a", "grams: 1000")
	inFolder(t, map[string]string{
		"crd.yaml": loafCRD, "app/loaf.yaml": loaf("name: a", ""), "app/dispatcher.yaml": loaf("name: dispatcher", ""),
		"app/kustomization.yaml": "resources: [loaf.yaml]\npatches:\n- path: patches/heavy.yaml\n#- path: unused_patch.yaml\n#- dispatcher.yaml\nconfigMapGenerator: [{name: a, files: [a=input.yaml]}]",
		"app/patches/heavy.yaml": heavy, "app/unused_patch.yaml": heavy, "app/input.yaml": "apiVersion: v1\nkind: [",
		"chart/Chart.yaml": "apiVersion: v2\nname: a", "chart/values.yaml": "kind: Loaf\nspec: {}",
		"chart/templates/a/loaf.yaml": loaf("name: '{{ .Release.Name }}'", ""), "chart/templates/plain.yaml": loaf("name: plain", ""),
		"chart/templates/named.yaml": loaf("name: {{ .Release.Name }}", ""),
	})
	outcome := checkJSON(t, ". --fail-on invalid,skipped --skip-kind CustomResourceDefinition")
	outcome.wantVerdicts(t, 0, "dispatcher valid", "a valid", "plain valid")
	want := map[input.Incomplete]int{input.Patch: 2, input.GeneratorInput: 1, input.HelmTemplate: 2}
	if got := outcome.report(t).SkippedFiles; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	runCommand(t, "", "check", ".").wantText(t, 0, "helm template CHART", "2 files", "patch (--kustomize", "2 files")
	runCommand(t, "", "check", "app/patches/heavy.yaml", "--crds", "crd.yaml").wantText(t, 0, "1 file", "nothing was checked")
	runCommand(t, "", "check", ".", "chart/templates/named.yaml").wantText(t, 2, "unrendered template")
}

func TestAPatchDoesNotReplaceItsCRD(t *testing.T) {
	inFolder(t, map[string]string{
		"crd/kustomization.yaml": "resources: [bases/loaves.yaml]\npatches: [{path: patches/webhook.yaml}]", "crd/bases/loaves.yaml": loafCRD,
		"crd/patches/webhook.yaml": loafCRD[:strings.Index(loafCRD, "spec:")] + "spec: {conversion: {strategy: Webhook}}",
		"a.yaml":                   loaf("name: a", "grams: 1000"),
	})
	checkJSON(t, "a.yaml --crds crd").wantVerdicts(t, 1, "a invalid spec.grams")
}

func TestOnlyBrokenManifestsMakeNoise(t *testing.T) {
	for text, status := range map[string]int{
		"{\n  // tabs\n  \"tabSize\": 2,\n  \"kind\": \"build\"\n}": 0,
		"jobs:\n  a: {if: ${{ github.ref }}}\n":                     0,
		"{% for host in hosts %}\n- {{ host }}\n":                   0,
		"apiVersion: 1\ndatasources: [\n":                           0,
		"{\"apiVersion\": \"v1\", \"ki":                             2,
		"apiVersion v1\nkind Pod\n  a: b: c":                        2,
		"kind: Pod\nmetadata:\n\tname: a":                           2,
		loaf("name: b", "") + "---\n  grams: [":                     2,
		"// ours\n{\"apiVersion\": \"v1\", \"kind\": \"Pod\"}":      2,
		"\x00GITCRYPT\x00":                                          2,
	} {
		inFolder(t, map[string]string{"a.yaml": documents(loafCRD, loaf("name: a", "")), "b.yaml": text})
		if got := checkJSON(t, "."); got.status != status {
			t.Errorf("%q: got %+v, want status %d", text, got, status)
		}
		if got := checkJSON(t, "a.yaml b.yaml"); got.status != 2 {
			t.Errorf("%q: got %+v for the file by name", text, got)
		}
	}
	for _, kustomization := range []string{"resources: [b.yaml]", "patches: [{path: b.yaml}]", "resources: ["} {
		inFolder(t, map[string]string{"kustomization.yaml": kustomization, "b.yaml": "a: ["})
		runCommand(t, "", "check", ".").wantText(t, 2, "YAML syntax error", "1 unchecked")
	}
}

func TestExclude(t *testing.T) {
	broken := "apiVersion: v1\nkind: ["
	inFolder(t, map[string]string{
		"new/a.yaml": documents(loafCRD, loaf("name: a", "")), "new/x/vendor/b.yaml": broken,
		"old/a.yaml": loaf("name: a", ""), "old/x/vendor/b.yaml": broken,
	})
	for args, status := range map[string]int{
		"new --exclude **/vendor/**": 0, "./new/ --exclude ./new/x/vendor/": 0, "new --exclude x/*/*.yaml": 0,
		"new --exclude " + input.RealPath("new") + "/**/b.yaml": 0,
		"new/a.yaml new/x/vendor/b.yaml --exclude new/x":        0,
		"new --old old --exclude new/x":                         0,
		"new --exclude */b.yaml":                                2,
	} {
		if got := checkJSON(t, args); got.status != status || status == 0 && !strings.Contains(got.stdout, "--exclude: 1") {
			t.Errorf("%s: got %+v", args, got)
		}
	}
	checkJSON(t, "new --exclude [").wantText(t, 2, "is not a glob")
}

func overlays(production string) map[string]string {
	return map[string]string{
		"base/kustomization.yaml": "resources: [crd.yaml, loaf.yaml]", "base/crd.yaml": loafCRD, "base/loaf.yaml": loaf("name: a", "flour: rye"),
		"staging/kustomization.yaml":    "resources: [../base]",
		"production/kustomization.yaml": "resources: [../base]\npatches: [{path: loaf.yaml}]", "production/loaf.yaml": "\n" + loaf("name: a", production),
	}
}

func TestKustomize(t *testing.T) {
	files := overlays("grams: 1000")
	files["loose.yaml"] = loaf("name: loose", "")
	inFolder(t, files)
	const withoutCRDs = " --kustomize --skip-kind CustomResourceDefinition"
	checkJSON(t, "."+withoutCRDs).wantVerdicts(t, 1, "loose valid", "a invalid spec.grams", "a valid")
	runCommand(t, "", "check", "production", "--kustomize").wantText(t, 1, "production/loaf.yaml:5: error: Loaf a (overlay production): ", "grams: 1000")
	runCommand(t, "", "check", ".", "--kustomize", "-o", "sarif").wantText(t, 1, "overlay production", `"uri":"production/loaf.yaml"`, `"startLine":5`)

	files["production/kustomization.yaml"] = "resources:\n- ../base\n- missing.yaml\npatches: [{path: loaf.yaml}]"
	inFolder(t, files)
	checkJSON(t, "."+withoutCRDs).wantVerdicts(t, 2, "loose valid", "unchecked", "a valid")
}

func TestOldPairsByPathFirst(t *testing.T) {
	files := map[string]string{"crd.yaml": loafCRD, "new/moved.yaml": loaf("name: b", "flour: oat"), "old/b.yaml": loaf("name: b", "flour: rye")}
	for path, flour := range map[string]string{
		"old/production": "rye", "old/staging": "oat", "new/production": "rye", "new/staging": "rye", "new/test": "corn",
	} {
		files[path+"/a.yaml"] = loaf("name: a", "flour: "+flour)
	}
	for tree, production := range map[string]string{"before/": "flour: oat", "after/": "flour: corn"} {
		for name, text := range overlays(production) {
			files[tree+name] = text
		}
	}
	inFolder(t, files)
	checkJSON(t, "new --old old --crds crd.yaml").wantVerdicts(t, 1, "b invalid spec.flour", "a valid", "a invalid spec.flour", "a valid")
	checkJSON(t, "new/production new/staging --old old/production --old old/staging --crds crd.yaml").wantVerdicts(t, 1, "a valid", "a invalid spec.flour")
	checkJSON(t, "after --old before --kustomize --skip-kind CustomResourceDefinition").wantVerdicts(t, 1, "a invalid spec.flour", "a valid")
}

func TestEncryptedValuesWait(t *testing.T) {
	cipher := func(of string) string { return "'ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:" + of + "]'" }
	sops := "sops: {mac: " + cipher("str") + "}\n"
	inFolder(t, map[string]string{
		"crd.yaml": loafCRD,
		"a.yaml": documents(
			loaf("name: a", "grams: "+cipher("int")+", flour: "+cipher("str"))+sops,
			loaf("name: b", "grams: 1000, flower: "+cipher("str"))+sops,
			loaf("name: c", "grams: "+cipher("int")),
			"apiVersion: "+cipher("str")+"\nkind: "+cipher("str")+"\n"+sops),
	})
	outcome := checkJSON(t, "a.yaml --crds crd.yaml")
	outcome.wantVerdicts(t, 1, "a valid", "b invalid spec.flower spec.grams", "c invalid spec.grams")
	report := outcome.report(t)
	if warnings := report.Results[0].Warnings; len(warnings) != 1 || warnings[0].Line != 5 || report.SkippedFiles[input.Encrypted] != 1 {
		t.Errorf("got %s", outcome.stdout)
	}
}

func TestVariables(t *testing.T) {
	inFolder(t, map[string]string{
		"crd.yaml": loafCRD, "light.env": "NAME=a\nGRAMS=500", "heavy.env": "GRAMS=1000",
		"a.yaml": loaf("name: '${NAME}', labels: {a: '${NAME}'}", "grams: '${GRAMS}'"),
		"b.yaml": documents(
			loaf("name: unknown", "flower: '${NAME}'"),
			loaf("name: label, labels: {a: '${NAME}', b: no good}", ""),
			loaf("name: kubernetes", "grams: $(GRAMS)"),
			loaf("name: script", `grams: "cd ${HOME}\nls"`),
			loaf("name: literal, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}", "grams: '${GRAMS}'")),
	})
	const a = "a.yaml --crds crd.yaml "
	checkJSON(t, a).wantText(t, 1, "${GRAMS}", "--vars", "--defer-vars")
	checkJSON(t, a+"--defer-vars").wantVerdicts(t, 0, "${NAME} valid")
	checkJSON(t, a+"--defer-vars --fail-on warning").wantVerdicts(t, 1, "${NAME} valid")
	checkJSON(t, a+"--vars light.env").wantVerdicts(t, 0, "a valid")
	checkJSON(t, a+"--vars light.env --vars heavy.env").wantVerdicts(t, 1, "a invalid spec.grams")
	checkJSON(t, a+"--vars heavy.env").wantText(t, 1, "${NAME}, which --vars does not set", "after --vars filled in ${GRAMS}")
	checkJSON(t, a+"--vars heavy.env --defer-vars").wantVerdicts(t, 1, "${NAME} invalid spec.grams")
	checkJSON(t, a+"--vars none.env").wantText(t, 2, "--vars: none.env cannot be read")
	checkJSON(t, "b.yaml --crds crd.yaml --defer-vars").wantVerdicts(t, 1, "unknown invalid spec.flower", "label invalid metadata.labels",
		"kubernetes invalid spec.grams", "script invalid spec.grams", "literal invalid spec.grams")
}

func TestFindingsNameTheirHelmTemplate(t *testing.T) {
	rendered := "---\n# Source: bakery/templates/loaf.yaml\n" + documents(loaf("name: a", "grams: 1000"), loaf("name: b", "grams: 1000"), loafCRD)
	inFolder(t, map[string]string{"rendered.yaml": rendered})
	runCommand(t, rendered, "check").wantText(t, 1, "bakery/templates/loaf.yaml: error: Loaf a:", " 6 | spec", "-:11: error: Loaf b:")
	runCommand(t, rendered, "check", "-o", "sarif").wantText(t, 1, `"artifactLocation":{"uri":"bakery/templates/loaf.yaml"}`)
	runCommand(t, rendered, "check", "-o", "junit").wantText(t, 1, `file="bakery/templates/loaf.yaml">`)
	runCommand(t, rendered, "check", "-o", "json").wantText(t, 1, `"file":"-","line":3`, `"template":"bakery/templates/loaf.yaml"`)
	runCommand(t, "", "check", "rendered.yaml").wantText(t, 1, "rendered.yaml:6: error: Loaf a (from bakery/templates/loaf.yaml):")
}

func TestAKeyRepeatedWithItsValueOnlyWarns(t *testing.T) {
	runCommand(t, documents(loafCRD, loaf("name: a", "grams: 1, grams: 1")), "check").wantText(t, 0, "input/repeated-key", `"grams"`)
	runCommand(t, documents(loafCRD, loaf("name: a", "grams: 1, grams: '1'")), "check").wantText(t, 2, "unchecked", "duplicate key")
}

func TestBuiltInKindsWaitOnlyForWhatIsUnknown(t *testing.T) {
	const cipher = "'ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]'"
	object := func(kind, name, fields string) string {
		return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: " + name + "}\n" + fields + "\n"
	}
	secret := func(name, fields string) string {
		return object("Secret", name, strings.ReplaceAll(fields+"\nsops: {mac: %}", "%", cipher))
	}
	pod := func(name, container string) string {
		return object("Pod", name, "spec: {volumes: [{name: a, emptyDir: {}}], containers: [{name: a, image: '${IMAGE}', "+container+"}]}")
	}
	runCommand(t, documents(
		secret("pull", "type: kubernetes.io/dockerconfigjson\ndata: {.dockerconfigjson: %}"),
		secret("pull-text", "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: %}"),
		secret("tls", "type: kubernetes.io/tls\ndata: {tls.crt: %, tls.key: %}"),
		secret("no-key", "type: kubernetes.io/tls\ndata: {tls.crt: %}"),
		secret("odd-key", "data: {a b: %}"),
		object("Secret", "variables", "type: kubernetes.io/tls\ndata: {tls.crt: '${CRT}', tls.key: '${KEY}'}"),
		object("Secret", "pull-variable", "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: '${PULL}'}"),
		object("ConfigMap", "odd-variable", "data: {a b: '${A}'}"),
		object("Service", "ports", "spec: {type: '${TYPE}', ports: [{port: '${PORT}', targetPort: '${TARGET}'}]}"),
		pod("sized", "resources: {limits: {cpu: '${CPU}'}, requests: {cpu: 1}}, volumeMounts: [{name: '${VOLUME}', mountPath: /a}]"),
		pod("probed", "livenessProbe: {httpGet: {port: '${PORT}'}}, ports: [{containerPort: '${PORT}'}]"),
		pod("wrong", "imagePullPolicy: Sometimes"),
	), "check", "--defer-vars", "-o", "json").wantVerdicts(t, 1,
		"pull valid", "pull-text valid", "tls valid", "no-key invalid data[tls.key]", "odd-key invalid data[a b]",
		"variables valid", "pull-variable valid", "odd-variable invalid data[a b]", "ports valid", "sized valid", "probed valid",
		"wrong invalid spec.containers[0].imagePullPolicy")
}

func TestAHelmTemplateIsFoundInItsChart(t *testing.T) {
	rendered := "---\n# Source: bakery/templates/loaf.yaml\n" + documents(loaf("name: a", "grams: 1000"), loafCRD)
	files := map[string]string{"deploy/chart/Chart.yaml": "apiVersion: v2\nname: bakery", "deploy/chart/templates/loaf.yaml": ""}
	inFolder(t, files)
	runCommand(t, rendered, "check", "-o", "github").wantText(t, 1, "::error file=deploy/chart/templates/loaf.yaml,")
	t.Chdir("deploy/chart")
	runCommand(t, rendered, "check", "-o", "github").wantText(t, 1, "::error file=templates/loaf.yaml,")

	files["copy/Chart.yaml"], files["copy/templates/loaf.yaml"] = "name: bakery", ""
	inFolder(t, files)
	runCommand(t, rendered, "check", "-o", "github").wantText(t, 1, "::error file=bakery/templates/loaf.yaml,")
}

func TestTheReportIsNoInput(t *testing.T) {
	inFolder(t, map[string]string{"a.yaml": documents(loafCRD, loaf("name: a", "")), "report.json": `{"results": [{"apiVersion": "v1", "ki`})
	report, err := os.OpenFile("report.json", os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer report.Close()
	if status := Run(t.Context(), Invocation{Args: []string{"check", "."}, Stdout: report, Stderr: report}); status != 0 {
		t.Errorf("got status %d and %s", status, fileText(t, "report.json"))
	}
}

func TestWarningsAboutAFileAreRulesLikeOthers(t *testing.T) {
	for _, rule := range inputrules.Description.Rules {
		inFolder(t, map[string]string{
			"refused.yaml": rule.Refuses[0].Change, "accepted.yaml": rule.Accepts[0].Change,
			"mine.yaml": waiversFile("rule: " + rule.ID + ", name: till, reason: known"), "other.yaml": waiversFile("rule: input/*, name: other, reason: known"),
			"policy.yaml": "apiVersion: constraints.gatekeeper.sh/v1beta1\nkind: FieldgateKubernetes\nmetadata: {name: all}\n" +
				"spec: {parameters: {waivers: [{rule: " + rule.ID + ", reason: known}]}}",
		})
		const strictly = " --fail-on warning"
		checkJSON(t, "accepted.yaml"+strictly).wantVerdicts(t, 0, "till valid")
		checkJSON(t, "refused.yaml --waivers other.yaml"+strictly).wantText(t, 1, `"field":"`+rule.Refuses[0].Field+`"`, rule.ID, "unusedWaivers")
		checkJSON(t, "refused.yaml --waivers mine.yaml"+strictly).wantText(t, 0, `"waived"`, rule.ID, "known")
		checkJSON(t, "refused.yaml --set exempt="+rule.ID+strictly).wantVerdicts(t, 0, "till valid")
		checkJSON(t, "accepted.yaml --policies policy.yaml").wantVerdicts(t, 0, "till valid")
		runCommand(t, "", "rules", rule.ID).wantText(t, 0, rule.Summary, "Warned of", "Accepted")
	}
}
