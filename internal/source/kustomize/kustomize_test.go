package kustomize

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/kustomize/api/resource"

	"github.com/fieldgate/fieldgate/internal/source/input"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: app
        image: app:1
      - name: proxy
        image: proxy:1
`

type files map[string]string

func (f files) write(t *testing.T) (top string) {
	t.Helper()
	top = input.RealPath(t.TempDir())
	for name, text := range f {
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

// build builds the folder app.
func (f files) build(t *testing.T) []*input.Document {
	t.Helper()
	top := f.write(t)
	return NewSet().Build(t.Context(), filepath.Join(top, "app"), "app", top).Documents()
}

func (f files) fault(t *testing.T) string {
	t.Helper()
	documents := f.build(t)
	if len(documents) != 1 || documents[0].Fault == nil {
		t.Fatalf("it was built, into %d objects", len(documents))
	}
	return documents[0].Place() + ": " + documents[0].Fault.Error()
}

func builtin(kind, fields string) string {
	return fmt.Sprintf("{apiVersion: builtin, kind: %s, metadata: {name: a}, %s}", kind, fields)
}

func countingServer(t *testing.T) (*httptest.Server, *atomic.Int64) {
	requests := &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	t.Cleanup(server.Close)
	return server, requests
}

func TestNothingIsFetched(t *testing.T) {
	server, requests := countingServer(t)
	fields := []string{
		"resources: [URL]", "Resources: [URL]", "bases: [URL]", "components: [URL]", "crds: [URL]", "configurations: [URL]",
		"generators: [URL]", "transformers: [URL]", "validators: [URL]", "openapi: {path: URL}", "replacements: [{path: URL}]",
		"patches: [{path: URL}]", "patchesStrategicMerge: [URL]", "patchesJson6902: [{path: URL, target: {name: a}}]",
		"configMapGenerator: [{name: a, files: [URL]}]", "configMapGenerator: [{name: a, envs: [URL]}]",
		"secretGenerator: [{name: a, env: URL}]", "secretGenerator: [{name: a, files: [KEYED]}]",
	}
	cases := []files{}
	for _, config := range []string{
		builtin("PatchTransformer", "path: URL"), builtin("PatchTransformer", "PATH: URL"),
		builtin("PatchJson6902Transformer", "path: URL, target: {name: a}"),
		builtin("PatchStrategicMergeTransformer", "paths: [URL]"), builtin("ValueAddTransformer", "targetFilePath: URL"),
		builtin("ReplacementTransformer", "replacements: [{path: URL}]"),
		builtin("ConfigMapGenerator", "files: [KEYED]"), builtin("SecretGenerator", "envs: [URL]"),
		"{apiVersion: v1, kind: List, items: [" + builtin("PatchTransformer", "path: URL") + "]}",
	} {
		list := "transformers"
		if strings.Contains(config, "Generator") {
			list = "generators"
		}
		fields = append(fields, list+": ['"+config+"']")
		cases = append(cases,
			files{"app/kustomization.yaml": list + ": [a.yaml]", "app/a.yaml": config},
			files{"app/kustomization.yaml": list + ": [../list]", "list/kustomization.yaml": "resources: [a.yaml]", "list/a.yaml": config},
			files{"app/kustomization.yaml": "resources: [../list]\n" + list + ": [../list]", "list/kustomization.yaml": "resources: [a.yaml]", "list/a.yaml": config})
	}
	for _, field := range fields {
		cases = append(cases,
			files{"app/kustomization.yaml": field},
			files{"app/kustomization.yaml": "resources: [../base]", "base/Kustomization": field},
			files{"app/kustomization.yaml": "components: [../part]", "part/kustomization.yml": "kind: Component\n" + field})
	}
	cases = append(cases, files{"app/kustomization.yaml": "transformers: [../list]", "list/kustomization.yaml": "resources: [URL]"})

	for _, address := range []string{server.URL + "/a.yaml", "HTTP" + server.URL[len("http"):] + "/org/repo.git//base"} {
		withAddress := strings.NewReplacer("URL", `"`+address+`"`, "KEYED", `"a=`+address+`"`)
		for _, tree := range cases {
			filled := files{}
			for name, text := range tree {
				filled[name] = withAddress.Replace(text)
			}
			if got := filled.fault(t); !strings.Contains(got, address+" is remote") {
				t.Errorf("%v: got %s", tree, got)
			}
		}
	}
	rewritten := files{
		"app/kustomization.yaml": "transformers: [../list]",
		"list/a.yaml":            builtin("PatchTransformer", "patch: '[]'"),
		"list/kustomization.yaml": `resources: [a.yaml]
