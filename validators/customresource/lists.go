package customresource

import (
	"fmt"
	"strings"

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

func (c *check) listTypes() {
	errs := listtype.ValidateListSetsAndMaps(nil, c.schema.Structural, c.object.fields)
	ratcheted := len(errs) > 0 && c.old != nil && len(listtype.ValidateListSetsAndMaps(nil, c.schema.Structural, c.old.fields)) > 0
	for _, err := range errs {
		f := faultOf(ruleListType, err)
		f.ratcheted = ratcheted
		if err.Type == field.ErrorTypeDuplicate {
			f.uncertain = len(c.rounded) > 0 && anyWithin(err.BadValue, isHugeInteger)
			f.message = "repeats an earlier item; each must be unique"
			if keys := c.listKeys(err.Field[:strings.LastIndexByte(err.Field, '[')]); len(keys) > 0 {
				f.message = fmt.Sprintf("has the same %s as an earlier item; each must be unique", strings.Join(keys, " and "))
			}
		}
		c.add(f)
	}
}

// listKeys returns the fields that identify the items of the list at a path.
func (c *check) listKeys(path string) []string {
	if list := c.schema.find(path); list != nil {
		return list.XListMapKeys()
	}
	return nil
}
