package fieldpath

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Set puts a value at a path, making what is missing on the way, and returns the
// changed tree. A nil value removes the field or list item, and an index just past
// the last item appends one.
func Set(tree any, path string, value any) (any, error) {
	if path == "" {
		return value, nil
	}
	key, rest := Cut(path)
	removing := rest == "" && value == nil
	index, err := strconv.Atoi(key)
	if tree == nil && err == nil && strings.HasPrefix(path, "[") {
		tree = []any{}
	} else if tree == nil {
		tree = map[string]any{}
	}

	switch node := tree.(type) {
	case map[string]any:
		if removing {
			delete(node, key)
			return node, nil
		}
		node[key], err = Set(node[key], rest, value)
		return node, err
	case []any:
		if err != nil || index < 0 || index > len(node) {
			return nil, fmt.Errorf("[%s] is not an index from 0 to %d", key, len(node))
		}
		if index == len(node) {
			node = append(node, nil)
		}
		if removing {
			return slices.Delete(node, index, index+1), nil
		}
		node[index], err = Set(node[index], rest, value)
		return node, err
	default:
		return nil, fmt.Errorf("%s leads into a value that is neither an object nor a list", path)
	}
}
