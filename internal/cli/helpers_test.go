package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/scan"
)

const loafCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: loaves.bakery.example}
spec:
  group: bakery.example
  scope: Namespaced
  names: {kind: Loaf, plural: loaves}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              grams: {type: integer, maximum: 900}
              flour:
                type: string
                x-kubernetes-validations: [{rule: self == oldSelf, message: flour cannot change}]
          status:
            type: object
            properties:
              slices: {type: integer, minimum: 0}
`

// loaf has its spec on line 4.
func loaf(metadata, spec string) string {
	return fmt.Sprintf("apiVersion: bakery.example/v1\nkind: Loaf\nmetadata: {%s}\nspec: {%s}\n", metadata, spec)
}

const knativeService = `apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      nodeSelector: {disk: fast}
      containers:
      - image: registry.example.com/web:1
`

const nodeSelectorsEnabled = `apiVersion: v1
kind: ConfigMap
metadata: {name: config-features, namespace: knative-serving}
data: {kubernetes.podspec-nodeselector: enabled}
`

func documents(texts ...string) string { return strings.Join(texts, "---\n") }

// inFolder makes the working directory a new one with these files.
func inFolder(t testing.TB, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

type commandOutcome struct {
	stdout, stderr string
	status         int
}

func runCommand(t testing.TB, stdin string, args ...string) commandOutcome {
	t.Helper()
	// No test may find the kubeconfig of whoever runs it.
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	var stdout, stderr strings.Builder
	status := Run(t.Context(), Invocation{Args: args, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Version: "v1.2.3"})
	return commandOutcome{stdout.String(), stderr.String(), status}
}

type jsonReport struct {
	Results []scan.Result `json:"results"`
	scan.Totals
}

func (o commandOutcome) report(t testing.TB) jsonReport {
	t.Helper()
	var report jsonReport
	if err := json.Unmarshal([]byte(o.stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, o)
	}
	return report
}

// verdicts gives each result that was not skipped as "NAME RESULT FIELD...", with a + before what is new.
// It leaves out valid CRDs and Namespaces.
func (r jsonReport) verdicts() []string {
	var lines []string
	for _, result := range r.Results {
		words := []string{result.Name, plusIf(result.NewlyInvalid) + string(result.Result)}
		for _, finding := range result.Errors {
			words = append(words, plusIf(finding.New)+finding.Field)
		}
		setsTheScene := result.Result == "valid" && (result.Kind == "CustomResourceDefinition" || result.Kind == "Namespace")
		if result.Result != "skipped" && !setsTheScene {
			lines = append(lines, strings.TrimSpace(strings.Join(slices.Compact(words), " ")))
		}
	}
	return lines
}

func plusIf(isNew bool) string {
	if isNew {
		return "+"
	}
	return ""
}

func (o commandOutcome) wantVerdicts(t *testing.T, status int, verdicts ...string) {
	t.Helper()
	if got := o.report(t).verdicts(); o.status != status || !slices.Equal(got, verdicts) {
		t.Errorf("got status %d and %q, want %d and %q\n%s%s", o.status, got, status, verdicts, o.stdout, o.stderr)
	}
}

func (o commandOutcome) wantText(t *testing.T, status int, texts ...string) {
	t.Helper()
	rest := o.stdout + o.stderr
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("no %q, in its order, in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	if o.status != status {
		t.Errorf("got status %d, want %d", o.status, status)
	}
}
