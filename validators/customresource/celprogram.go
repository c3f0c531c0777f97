package customresource

import (
	"context"
	"hash/maphash"
	"sync/atomic"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// program is an expression that is ready to run, on any goroutine.
type program struct {
	cel.Program
	loops bool

	// Most rules see only a type or whether a field is set, which few objects differ in.
	// So a program with a view remembers some values that it was true of.
	view   *view
	passes [rememberedPasses]atomic.Pointer[celPass]
}

const rememberedPasses = 32

type celPass struct {
	seen string
	cost uint64
}

var passSeed = maphash.MakeSeed()

func newProgram(env *cel.Env, expression *cel.Ast) (*program, error) {
	loops := ast.MatchDescendants(ast.NavigateAST(expression.NativeRep()), ast.KindMatcher(ast.ComprehensionKind))
	// The environment already tracks the cost, and limits that of one call.
	planned, err := env.Program(expression, cel.InterruptCheckFrequency(celconfig.CheckFrequency))
	return &program{Program: planned, loops: len(loops) > 0, view: viewOf(env, expression)}, err
}

// run returns the program's value, which may be a CEL error, and what the server would charge for it.
func (p *program) run(ctx context.Context, s *subject, scratch []byte) (result ref.Val, cost uint64) {
	if p.view == nil {
		return p.interpret(ctx, s)
	}
	seen := p.view.encode(scratch, s.value)
	if len(seen) > maxViewBytes {
		return p.interpret(ctx, s)
	}
	slot := &p.passes[maphash.Bytes(passSeed, seen)%uint64(len(p.passes))]
	if known := slot.Load(); known != nil && known.seen == string(seen) {
		return types.True, known.cost
	}
	// A loop that was interrupted has cost too little.
	if result, cost = p.interpret(ctx, s); result == types.True && ctx.Err() == nil {
		slot.Store(&celPass{string(seen), cost})
	}
	return result, cost
}

// interpret stops when the context ends. Only loops look at it, and handing it over costs
// as much as a simple rule does.
func (p *program) interpret(ctx context.Context, s *subject) (result ref.Val, cost uint64) {
	var details *cel.EvalDetails
	var err error
	if p.loops {
		result, details, err = p.ContextEval(ctx, s)
	} else {
		result, details, err = p.Eval(s)
	}
	if result == nil {
		result = types.WrapErr(err)
	}
	if actual := details.ActualCost(); actual != nil {
		cost = *actual
	}
	return result, cost
}
