package customresource

import (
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
}

// newTrail has room for the depth of most objects, so that appending allocates nothing.
func newTrail() trail { return make(trail, 0, 24) }

func (t trail) item(index int) trail { return append(t, step{index: index, inList: true}) }

func (t trail) path() *field.Path {
	var path *field.Path
	for _, s := range t {
		switch {
		case s.inList:
			path = path.Index(s.index)
		case s.inMap:
			path = path.Key(s.key)
		default:
			path = fieldpath.Member(path, s.key)
		}
	}
	return path
}

// then writes the path, followed by the rest of one that is relative to it.
func (t trail) then(rest string) string {
	rest = strings.TrimPrefix(rest, ".")
	switch {
	case len(t) == 0:
		return rest
	case rest == "" || rest[0] == '[':
		return t.path().String() + rest
	default:
		return t.path().String() + "." + rest
	}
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