patches: [{target: {name: a}, patch: '[{"op": "move", "from": "/patch", "path": "/path"}, {"op": "replace", "path": "/path", "value": "` + server.URL + `"}]'}]`,
	}
	if got := rewritten.fault(t); !strings.Contains(got, "changes the configuration of transformers") {
		t.Errorf("got %s", got)
	}
	if requests.Load() > 0 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

// The guard and the library must not read one entry in two ways.
func TestNothingIsFetchedByAnEntryThatReadsInTwoWays(t *testing.T) {
	server, requests := countingServer(t)
	// The library takes text with one object twice as a path, and this one leads to a folder.
	twice := strings.Repeat("---\n"+builtin("LabelTransformer", "labels: {}")+"\n", 2) + "# /../other"
	// In YAML the character U+0085 ends a comment, unless it has become a space on the way.
	nextLine := "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\nPath: " + server.URL + "\n#\u0085path: patch.yaml"
	for name, tree := range map[string]files{
		"twice": {
			"app/kustomization.yaml":       fmt.Sprintf("configMapGenerator: [{name: a, files: [other/kustomization.yaml]}]\ntransformers: [%q]", twice),
			"app/other/kustomization.yaml": "resources: [" + server.URL + "/a.yaml]",
		},
		"next line": {"app/kustomization.yaml": fmt.Sprintf("transformers: [%q]", nextLine), "app/patch.yaml": deployment},
	} {
		if tree.build(t); requests.Swap(0) > 0 {
			t.Errorf("%s: the server was asked", name)
		}
	}
}

func TestTheOverlaysOwnTextIsKept(t *testing.T) {
	documents := files{"app/kustomization.yaml": `configMapGenerator: [{name: a, literals: ["a=no"]}]` + "\n" + `metadata: {annotations: {a: "\x7f\ufffe"}}`}.build(t)
	if got := documents[0]; got.Fault != nil || got.Resolve("data.a").Value != "no" {
		t.Errorf("got %v and %s", got.Fault, got.JSON)
	}
}

// Origin.Append only parses, with the function that decides whether git is run.
func TestAllThatKustomizeWouldCloneIsRefused(t *testing.T) {
	cloned := 0
	for _, start := range []string{"", "git::", "https://", "HTTP://", "ssh://", "file://", "file:///"} {
		for _, host := range []string{"github.com", "GitHub.com", "gİthub.com", "git@github.com", "me-2@git.example", "me@a\nb", "git.example", "base"} {
			for _, path := range []string{"/org/repo", ":org/repo", ":repo.git", "/org/repo//base?ref=v1", "/org/_git/repo"} {
				written := start + host + path
				if (&resource.Origin{}).Append(written).Repo == "" {
					continue
				}
				if cloned++; !isRepository(written) {
					t.Errorf("%q is not refused", written)
				}
			}
		}
	}
	if cloned < 100 || isRepository("app@production.yaml") || isRepository("../vendor/github.com/org/repo") {
		t.Errorf("%d are cloned, or a local path is refused", cloned)
	}
}

func TestObstaclesAreNamed(t *testing.T) {
	server, _ := countingServer(t)
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for _, name := range "bcdefgh" {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", name, strings.Repeat("*"+string(name-1)+", ", 9))
	}
	doubling := files{"app/kustomization.yaml": "resources: [../0]", "30/kustomization.yaml": "namePrefix: a"}
	for i := range 30 {
		doubling[fmt.Sprint(i, "/kustomization.yaml")] = fmt.Sprintf("resources: [../%d, ../%[1]d]", i+1)
	}
	const k = "app/kustomization.yaml"
	for want, tree := range map[string]files{
		`app/kustomization.yaml:3: cannot be built: "b.yaml" does not exist`:     {k: "resources:\n- a.yaml\n- b.yaml", "app/a.yaml": deployment},
		`app/kustomization.yaml:2: cannot be built: "p.yaml" does not exist`:     {k: "patches:\n- path: p.yaml"},
		`:2: cannot be built: a kustomization has no field "resorces"`:           {k: "namespace: a\nresorces: []"},
		"app/a.yaml:2: cannot be built: YAML syntax error":                       {k: "resources: [a.yaml]", "app/a.yaml": "kind: A\n\tb: c"},
		"app/a.yaml:1: cannot be built: the document's aliases expand":           {k: "resources: [a.yaml]", "app/a.yaml": bomb},
		"in the text of this entry, the document's aliases expand":               {k: fmt.Sprintf("patches: [{patch: %q}]", bomb)},
		"more than the limit of 2000 kustomizations":                             doubling,
		":2: cannot be built: " + server.URL + " is remote":                      {k: "transformers:\n- a.yaml", "app/a.yaml": builtin("PatchTransformer", "path: '"+server.URL+"'")},
		"more than the limit of 10000 objects":                                   {k: "resources: [a.yaml, a.yaml]", "app/a.yaml": strings.Repeat("---\n{apiVersion: v1, kind: A}\n", 5001)},
		"includes itself":                                                        {k: "resources: [../b]", "b/kustomization.yaml": "resources: [../app]"},
		`the folder "base" has no kustomization`:                                 {k: "resources: [../base]", "base/a.yaml": deployment},
		"several kustomization files":                                            {k: "namespace: a", "app/Kustomization": "namespace: b"},
		"is empty":                                                               {k: "# nothing"},
		`needs the plugin "ksops"`:                                               {k: "generators: [a.yaml]", "app/a.yaml": "{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: a}}"},
		"renders a Helm chart":                                                   {k: "helmCharts: [{name: a}]"},
		`"../../outside" is outside the repository's files`:                      {k: "configMapGenerator: [{name: a, envs: [../../outside]}]"},
		`"../.git/config" is outside the repository's files`:                     {k: "configMapGenerator: [{name: a, envs: [../.git/config]}]", ".git/config": "a=b"},
		`"." is not a regular file`:                                              {k: "configMapGenerator: [{name: a, files: [.]}]"},
		"kustomize says: no resource matches strategic merge patch \"Deployment": {k: "patches: [{path: a.yaml}]", "app/a.yaml": deployment},
		"kustomize says: may not add resource with an already registered id":     {k: "resources: [a.yaml, b.yaml]", "app/a.yaml": deployment, "app/b.yaml": deployment},
	} {
		if got := tree.fault(t); !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestNoErrorQuotesASecret(t *testing.T) {
	const k = "app/kustomization.yaml"
	for _, tree := range []files{
		{k: "secretGenerator: [{name: a, literals: [hunter2]}]"},
		{k: "secretGenerator: [{name: a, literals: [a=hunter2, a=hunter2]}]"},
		{k: "patches: [{patch: 'password: hunter2'}]"},
		{k: "resources: [a.yaml]", "app/a.yaml": "kind: Secret\nstringData: {a: hunter2}"},
		{k: "transformers: ['" + builtin("SecretGenerator", "files: hunter2") + "']"},
		{k: "generators: ['{apiVersion: builtin, kind: SecretGenerator, literals: [a=hunter2]}']"},
	} {
		if got := tree.fault(t); strings.Contains(got, "hunter2") {
			t.Errorf("got %s", got)
		}
	}
	if got := remoteError("https://me:hunter2@git.example/a//b?token=hunter2").Error(); !strings.HasPrefix(got, "https://git.example/a//b is") {
		t.Errorf("got %s", got)
	}
}

func TestFieldsAreFoundWhereTheyAreSet(t *testing.T) {
	documents := files{
		"base/kustomization.yaml": "resources: [web.yaml]",
		"base/web.yaml":           strings.Replace(deployment, "web", "web-old", 1) + "---\n" + deployment,
		"app/proxy.yaml":          "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers:\n      - name: proxy\n        image: proxy:2\n",
		"app/settings.env":        "A=b",
		"app/kustomization.yaml": `resources: [../base]
namePrefix: my-
namespace: shop
configMapGenerator:
- name: settings
  envs: [settings.env]
patches:
- path: proxy.yaml
- target: {name: web}
  patch: |
    - op: add
      path: /spec/strategy
      value:
        type: Slow
`}.build(t)
	if len(documents) != 3 {
		t.Fatalf("got %+v", documents[0])
	}
	web, settings := documents[1], documents[2]
	if web.Name != "my-web" || web.Place() != "base/web.yaml:15" || web.Overlay != "app" || strings.Contains(string(web.JSON), "annotations") {
		t.Errorf("got %s of %s: %s", web.Place(), web.Overlay, web.JSON)
	}
	if got := settings.Locate("data.A"); got.File != "app/kustomization.yaml" || got.Line != 5 {
		t.Errorf("got %+v for what was generated", got)
	}
	// The patch moves its container to the front.
	for field, want := range map[string]string{
		"spec.replicas":                          "base/web.yaml:20",
		"spec.selector":                          "base/web.yaml:19",
		"metadata.name":                          "base/web.yaml:18",
		"metadata.namespace":                     "app/kustomization.yaml:3",
		"spec.template.spec.containers[0].image": "app/proxy.yaml:9",
		"spec.template.spec.containers[1].image": "base/web.yaml:25",
		"spec.strategy.type":                     "app/kustomization.yaml:14",
	} {
		if at := web.Locate(field); fmt.Sprintf("%s:%d", at.File, at.Line) != want {
			t.Errorf("%s: got %+v, want %s", field, at, want)
		}
	}
}

func TestRoots(t *testing.T) {
	top := files{
		"app/kustomization.yaml": "resources: [../elsewhere]\ntransformers: [../list]", "elsewhere/kustomization.yaml": "bases: [../base]",
		"base/kustomization.yaml": "namespace: a", "list/kustomization.yaml": "resources: []", "part/kustomization.yaml": "kind: Component",
		"loop/kustomization.yaml": "resources: [.]",
	}.write(t)
	var folders []string
	for _, name := range []string{"app", "base", "list", "loop", "part"} {
		folders = append(folders, filepath.Join(top, name))
	}
	if got := NewSet().Roots(folders); len(got) != 2 || got[0] != folders[0] || got[1] != folders[3] {
		t.Errorf("got %v", got)
	}
}
