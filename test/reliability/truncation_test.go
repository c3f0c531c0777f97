package reliability

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	. "github.com/fieldgate/fieldgate/internal/testkit/providertest" //nolint:staticcheck // The tests read better without the prefix.
	"github.com/fieldgate/fieldgate/internal/testkit/ruletest"
	"github.com/fieldgate/fieldgate/provider"
	"github.com/fieldgate/fieldgate/validators"
)

// faults are findings of one sort, under one key.
type faults struct {
	Warning, Ratcheted, Old bool
	Count, KeyBytes         int
}

func (f faults) denyUnder(allowPreexisting, reportWarnings bool) bool {
	reported := !f.Warning || reportWarnings || (f.Ratcheted && !allowPreexisting)
	return f.Count > 0 && reported && (!f.Old || !allowPreexisting)
}

// faulty finds the faults that an object lists.
type faulty struct{}

var anyFault = &validators.Rule{ID: "faulty/any"}

func (faulty) Describe() validators.Description {
	return validators.Description{Name: "faulty", Rules: []*validators.Rule{anyFault}, PartialTypes: true}
}

func (faulty) Claim(schema.GroupVersionKind) validators.Claim { return validators.Claimed }

func (faulty) Validate(_ context.Context, c *validators.Check) error {
	var object struct{ Faults []faults }
	if err := c.Decode(&object); err != nil {
		return err
	}
	for i, f := range object.Faults {
		view, at := c, field.NewPath("f"+strconv.Itoa(i), strings.Repeat("k", f.KeyBytes))
		switch {
		case c.Operation == validators.Stored && !f.Old:
			continue
		case f.Ratcheted && c.Operation == validators.Stored:
		case f.Ratcheted:
			view = c.AsRatcheted()
		case f.Warning:
			view = c.AsWarnings()
		}
		for n := range f.Count {
			view.Required(anyFault, at.Child("n"+strconv.Itoa(n)), "must be set")
		}
	}
	return nil
}

func randomFaults(rng *rand.Rand) (all []faults, fitsASet bool) {
	total := 0
	for _, old := range []bool{false, true} {
		for _, f := range []faults{{}, {Warning: true}, {Warning: true, Ratcheted: true}} {
			f.Old, f.KeyBytes = old, 1
			if f.Count = []int{0, 0, 0, 1, 1, 100, 1000}[rng.IntN(7)]; f.Count == 100 && rng.IntN(8) == 0 {
				f.KeyBytes = 32 << 10
			}
			all, total = append(all, f), total+f.Count*f.KeyBytes
		}
	}
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all, total <= 1000
}

func TestATruncatedVerdictNeverPassesWhatTheWholeWouldDeny(t *testing.T) {
	e, _ := Serve(t, ruletest.Set(t, faulty{}), provider.Options{Deadline: time.Minute, DrainDelay: time.Millisecond})
	var answer ast.Value
	query := Must(rego.New(
		rego.Query(`count(data.lib.fieldgate.violations("faulty")) > 0`),
		rego.Module("fieldgate.rego", string(Must(os.ReadFile("../../templates/src/lib/fieldgate.rego")))),
		rego.Function1(&rego.Function{Name: "external_data", Decl: types.NewFunction(types.Args(types.A), types.A)},
			func(rego.BuiltinContext, *ast.Term) (*ast.Term, error) { return ast.NewTerm(answer), nil }),
	).PrepareForEval(t.Context()))

	rng, truncated := rand.New(rand.NewPCG(1, 2)), 0
	for range 120 {
		all, fitsASet := randomFaults(rng)
		object := map[string]any{"apiVersion": "a/v1", "kind": "A", "Faults": all}
		verdict := Must(e.Ask(Key(ruletest.Unchanged(Must(json.Marshal(object)))))).Items[0].Value
		if verdict.Result == validators.Unchecked {
			t.Fatal(verdict.Reason)
		}
		if verdict.Truncated {
			truncated++
		}
		answer = Must(ast.InterfaceToValue(map[string]any{"responses": []any{[]any{"k", verdict}}, "errors": []any{}, "status_code": 200, "system_error": ""}))
		for _, p := range []struct{ allowPreexisting, reportWarnings bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
			results := Must(query.Eval(t.Context(), rego.EvalInput(map[string]any{
				"review":     map[string]any{"operation": "UPDATE", "object": object, "oldObject": object},
				"parameters": map[string]any{"allowPreexisting": p.allowPreexisting, "reportWarnings": p.reportWarnings, "onFailure": "allow"},
			})))
			want := slices.ContainsFunc(all, func(f faults) bool { return f.denyUnder(p.allowPreexisting, p.reportWarnings) })
			// Only what a Set had to leave out may be taken for new.
			if denied := results.Allowed(); denied != want && (want || fitsASet) {
				t.Errorf("%+v under %+v: denied is %t", all, p, denied)
			}
		}
	}
	if truncated < 60 {
		t.Errorf("only %d verdicts were truncated", truncated)
	}
}
