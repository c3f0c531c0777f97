package customresource

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	servercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"
)

// selfType is the CEL type of self. Those of its parts are selfType.FIELD,
// selfType.@idx for list items and selfType.@elem for map values.
const selfType = "selfType"

// celRule is one of x-kubernetes-validations. It is type-checked and then planned
// in separate steps, each when it is first needed.
type celRule struct {
	apiextensionsv1.ValidationRule
	optionalOld bool
	checked     func() (*checkedRule, error)
	runnable    func() (*runnableRule, error)
}

type checkedRule struct {
	env                *cel.Env
	condition, message *cel.Ast
	// fieldPath is where below self the finding belongs.
	fieldPath trail
}

type runnableRule struct {
	*checkedRule
	usage
	evaluate, explain *program
}

func newRules(n *node, at *field.Path) []*celRule {
	plainEnv := sync.OnceValues(func() (*cel.Env, error) { return newEnv(n, false) })
	optionalEnv := sync.OnceValues(func() (*cel.Env, error) { return newEnv(n, true) })
	rules := make([]*celRule, len(n.Structural.XValidations))
	for i, source := range n.Structural.XValidations {
		r := &celRule{ValidationRule: source, optionalOld: source.OptionalOldSelf != nil && *source.OptionalOldSelf}
		env := plainEnv
		if r.optionalOld {
			env = optionalEnv
		}
		placed := func(err error) error {
			if err == nil {
				return nil
			}
			return fmt.Errorf("%s: %w", at.Child("x-kubernetes-validations").Index(i), err)
		}
		r.checked = sync.OnceValues(func() (*checkedRule, error) {
			checked, err := r.check(n, env)
			return checked, placed(err)
		})
		r.runnable = sync.OnceValues(func() (*runnableRule, error) {
			checked, err := r.checked()
			if err != nil {
				return nil, err
			}
			runnable, err := checked.plan()
			return runnable, placed(err)
		})
		rules[i] = r
	}
	return rules
}

// newEnv declares self and oldSelf in the environment in which the server runs rules.
func newEnv(n *node, optionalOld bool) (*cel.Env, error) {
	declared := common.SchemaDeclType(n, n.asResource != nil)
	if declared == nil {
		return nil, errors.New("a rule needs a value whose schema has a type")
	}
	declared = declared.MaybeAssignTypeName(selfType)
	base := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
	provider := servercel.NewDeclTypeProvider(declared)
	provider.SetRecognizeKeywordAsFieldName(true)
	options, err := provider.EnvOptions(base.CELTypeProvider())
	if err != nil {
		return nil, err
	}
	oldType := declared.CelType()
	if optionalOld {
		oldType = cel.OptionalType(oldType)
	}
	return base.Extend(append(options,
		cel.Variable(schemacel.ScopedVarName, declared.CelType()),
		cel.Variable(schemacel.OldScopedVarName, oldType),
	)...)
}

func (r *celRule) check(n *node, newEnv func() (*cel.Env, error)) (checked *checkedRule, err error) {
	checked = &checkedRule{}
	if checked.env, err = newEnv(); err != nil {
		return nil, err
	}
	if checked.condition, err = compileAs(checked.env, r.Rule, cel.BoolType); err != nil {
		return nil, fmt.Errorf("rule: %w", err)
	}
	if r.MessageExpression != "" {
		if checked.message, err = compileAs(checked.env, r.MessageExpression, cel.StringType); err != nil {
			return nil, fmt.Errorf("messageExpression: %w", err)
		}
	}
	if r.FieldPath != "" {
		path, _, err := schemacel.ValidFieldPath(r.FieldPath, n.Structural)
		if err != nil {
			return nil, fmt.Errorf("fieldPath: %w", err)
		}
		checked.fieldPath = trailOf(path.String())
	}
	return checked, nil
}

func compileAs(env *cel.Env, expression string, wanted *cel.Type) (*cel.Ast, error) {
	compiled, issues := env.Compile(expression)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("CEL compilation failed at column %d: %s", first.Location.Column()+1, strings.TrimSpace(first.Message))
	}
	if !compiled.OutputType().IsExactType(wanted) {
		return nil, fmt.Errorf("the CEL expression must give a %s, not a %s", wanted, compiled.OutputType())
	}
	return compiled, nil
}

func (c *checkedRule) plan() (runnable *runnableRule, err error) {
	runnable = &runnableRule{checkedRule: c, usage: usageOf(c.condition)}
	if runnable.evaluate, err = newProgram(c.env, c.condition); err == nil && c.message != nil {
		runnable.explain, err = newProgram(c.env, c.message)
	}
	return runnable, err
}

// checkAll type-checks rules on all cores, and returns the error of the first that has one.
func checkAll(rules []*celRule) error {
	errs := make([]error, len(rules))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, rule := range rules {
		workers.Go(func() error {
			errs[i] = withoutPanic(func() error {
				_, err := rule.checked()
				return err
			})
			return errs[i]
		})
	}
	// Its error is the earliest in time, which would differ from run to run.
	_ = workers.Wait()
	return cmp.Or(errs...)
}
