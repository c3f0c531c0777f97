package customresource

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/validators"
)

var ruleListType = &validators.Rule{
	ID:      "customresource/list-type",
	Summary: "A list of type set repeats no item, and one of type map repeats no key.",
	Why:     "Keys are compared after defaulting. The API server skips this rule in an update of an object that already breaks it.",
	Refuses: []validators.Example{{Change: "spec.consumers[1].group: billing", Field: "spec.consumers[1]"}},
	Accepts: []validators.Example{{Change: "spec.consumers[2]: {group: returns}"}},
}

func (c *check) listTypes(ctx context.Context, found func(fault)) {
	var visit func(n *node, value any, at trail)
	visit = func(n *node, value any, at trail) {
		if !n.hasUniqueItems {
			return
		}
		c.StopIfLate()
		for _, err := range n.listErrors(value) {
			f := fault{rule: ruleListType, kind: err.Type, at: append(at, trailOf(strings.TrimPrefix(err.Field, self))...), message: detailOf(err)}
			f.ratcheted = c.oldHasLike(ctx, fault{rule: ruleListType, kind: field.ErrorTypeDuplicate}) ||
				c.oldHasLike(ctx, fault{rule: ruleListType, kind: field.ErrorTypeInvalid})
			if err.Type == field.ErrorTypeDuplicate {
				f.uncertain = c.rounded && anyWithin(err.BadValue, isHugeInteger)
				f.message = "repeats an earlier item; each must be unique"
				if keys := n.XListMapKeys(); len(keys) > 0 {
					f.message = fmt.Sprintf("has the same %s as an earlier item; each must be unique", strings.Join(keys, " and "))
				}
			}
			found(f)
		}
		c.eachChild(n, value, at, visit)
	}
	visit(c.schema, c.object.fields, newTrail())
}

func (n *node) wantsUniqueItems() bool { return n.XListType() == "set" || n.XListType() == "map" }

// listErrors shows the library one list alone, as it writes out the whole path of each error.
func (n *node) listErrors(value any) field.ErrorList {
	if !n.wantsUniqueItems() {
		return nil
	}
	holder := &structural.Structural{Properties: map[string]structural.Structural{self: {Extensions: n.Structural.Extensions}}}
	return listtype.ValidateListSetsAndMaps(nil, holder, map[string]any{self: value})
}

// listKeys returns the fields that identify the items of the list at a path.
func (c *check) listKeys(path string) []string {
	schema := c.schema
	if c.upgrade != nil && c.Planned {
		// A finding keeps today's fingerprint when a candidate gives its list other keys.
		schema = cmp.Or(c.upgrade.schemaToday(c.Kind.Version), schema)
	}
	if list := schema.at(trailOf(path)); list != nil {
		return list.XListMapKeys()
	}
	return nil
}
