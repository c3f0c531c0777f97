package kustomize

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fieldgate/fieldgate/internal/object/fieldpath"
	"github.com/fieldgate/fieldgate/internal/object/yamljson"
	"github.com/fieldgate/fieldgate/internal/source/input"
)

// parsedFiles parses an overlay's files when a finding first needs them.
type parsedFiles struct {
	*Overlay
	// documents are by path, or by a kustomization's path and the text of a patch in it.
	documents map[string][]*input.Document
}

func (f *parsedFiles) at(path string) []*input.Document {
	if _, isParsed := f.documents[path]; !isParsed && f.inputs[path] != nil {
		f.documents[path] = slices.Collect(input.Parse(f.nameOf(path), f.inputs[path].text))
	}
	return f.documents[path]
}

func (f *parsedFiles) ofPatch(k *kustomization, p patch) []*input.Document {
	if p.path != "" {
		return f.at(p.path)
	}
	key := k.file.path + "\n" + p.inline
	if _, isParsed := f.documents[key]; !isParsed {
		f.documents[key] = nil
		for _, d := range f.at(k.file.path) {
			// Only a literal block has the lines of its file.
			if node := findScalar(d.Root(), p.inline); node != nil && node.Style&yaml.LiteralStyle != 0 {
				f.documents[key] = slices.Collect(input.Parse(d.File, []byte(strings.Repeat("\n", d.LineOfNode(node))+p.inline)))
			}
		}
	}
	return f.documents[key]
}

// origin is where a built object started.
type origin struct {
	files *parsedFiles
	path  string
	start object
}

// Locate looks for the last patch that has the field with its present value, then in
// the object's own file, then for the value in a kustomization.
func (o origin) Locate(built *input.Document, field string) input.Position {
	to := routeTo(built, field)
	base := o.base()
	var inBase hit
	if base != nil {
		inBase = to.follow(base.Root(), base.Root(), to.hops)
	}
	if to.isScalar || !inBase.isExact {
		for d := range o.patches(built) {
			if found := to.inPatch(d.Root()); found.isExact {
				return d.At(d.LineOfNode(found.node))
			}
		}
	}
	if to.isScalar && !inBase.isExact {
		for _, k := range slices.Backward(o.files.layers) {
			for _, d := range o.files.at(k.file.path) {
				if node := findScalar(d.Root(), to.value); node != nil {
					return input.Position{File: d.File, Line: d.LineOfNode(node)}
				}
			}
		}
	}
	switch {
	case base == nil:
		return input.Position{File: built.File, Line: built.Line}
	case inBase.isExact && to.goesIntoText:
		return base.Locate(field)
	}
	return base.At(base.LineOfNode(inBase.node))
}

func (o origin) base() *input.Document {
	for _, d := range o.files.at(o.path) {
		if d.JSON != nil && d.Kind == o.start.kind && d.Name == o.start.name && d.Line == o.start.line {
			return d
		}
	}
	return nil
}

// patches yields those that may have changed the object, the last one first.
func (o origin) patches(built *input.Document) iter.Seq[*input.Document] {
	matches := func(pattern string, names ...string) bool {
		whole, err := regexp.Compile("^(?:" + pattern + ")$")
		return pattern == "" || err == nil && slices.ContainsFunc(names, whole.MatchString)
	}
	return func(yield func(*input.Document) bool) {
		for _, k := range slices.Backward(o.files.layers) {
			for _, p := range slices.Backward(k.patches) {
				if p.target != nil && (!matches(p.target.Kind, built.Kind) || !matches(p.target.Name, built.Name, o.start.name)) {
					continue
				}
				for _, d := range slices.Backward(o.files.ofPatch(k, p)) {
					applies := p.target != nil || d.Kind == built.Kind && strings.Contains(built.Name, d.Name) && strings.Contains(d.Name, o.start.name)
					if applies && d.Root() != nil && !yield(d) {
						return
					}
				}
			}
		}
	}
}

// route leads to as much of a field as the built object has.
type route struct {
	hops                   []hop
	value                  string
	isScalar, goesIntoText bool
}

// hop is a step. A list's item has its name too, as a patch has it at another index.
type hop struct {
	fieldpath.Step
	name string
}

func routeTo(built *input.Document, field string) (to route) {
	node := built.Resolve("").Value
	for _, step := range built.Resolve(field).Steps {
		switch parent := node.(type) {
		case map[string]any:
			node, to.hops = parent[step.Key], append(to.hops, hop{Step: step})
		case []any:
			node = parent[step.Index]
			item, _ := node.(map[string]any)
			name, _ := item["name"].(string)
			to.hops = append(to.hops, hop{step, name})
		default:
			to.goesIntoText = true
		}
	}
	switch value := node.(type) {
	case string, bool:
		to.value, to.isScalar = fmt.Sprint(value), true
	case float64:
		to.value, to.isScalar = strconv.FormatFloat(value, 'f', -1, 64), true
	}
	return to
}

// hit is how far a route leads in a file. It is exact if that has the field and its value.
type hit struct {
	node    *yaml.Node
	isExact bool
}

// follow goes on from a value, whose key or item starts at place.
func (r route) follow(place, value *yaml.Node, hops []hop) hit {
	if value = yamljson.Dealias(value); len(hops) == 0 {
		return hit{place, !r.isScalar || value.Value == r.value}
	}
	members, _ := yamljson.MembersOf(value)
	for _, member := range members {
		if !hops[0].IsIndex && member.Name == hops[0].Key {
			return r.follow(member.Key, member.Value, hops[1:])
		}
	}
	if hops[0].IsIndex && value.Kind == yaml.SequenceNode {
		if item := itemFor(hops[0], value.Content); item != nil {
			return r.follow(item, item, hops[1:])
		}
	}
	return hit{node: place}
}

func itemFor(h hop, items []*yaml.Node) *yaml.Node {
	isNamed := func(item *yaml.Node) bool {
		members, _ := yamljson.MembersOf(item)
		return members.Text("name") == h.name
	}
	if h.Index < len(items) && isNamed(items[h.Index]) {
		return items[h.Index]
	}
	if i := slices.IndexFunc(items, isNamed); i >= 0 && h.name != "" {
		return items[i]
	}
	return nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// inPatch searches a strategic merge patch, or the operations of a JSON patch.
func (r route) inPatch(root *yaml.Node) hit {
	if len(r.hops) == 0 {
		return hit{}
	}
	if root.Kind != yaml.SequenceNode {
		return r.follow(root, root, r.hops)
	}
	for _, operation := range slices.Backward(root.Content) {
		members, _ := yamljson.MembersOf(operation)
		pointer, value := strings.Split(members.Text("path"), "/")[1:], members.Value("value")
		if value == nil || len(pointer) > len(r.hops) || !slices.EqualFunc(pointer, r.hops[:len(pointer)], pointsAt) {
			continue
		}
		if found := r.follow(value, value, r.hops[len(pointer):]); found.isExact {
			return found
		}
	}
	return hit{}
}

func pointsAt(token string, h hop) bool {
	if h.IsIndex {
		return token == "-" || token == strconv.Itoa(h.Index)
	}
	return pointerEscapes.Replace(token) == h.Key
}
