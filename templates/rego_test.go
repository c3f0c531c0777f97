package templates_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/types"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fieldgate/fieldgate/internal/builtin"
)

func modules(t *testing.T) map[string]*ast.Module {
	// The tests replace the builtin, which only has to exist.
	rego.RegisterBuiltin1(&rego.Function{Name: "external_data", Decl: types.NewFunction(types.Args(types.A), types.A)},
		func(rego.BuiltinContext, *ast.Term) (*ast.Term, error) { return nil, errors.New("not replaced") })
	loaded, _, err := tester.Load([]string{"src"}, func(path string, info fs.FileInfo, _ int) bool {
		return !info.IsDir() && !strings.HasSuffix(path, ".rego")
	})
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestRego(t *testing.T) {
	results, err := tester.NewRunner().SetModules(modules(t)).RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for result := range results {
		ran++
		t.Run(result.Package+"."+result.Name, func(t *testing.T) {
			if !result.Pass() {
				t.Errorf("%s: failed (error: %v)", result.Location, result.Error)
			}
		})
	}
	if ran == 0 {
		t.Error("no Rego test ran")
	}
}

func TestTheCustomResourceTemplateKnowsWhichGroupsToLeaveAlone(t *testing.T) {
	groups := map[string]bool{}
	for kind := range scheme.Scheme.AllKnownTypes() {
		groups[kind.Group] = true
	}
	for _, group := range builtin.CoveredGroups() {
		groups[group] = true
	}

	options := []func(*rego.Rego){rego.Query("data.fieldgatecustomresource.is_left_alone(input)")}
	for _, module := range modules(t) {
		options = append(options, rego.ParsedModule(module))
	}
	query, err := rego.New(options...).PrepareForEval(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for group := range groups {
		if results, err := query.Eval(t.Context(), rego.EvalInput(group)); err != nil || !results.Allowed() {
			t.Errorf("the group %q is not left alone (error: %v)", group, err)
		}
	}
}
