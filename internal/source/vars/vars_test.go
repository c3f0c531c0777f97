package vars

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fieldgate/fieldgate/internal/source/input"
)

func read(t *testing.T, text string) (Values, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vars")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read([]string{path})
}

func TestEveryFormGivesTheSameValues(t *testing.T) {
	want := Values{"TOWN": "Le Mans", "VERSION": "1.30"}
	for _, text := range []string{
		"TOWN=Le Mans\nVERSION=1.30",
		"\ufeff# ours\r\nexport TOWN = \"Le Mans\" # \"here\"\r\n\r\nVERSION='1.30'  \r\n",
		"TOWN: Le Mans\nVERSION: 1.30",
		`{"TOWN": "Le Mans", "VERSION": 1.30}`,
		"apiVersion: v1\nkind: ConfigMap\ndata: {TOWN: Le Mans}\n---\napiVersion: v1\nkind: Secret\ndata: {VERSION: MS4zMAo=}",
		"apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec: {postBuild: {substitute: {TOWN: Le Mans, VERSION: '1.30'}}}",
	} {
		if got, err := read(t, text); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestFaultsNameTheirLineAndNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"A=b\nhunter2":                  ":2: the line is not NAME=VALUE",
		"A=b\nB=\"hunter2":              ":2: the value's quote is not closed",
		"A=b\nB-C=hunter2":              ":2: a variable's name",
		"# a\nA: b\nA: hunter2":         `:3: duplicate key "A"`,
		"A: b\nB: [hunter2]":            ":2: a variable's value is text",
		"hunter2":                       ":1: variables are lines of",
		"A: ENC[AES256_GCM,data:b]":     ":1: the value is encrypted",
		"apiVersion: v1\nkind: Service": ":1: found no ConfigMap",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFill(t *testing.T) {
	values := Values{"A": "bun", "N": "3", "QUOTED": `"3"`, "BROKEN": "[", "LONG": strings.Repeat("a", 1<<20)}
	for written, want := range map[string]string{
		"${A}-${A^^}-${A:1:1}":          `"bun-BUN-u"`,
		`"${N}"`:                        `3`,
		"${QUOTED}":                     `"3"`,
		"${B:=${N}}":                    `3`,
		"${B}/${A}":                     `"${B}/bun"`,
		"$${A} $(A) $A $$ ${1} ${A[@]}": `"${A} $(A) $A $$ ${1} ${A[@]}"`,
		"${BROKEN}":                     "YAML syntax error",
		strings.Repeat("${LONG}", 99):   "more than the limit",
	} {
		d := slices.Collect(input.Parse("a", []byte("apiVersion: v1\nkind: A\nmetadata:\n  name: ${A}\nvalue: "+written)))[0]
		values.Fill(d)
		if d.Fault != nil && !strings.Contains(d.Fault.Error(), want) || d.Fault == nil && (d.Name != "bun" || !strings.HasSuffix(string(d.JSON), want+"}")) {
			t.Errorf("%.40s: got %.200s, %v, want %s", written, d.JSON, d.Fault, want)
		}
	}
}
