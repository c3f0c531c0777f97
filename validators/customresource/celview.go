package customresource

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	schemacel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	servercel "k8s.io/apiserver/pkg/cel"
)

// view is as much of a value as a rule can see. Values that look alike in it give the
// rule the same result at the same cost.
type view struct {
	fields []viewField
	items  *view
	// onlyPresence hides a scalar that the rule asks about with has() alone.
	onlyPresence bool
}

type viewField struct {
	name string
	view *view
}

// fieldUses has, by object type and field, whether the value is read or only its presence.
type fieldUses map[string]map[string]bool

func (u fieldUses) add(operand ast.NavigableExpr, field string, readsValue bool) {
	object, field := objectIn(operand.Type()), escaped(field)
	if u[object] == nil {
		u[object] = map[string]bool{}
	}
	u[object][field] = u[object][field] || readsValue
}

// viewOf is nil unless the expression reaches into self by the names of fields alone.
func viewOf(env *cel.Env, expression *cel.Ast) *view {
	uses := fieldUses{}
	for _, e := range ast.MatchDescendants(ast.NavigateAST(expression.NativeRep()), ast.AllMatcher()) {
		switch operands := e.Children(); {
		// A leading dot reaches oldSelf past a loop's variable of that name.
		case strings.TrimPrefix(e.AsIdent(), ".") == schemacel.OldScopedVarName, isShapeless(e.Type()):
			return nil
		case e.Kind() == ast.SelectKind:
			uses.add(operands[0], e.AsSelect().FieldName(), !e.AsSelect().IsTestOnly())
		case e.Kind() == ast.CallKind && slices.ContainsFunc(operands, holdsObjects) && !leavesObjectsClosed(e.AsCall()):
			return nil
		}
	}
	variables := env.Variables()
	self := slices.IndexFunc(variables, func(v *decls.VariableDecl) bool { return v.Name() == schemacel.ScopedVarName })
	return uses.viewOfType(variables[self].Type(), env.CELTypeProvider())
}

// shapelessKinds do not say which fields a value has. Null is one, as CEL gives its type to "test ? null : object".
var shapelessKinds = []types.Kind{types.MapKind, types.DynKind, types.AnyKind, types.TypeParamKind, types.NullTypeKind}

func isShapeless(t *types.Type) bool {
	return slices.Contains(shapelessKinds, t.Kind()) || slices.ContainsFunc(t.Parameters(), isShapeless)
}

func holdsObjects(e ast.NavigableExpr) bool { return objectIn(e.Type()) != "" }

// leavesObjectsClosed says that a call only counts objects or passes them on.
func leavesObjectsClosed(call ast.CallExpr) bool {
	switch call.FunctionName() {
	case operators.Conditional, operators.Index, "size":
		return true
	case operators.Add:
		// A macro collects its result so. Adding to one of the object's own lists compares items.
		return strings.HasPrefix(call.Args()[0].AsIdent(), "@")
	default:
		return false
	}
}

func (u fieldUses) viewOfType(t *types.Type, provider types.Provider) *view {
	switch {
	case isShapeless(t):
		return nil
	case t.Kind() == types.ListKind:
		return &view{items: u.viewOfType(t.Parameters()[0], provider)}
	}
	v, fields := &view{}, u[t.TypeName()]
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		declared, _ := provider.FindStructFieldType(t.TypeName(), field)
		inner := &view{onlyPresence: true}
		if fields[field] || isParsedFromText(declared.Type) {
			inner = u.viewOfType(declared.Type, provider)
		}
		name, _ := servercel.Unescape(field)
		v.fields = append(v.fields, viewField{name, inner})
	}
	return v
}

// isParsedFromText is true of the types for which even has() fails on a malformed value.
func isParsedFromText(t *types.Type) bool {
	return t.Kind() == types.TimestampKind || t.Kind() == types.DurationKind || t.Kind() == types.BytesKind
}

// maxViewBytes is the longest encoding that is worth remembering.
const maxViewBytes = 256

// encode appends what the view shows of a value. It stops once that is longer than maxViewBytes.
func (v *view) encode(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for i := 0; i < len(v.fields) && len(out) <= maxViewBytes; i++ {
			out = v.fields[i].view.encode(out, value[v.fields[i].name])
		}
	case []any:
		out = append(out, '[')
		for i := 0; v.items != nil && i < len(value) && len(out) <= maxViewBytes; i++ {
			out = v.items.encode(out, value[i])
		}
		out = append(out, ']')
	case string:
		if out = append(out, 's'); !v.onlyPresence {
			out = append(binary.AppendUvarint(out, uint64(len(value))), value[:min(len(value), maxViewBytes)]...)
		}
	case int64:
		if out = append(out, 'i'); !v.onlyPresence {
			out = binary.AppendVarint(out, value)
		}
	case float64:
		out = binary.BigEndian.AppendUint64(append(out, 'd'), math.Float64bits(value))
	case bool:
		if value {
			return append(out, 't')
		}
		out = append(out, 'f')
	default:
		out = append(out, '0')
	}
	return out
}
