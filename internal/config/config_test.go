package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/pflag"

	"github.com/fieldgate/fieldgate/internal/waiver"
)

var keys = []string{"profile", "now", "crds", "failOn", "skipKind", "exclude", "deferVars", "set", "chunkSize"}

func flagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("check", pflag.ContinueOnError)
	for _, name := range []string{"crds", "exclude", "set", "waivers"} {
		flags.StringArray(name, nil, "")
	}
	flags.String("profile", "", "")
	flags.StringSlice("fail-on", []string{"invalid"}, "")
	flags.Bool("defer-vars", false, "")
	return flags
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheFirstVersionOfTheConfigurationIsRead(t *testing.T) {
	const path = "testdata/v1/config.yaml"
	got, err := Read(path, keys)
	must(t, err)
	want := &File{Path: path, Settings: []Setting{
		{"profile", 3, []string{"strict"}},
		{"now", 4, []string{"2027-01-10T00:00:00Z"}},
		{"crds", 5, []string{"crds/"}},
		{"failOn", 6, []string{"invalid", "warning"}},
		{"skipKind", 7, []string{"Churn", "Service."}},
		{"exclude", 10, []string{"**/editor/**"}},
		{"deferVars", 11, []string{"true"}},
		{"set", 12, []string{"unknownFields=warn", `exempt=["knative/reserved-*","shoot/region"]`, "shoot.kubernetesVersion=1.30"}},
		{"chunkSize", 17, []string{"100"}},
		{"waivers", 18, []string{"waivers.yaml"}},
	}, Waivers: []waiver.Waiver{{
		Rule: "customresource/schema", Reason: "moves to a rack in March", Kind: new("Tray"), Namespace: new("team-*"),
		Name: new("broken-today"), Field: "spec.rows", Until: "2027-03-31", File: path, Line: 20,
	}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFlagsWinAndPathsAreTheFiles(t *testing.T) {
	file, err := Read("testdata/v1/config.yaml", keys)
	must(t, err)
	flags := flagSet()
	must(t, flags.Parse([]string{"--profile=upstream", "--set=exempt=shoot/dns"}))
	must(t, file.Apply(flags))
	folder, err := filepath.Abs("testdata/v1")
	must(t, err)
	for name, want := range map[string]string{
		"profile": "upstream", "fail-on": "[invalid,warning]", "defer-vars": "true",
		"crds": "[testdata/v1/crds]", "waivers": "[testdata/v1/waivers.yaml]", "exclude": "[" + folder + "/**/editor/**]",
		"set": "[unknownFields=warn,shoot.kubernetesVersion=1.30,exempt=shoot/dns]",
	} {
		if got := flags.Lookup(name).Value.String(); got != want {
			t.Errorf("--%s is %s, want %s", name, got, want)
		}
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	const waivers = "version: 1\nwaivers:\n- rule: a/b\n"
	for text, want := range map[string]string{
		"":                                   "f:1: the file is empty",
		"- rule: a/b":                        "f:1: the file must be a mapping",
		"profile: strict":                    "f:1: the file needs version: 1",
		"versionn: 1":                        `f:1: unknown key "versionn"; did you mean "version"?`,
		"newer: key\nversion: 2":             `f:2: this release reads version 1, not "2"`,
		"version: 1\n\nfailon: []":           `f:3: unknown key "failon"; did you mean "failOn"?`,
		"version: 1\nskip-kind: A":           `f:2: unknown key "skip-kind"; did you mean "skipKind"?`,
		"version: 1\nnow: a\nnow: b":         "f:3: duplicate key",
		"version: 1\n---\nnow: a":            "f:3: a second document",
		"version: 1\nprofile: [a, b]":        "f:2: profile takes one value",
		"version: 1\ndeferVars: maybe":       "f:2: deferVars: ",
		"version: 1\ncrds: {a: b}":           "f:2: crds must be text",
		waivers:                              "f:3: a waiver needs a reason",
		waivers + "  reson: r":               `f:4: unknown key "reson"; did you mean "reason"?`,
		waivers + "  reason: r\n  name:":     "f:5: name has no value",
		waivers + "  reason: r\n  until: 31": "f:3: until is \"31\"; write the last day as YYYY-MM-DD",
	} {
		file, err := parse("f", []byte(text), keys)
		if err == nil {
			err = file.Apply(flagSet())
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTheNearestConfigurationInTheRepositoryIsFound(t *testing.T) {
	root := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(root, "repo", "a", "b"), 0o700))
	t.Chdir(filepath.Join(root, "repo", "a", "b"))
	for _, step := range [][2]string{{"../../.git", ""}, {"../../../" + Name, ""}, {"../../" + Name, "../../" + Name}, {Name, Name}} {
		must(t, os.WriteFile(step[0], nil, 0o600))
		if got, err := Find(); got != step[1] || err != nil {
			t.Errorf("after %s: got %q, %v", step[0], got, err)
		}
	}
}

func addFixture(f *testing.F, path string) {
	text, err := os.ReadFile(path)
	must(f, err)
	f.Add(text)
}

func FuzzConfiguration(f *testing.F) {
	addFixture(f, "testdata/v1/config.yaml")
	f.Add([]byte("version: 1\nset: &a {b: [*a]}\nfailOn: []"))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := parse("f", text, keys)
		if err == nil {
			err = file.Apply(flagSet())
		}
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}

func FuzzWaivers(f *testing.F) {
	addFixture(f, "testdata/v1/waivers.yaml")
	f.Add([]byte(`{version: 1, waivers: [{rule: "*", reason: "a\n b", name: no, namespace: "", kind: "null", fingerprint: 1e3, field: '\*[*]('}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := parse("f", text, nil)
		if err != nil {
			return
		}
		if list, err := waiver.NewList(file.Waivers, []string{"customresource/schema", "knative/port"}); err == nil {
			list.For(waiver.Object{Namespace: "team-a", Name: "no"}, "2026-01-01").Find(waiver.Finding{Rule: "knative/port", Field: "spec"})
		}
		path := filepath.Join(t.TempDir(), "waivers.yaml")
		must(t, WriteWaivers(path, file.Waivers))
		again, err := Read(path, nil)
		must(t, err)
		if diff := cmp.Diff(file.Waivers, again.Waivers, cmpopts.IgnoreFields(waiver.Waiver{}, "File", "Line")); diff != "" {
			t.Errorf("writing changed the waivers: %s", diff)
		}
	})
}
