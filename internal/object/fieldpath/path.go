// Package fieldpath follows field paths such as spec.ports[0].name and
// data[config.yaml].logLevel through decoded JSON.
package fieldpath

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/fieldgate/fieldgate/internal/object/yamljson"
)

// Step is one part of a path: a key of an object, or an index when IsIndex is set.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Member extends a path by a key, in brackets where a dot would be ambiguous.
func Member(parent *field.Path, key string) *field.Path {
	if key == "" || strings.ContainsAny(key, ".[]") {
		return parent.Key(key)
	}
	return parent.Child(key)
}

// Join writes steps as a path.
func Join(steps []Step) *field.Path {
	var path *field.Path
	for _, step := range steps {
		if step.IsIndex {
			path = path.Index(step.Index)
		} else {
			path = Member(path, step.Key)
		}
	}
	return path
}

// Location is how far a path leads into a tree.
type Location struct {
	// Steps are those that exist, and Value is what the last of them leads to.
	Steps []Step
	Value any
	// Missing is the rest of the path, and empty when all of it exists.
	Missing string
}

// Resolve follows a path as far as it exists. Keys may hold dots and brackets, so
// the tree decides where each ends. A path may go on into a string that holds a
// YAML or JSON object.
func Resolve(tree any, path string) Location {
	return NewResolver(tree).Resolve(path)
}

// Resolver follows many paths through one tree, and parses each string only once.
type Resolver struct {
	tree any
	// documents holds what strings parse to, by their paths.
	documents map[string]any
}

// NewResolver needs a tree that no longer changes.
func NewResolver(tree any) *Resolver { return &Resolver{tree, map[string]any{}} }

// Resolve is the function of that name, for the Resolver's tree.
func (r *Resolver) Resolve(path string) Location {
	at := Location{Value: r.tree, Missing: path}
	for at.Missing != "" {
		node := at.Value
		if text, isText := node.(string); isText {
			node = r.documentAt(path[:len(path)-len(at.Missing)], text)
		}
		step, child, rest, found := descend(node, at.Missing)
		if !found {
			break
		}
		at = Location{Steps: append(at.Steps, step), Value: child, Missing: rest}
	}
	return at
}

func (r *Resolver) documentAt(path, text string) any {
	if r.documents[path] == nil {
		var document map[string]any
		if converted, err := yamljson.Convert(context.Background(), []byte(text), yamljson.Options{LastKeyWins: true}); err == nil {
			// What is not a mapping has no fields to find.
			_ = json.Unmarshal(converted.JSON, &document)
		}
		r.documents[path] = document
	}
	return r.documents[path]
}

func descend(node any, path string) (step Step, child any, rest string, found bool) {
	switch node := node.(type) {
	case []any:
		key, rest := Cut(path)
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(node) {
			return Step{Index: index, IsIndex: true}, node[index], rest, true
		}
	case map[string]any:
		if key, rest, found := longestKey(node, path); found {
			return Step{Key: key}, node[key], rest, true
		}
	}
	return Step{}, nil, path, false
}

// longestKey finds the key with which a path starts: "a.b" before "a".
func longestKey(object map[string]any, path string) (key, rest string, found bool) {
	body, bracketed := strings.CutPrefix(path, "[")
	try := func(candidate string) {
		after, closed := body[len(candidate):], true
		if bracketed {
			after, closed = strings.CutPrefix(after, "]")
		}
		if !closed || after != "" && after[0] != '.' && after[0] != '[' || found && len(candidate) < len(key) {
			return
		}
		if _, exists := object[candidate]; exists {
			key, rest, found = candidate, strings.TrimPrefix(after, "."), true
		}
	}
	// Hashing every prefix costs the square of the path's length, so a long path is
	// compared with the keys instead.
	if len(object) < len(body)*len(body)/256 {
		for candidate := range object {
			if strings.HasPrefix(body, candidate) {
				try(candidate)
			}
		}
		return key, rest, found
	}
	for end := len(body); end >= 0 && !found; end-- {
		try(body[:end])
	}
	return key, rest, found
}

// Cut splits off a path's first name, or the text between its first brackets.
func Cut(path string) (first, rest string) {
	if body, bracketed := strings.CutPrefix(path, "["); bracketed {
		first, rest, _ = strings.Cut(body, "]")
		return first, strings.TrimPrefix(rest, ".")
	}
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], strings.TrimPrefix(path[end:], ".")
	}
	return path, ""
}

// Within says whether path is parent or lies below it. Every path is within "".
func Within(path, parent string) bool {
	rest, found := strings.CutPrefix(path, parent)
	return found && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Compare orders paths as text, except that [2] comes before [10].
func Compare(a, b string) int {
	for i := 0; i < len(a) && i < len(b); i++ {
		if a[i] != b[i] {
			return cmp.Compare(a[i], b[i])
		}
		if a[i] == '[' {
			if order := cmp.Compare(leadingDigits(a[i+1:]), leadingDigits(b[i+1:])); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(len(a), len(b))
}

func leadingDigits(text string) int {
	return len(text) - len(strings.TrimLeft(text, "0123456789"))
}
