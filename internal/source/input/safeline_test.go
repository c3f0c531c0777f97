package input

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestSafeLine(t *testing.T) {
	for text, want := range map[string]string{
		"  region: eu-west-1 # hunter2":                   "  region: eu-west-1",
		"spec: {grams: 1, size: 10Gi, type: 'ClusterIP'}": "spec: {grams: 1, size: 10Gi, type: 'ClusterIP'}",
		"pods: [10.0.0.0/8, \"0 1 * * *\"]":               "pods: [10.0.0.0/8, \"0 1 * * *\"]",
		"image: Registry/a:1":                             "image: Registry/a:1",
		"image: me:hunter2@registry/a":                    "image: (hidden)",
		"env: [{name: PORT, value: '80'}]":                "env: [{name: PORT, value: (hidden)",
		"args:\n- --db-password=hunter2":                  "",
		"text: |\n  a: b":                                 "",
		"data:\n  c: |\n    apiVersion: v1\n    a: b":     "    a: (hidden)",
		"spec: {a: 1, a: 2}":                              "spec: {a: (hidden)",
		"spec: a: b":                                      "",
	} {
		text = pod("a") + text
		if got := read(text)[0].SafeLine(1 + strings.Count(text, "\n")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Each of these has a secret at $, in a place where people put one.
var secretPlaces = []string{
	"data:\n  a: $", "stringData: {a: $}", "binaryData:\n  a: $",
	"env:\n- name: a\n  value: $", "env:\n- A=$", "env:\n- a: $", "env:\n- {name: a, vaule: $}", "env:\n- name: a\n  value:\n    $",
	"env: [{name: a, value: x,$}]", "variables:\n- {name: DB_PASSWORD, is: $}", "DB_URL: $",
	"args: --db=$", "args:\n- --db\n- $", "command: [sh, -c, $]", "flags:\n- --db=$",
	"httpHeaders:\n- Authorization: Bearer $", "headers: {x: $}", "Authorization: $",
	"annotations:\n  a: $", "annotations:\n  kubectl.kubernetes.io/last-applied-configuration: |\n    {\"apiVersion\":\"v1\",\"a\":\"$\"}",
	"text: |\n  $\n  a: $", "text: >-\n  $", "text: \"a\n  $\"", "text: |\n  apiVersion: v1\n  a: $\n  b: [$]",
	"{a: 1, password: $, b: 2}", "apiKey: $", "psk: $", "jwt: $", "bearer: $", "recoveryPhrase: $", "token: !!str $", "password: *$", "password: &$ a", "password: !$ a", "password: !!$ a", "password: !!int $",
	"a: &a $\npassword: *a", "a: &a\n  b: $\nenv: *a", "a: 1 # $", "# $\na: 1",
	"url: https://me:$@example.com", "url: https://example.com/hook/$", "a: me:$@tcp(db)/x", "image: me:$@registry/a",
	"{kind: Secret, a: $}", "password: {{ $ }}", "password: \"\\$\"",
}

var (
	secretKinds  = []string{"Secret", "'Secret'", `"\x53ecret"`, "!!str Secret", "secret", ">-\n  Secret", "Secret # c"}
	secretValues = []string{"canary", "canary7", "CANARY", "5550199", "canary/a+b==", "'canary'"}
)

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

// secretDocument wraps a secret in an object, and sometimes in a list or in JSON.
func secretDocument(random *rand.Rand) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	kind, body := "Pod", pick(secretPlaces)
	if random.IntN(5) == 0 {
		kind, body = pick(secretKinds), "a: $"
	}
	text := fmt.Sprintf("apiVersion: v1\nkind: %s\nspec:\n%s\nz: 1", kind, indented(strings.ReplaceAll(body, "$", pick(secretValues))))
	if random.IntN(3) == 0 {
		text = "kind: List\nitems:\n- " + jsonPod("a") + "\n-\n" + indented(text)
	}
	// JSON has no anchors and no block scalars, which alone mark some places.
	if converted, err := yaml.YAMLToJSON([]byte(text)); err == nil && !strings.ContainsAny(body, "&>") && random.IntN(4) == 0 {
		return string(converted)
	}
	return text
}

// damaged makes the slips that cause a fault, and leaves each key beside its value.
func damaged(random *rand.Rand, text string) string {
	lines := strings.Split(text, "\n")
	i := random.IntN(len(lines))
	lines[i] = []string{"\t" + lines[i], lines[i] + ": x: y", lines[i] + "\n" + lines[i], "'" + lines[i], "]" + lines[i]}[random.IntN(5)]
	return strings.Join(lines, "\n")
}

func TestNoSecretIsShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var shownLines, faults int
	for range 6000 {
		text := secretDocument(random)
		if random.IntN(2) == 0 {
			text = damaged(random, text)
		}
		for _, d := range read(text) {
			shown := fmt.Sprintln(d.Fault)
			if d.Fault != nil {
				faults++
			}
			for line := range strings.Count(text, "\n") + 2 {
				if safe := d.SafeLine(line); safe != "" {
					shown += safe + "\n"
					shownLines++
				}
			}
			if strings.Contains(strings.ToLower(shown), "canary") || strings.Contains(shown, "5550199") {
				t.Fatalf("of\n%s\nthis is shown:\n%s", text, shown)
			}
		}
	}
	if shownLines < 1000 || faults < 1000 {
		t.Errorf("only %d lines were shown, and %d faults found", shownLines, faults)
	}
}
