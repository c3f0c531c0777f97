package customresource

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	servercel "k8s.io/apiserver/pkg/cel"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// usage is what a rule's text does with its variables.
type usage struct {
	usesOld bool
	// createOnly says that the rule asks only whether there is an old value, never what it is.
	createOnly       bool
	parsesQuantities bool
	// selected names the fields that are read, and compared the objects that are
	// read whole, both by their place under selfType.
	selected, compared []string
}

// comparisons are the functions that look into the objects they are given.
var comparisons = []string{
	operators.Equals, operators.NotEquals, operators.In, "dyn", "distinct", "includes", "indexOf", "lastIndexOf",
	"sets.contains", "sets.equivalent", "sets.intersects",
}

func usageOf(expression *cel.Ast) usage {
	var u usage
	tree := expression.NativeRep()
	oldUses, presenceTests := 0, 0
	selects := func(operand ast.Expr, name string) {
		u.selected = append(u.selected, objectIn(tree.GetType(operand.ID()))+"."+escaped(name))
	}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.IdentKind:
			if isOldSelf(e) {
				oldUses++
			}
		case ast.SelectKind:
			if selection := e.AsSelect(); !selection.IsTestOnly() {
				selects(selection.Operand(), selection.FieldName())
			}
		case ast.CallKind:
			call := e.AsCall()
			switch function := call.FunctionName(); {
			case function == "hasValue" && isOldSelf(call.Target()):
				presenceTests++
			case function == "quantity" || function == "isQuantity":
				u.parsesQuantities = true
			case function == operators.OptSelect:
				name, _ := call.Args()[1].AsLiteral().(types.String)
				selects(call.Args()[0], string(name))
			case slices.Contains(comparisons, function):
				for _, operand := range append([]ast.Expr{call.Target()}, call.Args()...) {
					if object := objectIn(tree.GetType(operand.ID())); object != "" {
						u.compared = append(u.compared, object)
					}
				}
			}
		}
	}))
	u.usesOld, u.createOnly = oldUses > 0, oldUses > 0 && oldUses == presenceTests
	return u
}

func isOldSelf(e ast.Expr) bool {
	return e.Kind() == ast.IdentKind && e.AsIdent() == schemacel.OldScopedVarName
}

// objectIn names the object type that a type is, or is a list, map or optional of.
func objectIn(t *types.Type) string {
	for len(t.Parameters()) > 0 {
		t = t.Parameters()[len(t.Parameters())-1]
	}
	if t.Kind() != types.StructKind {
		return ""
	}
	return t.TypeName()
}

// escaped gives a field one spelling, as a rule may write namespace or __namespace__.
func escaped(name string) string {
	name, _ = servercel.Unescape(name)
	name, _ = servercel.Escape(name)
	return name
}

// reads says whether the rule may read the value at the end of a trail from self.
func (u usage) reads(below trail) bool {
	place, innermostField := selfType, ""
	for _, step := range below {
		if slices.Contains(u.compared, place) {
			return true
		}
		switch {
		case step.inList:
			place += ".@idx"
		case step.inMap:
			place += ".@elem"
		default:
			name, _ := servercel.Escape(step.key)
			place += "." + name
			innermostField = place
		}
	}
	return innermostField == "" || slices.Contains(u.selected, innermostField)
}

// readsAny says whether the rule may read a scalar in the value that passes the test.
func (u usage) readsAny(n *node, value any, test func(scalar any) bool) (found bool) {
	var search func(n *node, value any, below trail)
	search = func(n *node, value any, below trail) {
		if isLeaf := n.properties == nil && n.items == nil && n.values == nil; isLeaf && anyWithin(value, test) && u.reads(below) {
			found = true
		}
		n.eachChild(value, below, search)
	}
	search(n, value, newTrail())
	return found
}

// isOddQuantity finds text that takes hours to parse as a quantity. That is one call,
// which no context can interrupt.
func isOddQuantity(value any) bool {
	text, isText := value.(string)
	return isText && jsonscan.IsOddQuantity([]byte(text))
}
