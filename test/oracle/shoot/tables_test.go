package shoot

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/test/oracle/internal/compare"
	"github.com/fieldgate/fieldgate/validators"
	"github.com/fieldgate/fieldgate/validators/shoot"
)

var update = flag.Bool("update", false, "write the version tables from upstream's")

const tablesDir = "../../../validators/shoot/tables/"

// TestTables shows what a new Gardener release changes. Upstream does not export
// its tables, so they are read from its source.
func TestTables(t *testing.T) {
	gates, apis, plugins := variables(t, "features/featuregates.go"), variables(t, "apigroups/apigroups.go"), variables(t, "admissionplugins/admissionplugins.go")
	pluginRows := rows(t, plugins["admissionPluginsVersionRanges"])
	for _, name := range plugins["admissionPluginsSupportingExternalKubeconfig"].(*ast.CallExpr).Args {
		i := slices.IndexFunc(pluginRows, func(row string) bool { return strings.Fields(row)[0] == literal(name) })
		pluginRows[i] += " kubeconfig"
	}
	for file, lines := range map[string][]string{
		"feature-gates.txt":     rows(t, gates["featureGateVersionRanges"]),
		"admission-plugins.txt": pluginRows,
		"apis.txt":              append(rows(t, apis["apiGroupVersionRanges"]), rows(t, apis["apiGVRVersionRanges"])...),
	} {
		slices.Sort(lines)
		want := "# What Gardener knows, by Kubernetes version. To refresh: go -C test/oracle test ./shoot -run TestTables -update\n" + strings.Join(lines, "\n") + "\n"
		if *update {
			if err := os.WriteFile(tablesDir+file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(readFile(t, tablesDir+file), want); diff != "" {
			t.Errorf("%s differs from upstream (-ours +theirs); take it in with -update:\n%s", file, diff)
		}
	}
}

// TestEveryTableEntry compares the verdict on each entry, on and off, in each version.
func TestEveryTableEntry(t *testing.T) {
	set, source, speller := ruletest.Set(t, shoot.New()), newSource(t), compare.NewSpeller(t, misspelt)
	for _, sample := range []string{"shoot", "workerless"} {
		for minor := 26; minor <= 38; minor++ {
			for _, enabled := range []bool{true, false} {
				gates, apis := map[string]any{}, map[string]any{}
				var plugins []any
				for _, name := range entries(t, "feature-gates.txt") {
					gates[name] = enabled
				}
				for _, name := range entries(t, "apis.txt") {
					apis[name] = enabled
				}
				for _, name := range entries(t, "admission-plugins.txt") {
					plugins = append(plugins, map[string]any{"name": name, "disabled": !enabled, "config": map[string]any{}, "kubeconfigSecretName": "a"})
				}
				m := source.read(validators.Review{Operation: validators.Create, Object: ruletest.JSON(t, readFile(t, tablesDir+"../samples/"+sample+".yaml"))})
				source.put(m.object, "spec.kubernetes.version", fmt.Sprintf("1.%d.0", minor))
				source.put(m.object, "spec.kubernetes.kubeAPIServer", map[string]any{"featureGates": gates, "runtimeConfig": apis, "admissionPlugins": plugins})

				errs, err := upstream(t.Context(), m, m.review(t))
				if err != nil {
					t.Fatal(err)
				}
				verdict, errs := reconcile(m, set.Review(t.Context(), m.review(t)), errs, speller, func(string) {})
				var want []validators.Finding
				for _, err := range errs {
					want = append(want, validators.Finding{Field: speller.Correct(err.Field), Type: err.Type})
				}
				if diff := cmp.Diff(ruletest.Places(verdict.Errors), ruletest.Places(want)); diff != "" {
					t.Errorf("%s on 1.%d with all set to %t (-ours +theirs):\n%s", sample, minor, enabled, diff)
				}
			}
		}
	}
}

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func entries(t *testing.T, table string) (names []string) {
	for line := range strings.Lines(readFile(t, tablesDir+table)) {
		if name := strings.Fields(line)[0]; name != "#" {
			names = append(names, name)
		}
	}
	return names
}

// variables returns the initial values in one of upstream's validation files.
func variables(t *testing.T, file string) map[string]ast.Expr {
	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/gardener/gardener").Output()
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), filepath.Join(strings.TrimSpace(string(module)), "pkg/utils/validation", file), nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]ast.Expr{}
	for node := range ast.Preorder(parsed) {
		if spec, isVariable := node.(*ast.ValueSpec); isVariable && len(spec.Values) == 1 {
			values[spec.Names[0].Name] = spec.Values[0]
		}
	}
	return values
}

func rows(t *testing.T, table ast.Expr) (lines []string) {
	composite, found := table.(*ast.CompositeLit)
	if !found {
		t.Fatal("upstream has moved or renamed a table")
	}
	for _, element := range composite.Elts {
		entry, facts := element.(*ast.KeyValueExpr), map[string]string{}
		for node := range ast.Preorder(entry.Value) {
			if pair, isPair := node.(*ast.KeyValueExpr); isPair && literal(pair.Key) != "VersionRange" {
				facts[literal(pair.Key)] = literal(pair.Value)
			}
		}
		line, locked := literal(entry.Key), " locked-off=%s"
		if facts["LockedValue"] == "true" {
			locked = " locked-on=%s"
		}
		delete(facts, "LockedValue")
		for _, fact := range [][2]string{
			{"AddedInVersion", " added=%s"}, {"LockedToDefaultInVersion", locked}, {"RemovedInVersion", " removed=%s"},
			{"Required", " required"}, {"RequiredForWorkerless", " required-by-workerless"}, {"AllowsConfiguration", " config"},
		} {
			if value := facts[fact[0]]; value != "" && value != "false" {
				line += strings.ReplaceAll(fact[1], "%s", value)
			}
			delete(facts, fact[0])
		}
		if len(facts) > 0 {
			t.Errorf("upstream says %v of %s, for which the validator has no rule yet", facts, line)
		}
		lines = append(lines, line)
	}
	return lines
}

func literal(expression ast.Expr) string {
	return strings.Trim(types.ExprString(expression), `"`)
}
