package customresource

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/fieldgate/fieldgate/internal/object/jsonscan"
)

// place is what a trail leads to in the submitted object and in the old one. Steps keep
// theirs, so that a long key is looked up once for all the faults below it.
type place struct {
	submitted any
	// isFilledIn says that the trail leads into a list or a scalar that the submitted
	// object does not have so. Missing members of an object are real places.
	isFilledIn bool
	// nearest is the longest part of the trail that is a real place.
	nearest *field.Path
	// changes is of the value or, if that has no old counterpart, of the nearest one around it that has.
	changes  *common.CorrelatedObject
	isPaired bool
}

func (c *check) placeOf(at trail) *place {
	if len(at) == 0 {
		if c.root == nil {
			c.root = &place{changes: c.changes, isPaired: c.changes != nil}
			c.root.submitted, _ = jsonscan.Tree(c.Object, c.StopIfLate) // It was decoded before.
		}
		return c.root
	}
	last := &at[len(at)-1]
	if last.place == nil {
		last.place = c.placeOf(at[:len(at)-1]).then(*last, at.path())
	}
	return last.place
}

func (p place) then(s step, path *field.Path) *place {
	members, isObject := p.submitted.(map[string]any)
	items, _ := p.submitted.([]any)
	switch {
	case p.isFilledIn:
	case s.inList && s.index < len(items):
		p.submitted, p.nearest = items[s.index], path
	case !s.inList && (isObject || p.submitted == nil):
		p.submitted, p.nearest = members[s.key], path
	default:
		p.isFilledIn = true
	}

	var changes *common.CorrelatedObject
	if p.isPaired && s.inList {
		changes = p.changes.Index(s.index)
	} else if p.isPaired {
		changes = p.changes.Key(s.key)
	}
	if p.isPaired = changes != nil; p.isPaired {
		p.changes = changes
	}
	return &p
}

// ratchets says whether the server lets this update keep a fault of a value, as it is
// unchanged. Top is the length of the trail to what the server validates: for its kind
// and apiVersion, all of that must be unchanged.
func (c *check) ratchets(at trail, top int) bool {
	if len(at) > top && (at[top].key == "kind" || at[top].key == "apiVersion") {
		at = at[:top]
	}
	return c.old != nil && c.isUnchanged(c.placeOf(at).changes)
}

// isUnchanged is the library's CachedDeepEqual, which cannot be stopped. So the members of
// a large value are compared first, one at a time, and the library remembers the answers.
func (c *check) isUnchanged(value *common.CorrelatedObject) bool {
	c.StopIfLate()
	if value == nil || c.compared[value] {
		return value.CachedDeepEqual()
	}
	members, _ := value.Value.(map[string]any)
	items, _ := value.Value.([]any)
	for key := range members {
		if !c.isUnchanged(value.Key(key)) {
			break
		}
	}
	for i := 0; i < len(items) && c.isUnchanged(value.Index(i)); {
		i++
	}
	if len(members)+len(items) > 0 {
		c.compared[value] = true
	}
	return value.CachedDeepEqual()
}
