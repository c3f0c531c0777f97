package customresource

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
)

// trail leads from the root to a value. Walks keep one as a stack, and write it as
// a path only for a finding.
type trail []step

type step struct {
	key           string
	index         int
	inMap, inList bool
	// These are of the trail up to here, and are set when first needed.
	path  *field.Path
	place *place
}

// newTrail has room for the depth of most objects, so that appending allocates nothing.
func newTrail() trail { return make(trail, 0, 24) }

func (t trail) item(index int) trail { return append(t, step{index: index, inList: true}) }

func (t trail) isInStatus() bool { return len(t) > 0 && t[0].key == "status" }

// path is nil for the root.
func (t trail) path() *field.Path {
	if len(t) == 0 {
		return nil
	}
	last, parent := &t[len(t)-1], t[:len(t)-1]
	switch {
	case last.path != nil:
	case last.inList:
		last.path = parent.path().Index(last.index)
	case last.inMap:
		last.path = parent.path().Key(last.key)
	default:
		last.path = fieldpath.Member(parent.path(), last.key)
	}
	return last.path
}

// trailOf reads a path that a library or a CRD gives relative to some value.
func trailOf(path string) trail {
	var steps trail
	for path = strings.TrimPrefix(path, "."); path != ""; {
		s := step{inMap: path[0] == '['}
		s.key, path = fieldpath.Cut(path)
		if index, err := strconv.ParseUint(s.key, 10, 31); s.inMap && err == nil {
			s = step{index: int(index), inList: true}
		}
		steps = append(steps, s)
	}
	return steps
}

// anyWithin says whether a value, or one at any depth in it, passes the test.
func anyWithin(value any, test func(scalar any) bool) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			if anyWithin(member, test) {
				return true
			}
		}
	case []any:
		for _, item := range value {
			if anyWithin(item, test) {
				return true
			}
		}
	default:
		return test(value)
	}
	return false
}

func (c *check) eachChild(n *node, value any, at trail, visit func(child *node, value any, at trail)) {
	members, isObject := value.(map[string]any)
	if !isObject || !c.inOrder {
		n.eachChild(value, at, visit)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if child, step := n.member(key); child != nil {
			visit(child, members[key], append(at, step))
		}
	}
}

// eachChild visits the members or items of a value that the schema describes.
func (n *node) eachChild(value any, at trail, visit func(child *node, value any, at trail)) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if child, step := n.member(key); child != nil {
				visit(child, member, append(at, step))
			}
		}
	case []any:
		for i := 0; i < len(value) && n.items != nil; i++ {
			visit(n.items, value[i], at.item(i))
		}
	}
}
